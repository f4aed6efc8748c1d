package probe

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/lexicon"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// joiners are the ways to write "any of these words", with the form's own switch set if it has one.
var joiners = []string{" OR ", " "}

var operatorWords = words.Set("and or not near xor adj")

// anyOf asks for the commonest words at once, which matches nearly everything. It first joins a known
// word to nonsense: any result shows that the site takes them as alternatives.
type anyOf struct {
	*planner
	tried int
}

func (a *anyOf) promise() float64 {
	k := a.keywords[0]
	return dueIf(a.tried < len(joiners) && k.joiner == "" && k.gauge.proven && a.lexicon.Len() >= 5 && !a.echoing())
}

func (a *anyOf) play(ctx context.Context) error {
	const maxWords = 32
	k, joiner := a.keywords[0], joiners[a.tried]
	a.tried++
	var terms []string
	for _, word := range a.lexicon.Best(maxWords, lexicon.Ranking{
		Score:    func(w lexicon.Word) float64 { return float64(w.Count) },
		Discount: func(word string) float64 { return k.shapes.chance(word) * ordinary(word) },
	}) {
		terms = append(terms, word.Text)
	}
	// A long query is hard work for a site, so a short one is tried first.
	r, err := a.read(ctx, k.anyOf(joiner, []string{k.lastFound, nonsense}), func(reading) bool { return true })
	if err != nil || r.records == 0 || !a.history.varied {
		return err
	}
	if r, err = a.harvest(ctx, k.anyOf(joiner, terms), a.dimensions()); err != nil || r.records == 0 {
		return err
	}
	k.joiner = joiner
	a.variations.offer(r)
	if !r.capped && !r.unfinished {
		for _, term := range terms {
			k.use(term)
		}
	}
	return nil
}

// ordinary is 0 for the words that a search engine may read as operators, and otherwise 1.
func ordinary(word string) float64 {
	if operatorWords[word] {
		return 0
	}
	return 1
}
