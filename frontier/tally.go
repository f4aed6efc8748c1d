package frontier

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	maxFeatures = 20_000 // past this, the rarer half is forgotten
	// scepticism is how many average tries a feature is taken to have had before its first.
	scepticism = 3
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
		for _, feature := range t.byWorth(func(p payoff) float64 { return p.Tries + 10*p.Reward })[maxFeatures/2:] {
			delete(t.Features, feature)
		}
	}
}

func (t *tally) byWorth(worth func(payoff) float64) []string {
	return slices.SortedFunc(maps.Keys(t.Features), func(a, b string) int {
		return cmp.Or(cmp.Compare(worth(t.Features[b]), worth(t.Features[a])), strings.Compare(a, b))
	})
}

// lift is the log of how much better than average something with these features pays. The best
// feature counts for half, so that one telling word is not lost among dull ones.
func (t *tally) lift(features []string) float64 {
	if t.All.Reward == 0 || len(features) == 0 {
		return 0
	}
	average := t.All.Reward / max(t.All.Tries, t.All.Reward)
	best, sum := math.Inf(-1), 0.0
	for _, feature := range features {
		p := t.Features[feature]
		lift := math.Log((p.Reward/average + scepticism) / (p.Tries + scepticism))
		best, sum = max(best, lift), sum+lift
	}
	return (best + sum/float64(len(features))) / 2
}

// parts are the best-paying terms of one feature space, without its prefix.
func (t *tally) parts(space string) []string {
	var parts []string
	for feature, p := range t.Features {
		if term, ok := strings.CutPrefix(feature, space); ok && len(term) >= minPart && p.Reward >= minPartReward {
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
