package planner

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
)

// allOf asks for several words together, when single ones have run dry under a cap. A record that is
// still unseen then has only words that overflow, as in a collection with a small vocabulary.
type allOf struct {
	p      *planner
	rate   gainRate
	random *rand.Rand
	spent  bool
}

func newAllOf(p *planner) *allOf {
	return &allOf{p: p, random: rand.New(rand.NewPCG(1, 1))} // seeded, since a resumed crawl replays it
}

func (*allOf) name() string { return "several words together" }

func (a *allOf) expectedGain() float64 {
	const patience = 6
	k := a.p.keywords[0]
	running := k.expectedGain() > 0 && k.rate.fruitless < patience && a.rate.cost == 0
	if a.spent || running || a.p.cap.size == 0 || len(k.overflowed) < 2 || k.joiner == " " || k.nearlyAll() {
		return 0
	}
	return a.rate.expectedGain(patience)
}

func (a *allOf) step(ctx context.Context) error {
	const tries = 20 // to draw words that have not been asked together
	common := a.overflowing()
	for range tries {
		terms := a.draw(common)
		if len(terms) < 2 {
			break
		}
		r, err := a.p.read(ctx, Sample, query.With(nil, a.p.box.Name, strings.Join(terms, " ")), func(r reading) bool { return r.fruitless >= maxFruitlessPages })
		if err != nil || r.requests > 0 {
			a.rate.add(r.gain, r.requests)
			return err
		}
	}
	a.spent = true
	return nil
}

// overflowing lists the words that had too many matches, but not those that every record has.
func (a *allOf) overflowing() []lexicon.Word {
	overflowed := a.p.keywords[0].overflowed
	return a.p.lexicon.Best(len(overflowed), lexicon.Ranking{
		Score: func(w lexicon.Word) float64 { return float64(w.Count) },
		Discount: func(word string) float64 {
			if !overflowed[word] || operatorWords[word] || a.p.lexicon.Pervades(word) {
				return 0
			}
			return 1
		},
	})
}

// draw picks words, the commoner more often, until their matches together should fit under the cap.
func (a *allOf) draw(common []lexicon.Word) (terms []string) {
	const maxWords = 4
	common = slices.Clone(common)
	matches := float64(a.p.session.EstimatedSize())
	for len(common) > 0 && len(terms) < maxWords && (len(terms) < 2 || matches > float64(a.p.cap.size)) {
		i := min(a.random.IntN(len(common)), a.random.IntN(len(common)))
		terms = append(terms, common[i].Text)
		matches *= float64(common[i].Count) / float64(a.p.lexicon.Len())
		common = slices.Delete(common, i, i+1)
	}
	slices.Sort(terms)
	return terms
}
