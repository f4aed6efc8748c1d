package frontier

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	maxFeatures = 20_000 // past this, the rarer half is forgotten
	// scepticism is the reward that a feature is taken to have had, at the average rate, before
	// its first try. Where reward is rare, a few tries without it then say little.
	scepticism = 0.4
	// A term of minPart letters that has paid minPartReward is looked for inside longer ones.
	minPart       = 3
	minPartReward = 1.5
	maxParts      = 64
)

// tally learns which features pay, by counting. It is the memory of both the link and the site
// learner. It selects its own features: it keeps the frequent ones, and rare ones weigh little.
type tally struct {
	All      payoff            `json:"all"`
	Features map[string]payoff `json:"features"`
}

type payoff struct {
	Tries  float64 `json:"tries"`
	Reward float64 `json:"reward"`
}

// add counts tries of something with these features, and reward for it. Reward may come later.
func (t *tally) add(features []string, tries, reward float64) {
	if t.Features == nil {
		t.Features = map[string]payoff{}
	}
	t.All = payoff{t.All.Tries + tries, t.All.Reward + reward}
	for _, feature := range features {
		p := t.Features[feature]
		t.Features[feature] = payoff{p.Tries + tries, p.Reward + reward}
	}
	if len(t.Features) > maxFeatures {
		t.forgetRarer()
	}
}

func (t *tally) forgetRarer() {
	type valued struct {
		feature string
		worth   float64
	}
	all := make([]valued, 0, len(t.Features))
	for feature, p := range t.Features {
		all = append(all, valued{feature, p.Tries + 10*p.Reward})
	}
	slices.SortFunc(all, func(a, b valued) int {
		return cmp.Or(cmp.Compare(b.worth, a.worth), strings.Compare(a.feature, b.feature))
	})
	for _, rare := range all[maxFeatures/2:] {
		delete(t.Features, rare.feature)
	}
}

// lift is the log of how much better than average something with these features pays. They tend to
// come together, so they count as less than independent witnesses.
func (t *tally) lift(features []string) float64 { return t.liftBefore(features, 0) }

// liftBefore leaves out so many tries of each feature, so that a thing is not its own witness.
func (t *tally) liftBefore(features []string, tries float64) float64 {
	if t.All.Reward <= 0 || len(features) == 0 {
		return 0
	}
	average := t.All.Reward / max(t.All.Tries, t.All.Reward)
	sum := 0.0
	for _, feature := range features {
		if p, ok := t.Features[feature]; ok {
			sum += math.Log((p.Reward + scepticism) / (max(0, p.Tries-tries)*average + scepticism))
		}
	}
	return sum / math.Sqrt(float64(len(features)))
}

// parts are the best-paying terms of one feature space, without its prefix.
func (t *tally) parts(space string) []string {
	var parts []string
	for feature, p := range t.Features {
		if p.Reward < minPartReward {
			continue
		}
		if term, ok := strings.CutPrefix(feature, space); ok && len(term) >= minPart {
			parts = append(parts, term)
		}
	}
	slices.SortFunc(parts, func(a, b string) int {
		return cmp.Or(cmp.Compare(t.Features[space+b].Reward, t.Features[space+a].Reward), strings.Compare(a, b))
	})
	return parts[:min(len(parts), maxParts)]
}

// merge takes each count of other's that rests on more tries, so merging twice changes nothing.
func (t *tally) merge(other tally) {
	if t.Features == nil {
		t.Features = map[string]payoff{}
	}
	if other.All.Tries > t.All.Tries {
		t.All = other.All
	}
	for feature, p := range other.Features {
		if p.Tries > t.Features[feature].Tries && p.Reward >= 0 {
			t.Features[feature] = p
		}
	}
}

// repeats learns how often a site that has shown one of something has another.
type repeats struct{ all, later float64 }

// note counts one more for a site, whose own count it is given.
func (r *repeats) note(ofSite *int) {
	if r.all++; *ofSite > 0 {
		r.later++
	}
	*ofSite++
}

// again is the log of the chance that a site with so many has another, where that of a first is 0.
func (r *repeats) again(ofSite int) float64 {
	if ofSite == 0 {
		return 0
	}
	return math.Log((r.later + 1) / (r.all + 3))
}
