package planner

import (
	"context"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner/lexicon"
)

// operatorWords are never joined to others, which a search engine might apply them to.
var operatorWords = words.Set("and or not near xor adj")

// anyOf asks for the commonest words at once, which matches nearly everything. It first joins a known
// word to nonsense: any result shows that the site takes them as alternatives.
type anyOf struct {
	p     *planner
	tried bool
}

func (*anyOf) name() string { return "any of the commonest words" }

func (a *anyOf) expectedGain() float64 {
	return mandatoryIf(!a.tried && a.p.keywords[0].rate.paid && a.p.lexicon.Len() >= 5 && !a.p.repeatsOtherForms())
}

func (a *anyOf) step(ctx context.Context) error {
	const maxWords = 40
	a.tried = true
	joiner, err := a.findJoiner(ctx)
	if joiner == "" || err != nil {
		return err
	}
	k := a.p.keywords[0]
	var terms []string
	for _, word := range a.p.lexicon.Best(maxWords, lexicon.Ranking{
		Score: func(w lexicon.Word) float64 { return float64(w.Count) },
		Discount: func(word string) float64 {
			if operatorWords[word] {
				return 0
			}
			return k.shapes.chance(word)
		},
	}) {
		terms = append(terms, word.Text)
	}
	a.p.sampling = true
	r, err := a.p.readAll(ctx, k.anyOf(joiner, terms), a.p.dimensions())
	a.p.sampling = false
	if err != nil || r.records == 0 {
		return err
	}
	k.joiner = joiner
	a.p.variations.offer(r)
	if !r.capped && !r.unfinished {
		for _, term := range terms {
			k.use(term)
		}
	}
	return nil
}

// findJoiner returns how to write "any of these words", or nothing. A site that takes a space for that
// passes the trial of OR too, but would look for the word "or".
func (a *anyOf) findJoiner(ctx context.Context) (joiner string, err error) {
	k := a.p.keywords[0]
	trials := []string{" OR ", " "}
	if said := a.p.said(); lowerCaseOperators.MatchString(said) {
		trials[0] = " or "
	} else if strings.Contains(k.field.Hint+k.field.Placeholder, "|") {
		trials[0] = " | "
	}
	for _, trial := range trials {
		r, err := a.p.read(ctx, Trial, k.anyOf(trial, []string{k.lastFound, nonsense}), afterOnePage)
		if err != nil || r.records == 0 || !a.p.history.varied {
			return joiner, err
		}
		joiner = trial
	}
	return joiner, nil
}
