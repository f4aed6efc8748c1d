package sample

import (
	"context"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample/lexicon"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// operatorWords are never joined to others, which a search engine might apply them to.
var operatorWords = lang.QueryOperator.Set()

// anyOf asks for the commonest words at once, which matches nearly everything. It first joins a known
// word to nonsense: any result shows that the site takes them as alternatives.
type anyOf struct {
	*search
	tried bool
}

func (*anyOf) name() string { return "any of the commonest words" }

func (a *anyOf) expectedGain() float64 {
	const minSample = 5
	isReady := a.main() != nil && a.main().rate.hasGained && a.lexicon.Len() >= minSample
	if a.tried || !isReady || a.site.RepeatsOtherForms() {
		return 0
	}
	return mandatory
}

func (a *anyOf) step(ctx context.Context) error {
	const maxWords = 40
	a.tried = true
	joiner, err := a.findJoiner(ctx)
	if joiner == "" || err != nil {
		return err
	}
	k := a.main()
	var terms []string
	for _, word := range a.lexicon.Best(maxWords, lexicon.Ranking{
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
	answer, err := a.ReadAll(ctx, ledger.Sample, k.withAnyOf(joiner, terms))
	if err != nil || answer.Rows == 0 {
		return err
	}
	k.joiner = joiner
	if answer.End == ledger.LastPage && !a.site.Ledger.SeemsFull(answer.Observation) {
		for _, term := range terms {
			k.use(term)
		}
	}
	return nil
}

// findJoiner returns how to write "any of these words", or nothing. A site that takes a space for that
// passes the trial of OR too, but would look for the word "or".
func (a *anyOf) findJoiner(ctx context.Context) (joiner string, err error) {
	k := a.main()
	trials := []string{" " + a.site.Space.Syntax.Operator("OR") + " ", " "}
	if strings.Contains(k.box.Help, "|") {
		trials[0] = " | "
	}
	for _, trial := range trials {
		answer, err := a.site.Read(ctx, ledger.Trial, k.withAnyOf(trial, []string{k.lastFound, space.Nonsense}), survey.AfterOnePage)
		if err != nil || answer.Rows == 0 || a.site.IsStatic(1) {
			return joiner, err
		}
		joiner = trial
	}
	return joiner, nil
}
