package sample

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// allOf asks for several words together, when single ones have run dry under a cap. A record that is
// still unseen then has only words that overflow, as in a collection with a small vocabulary.
type allOf struct {
	*search
	rate   gainRate
	random *rand.Rand
	spent  bool
}

func newAllOf(x *search) *allOf {
	return &allOf{search: x, random: rand.New(rand.NewPCG(1, 1))} // seeded, since a resumed crawl replays it
}

func (*allOf) name() string { return "several words together" }

func (a *allOf) expectedGain() float64 {
	const patience = 6
	k := a.main()
	singleWordsStillWork := k.expectedGain() > 0 && k.rate.fruitless < patience && a.rate.cost == 0
	// Where a space means "any of these", words together only match more.
	canNarrow := a.site.Ledger.LikelyCap() > 0 && len(k.overflowed) >= 2 && k.joiner != " "
	if a.spent || !canNarrow {
		return 0
	}
	if singleWordsStillWork || k.nearlyAll() {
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
		region := a.main().with(strings.Join(terms, " "))
		answer, err := a.site.Read(ctx, ledger.Sample, region, func(a survey.Answer) bool { return a.Fruitless >= maxFruitlessPages })
		if err != nil || answer.Requests > 0 {
			a.rate.add(answer.New, answer.Requests)
			return err
		}
	}
	a.spent = true
	return nil
}

// overflowing lists the words that had too many matches, but not those that every record has.
func (a *allOf) overflowing() []lexicon.Word {
	overflowed := a.main().overflowed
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
	matches := float64(a.site.Estimate().Total)
	for len(common) > 0 && len(terms) < maxWords {
		if len(terms) >= 2 && matches <= float64(a.site.Ledger.LikelyCap()) {
			break
		}
		i := min(a.random.IntN(len(common)), a.random.IntN(len(common)))
		terms = append(terms, common[i].Text)
		matches *= float64(common[i].Count) / float64(a.lexicon.Len())
		common = slices.Delete(common, i, i+1)
	}
	slices.Sort(terms)
	return terms
}
