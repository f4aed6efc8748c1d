package probe

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/lexicon"
)

// allOf asks for several words together, when single ones have run dry under a cap. A record that is
// still unseen then has only words that overflow, as in a collection with a small vocabulary.
type allOf struct {
	*planner
	gauge  gauge
	random *rand.Rand
	spent  bool
}

func newAllOf(p *planner) *allOf {
	return &allOf{planner: p, random: rand.New(rand.NewPCG(1, 1))} // seeded, since a resumed crawl replays it
}

func (a *allOf) promise() float64 {
	const patience = 6
	k := a.keywords[0]
	running := k.promise() > 0 && k.gauge.barren < patience && a.gauge.cost == 0
	if a.spent || running || a.limit.size == 0 || len(k.overflowed) < 2 || k.joiner == " " || k.nearlyAll() {
		return 0
	}
	return a.gauge.promise(patience)
}

func (a *allOf) play(ctx context.Context) error {
	const tries = 20 // to draw words that have not been asked together
	common := a.overflowing()
	for range tries {
		terms := a.draw(common)
		if len(terms) < 2 {
			break
		}
		r, err := a.read(ctx, with(nil, a.box.Name, strings.Join(terms, " ")), func(r reading) bool { return r.barren >= maxBarren })
		if err != nil || r.requests > 0 {
			a.gauge.add(r.gain, r.requests)
			return err
		}
	}
	a.spent = true
	return nil
}

// overflowing lists the words that had too many matches, but not those that every record has.
func (a *allOf) overflowing() []lexicon.Word {
	overflowed := a.keywords[0].overflowed
	return a.lexicon.Best(len(overflowed), lexicon.Ranking{
		Score: func(w lexicon.Word) float64 { return float64(w.Count) },
		Discount: func(word string) float64 {
			if !overflowed[word] || operatorWords[word] || a.lexicon.Pervades(word) {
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
	matches := float64(a.census.estimate().Total)
	for len(common) > 0 && len(terms) < maxWords && (len(terms) < 2 || matches > float64(a.limit.size)) {
		i := min(a.random.IntN(len(common)), a.random.IntN(len(common)))
		terms = append(terms, common[i].Text)
		matches *= float64(common[i].Count) / float64(a.lexicon.Len())
		common = slices.Delete(common, i, i+1)
	}
	slices.Sort(terms)
	return terms
}
