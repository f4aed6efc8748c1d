package cover

import (
	"context"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/sample"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// negation cuts a region with the main box's "not" operator. It asks for a word whose matches fit under
// the cap, and then for the rest without that word, until the rest fits too. No record comes twice.
type negation struct{ box *space.Box }

func (n negation) field() *space.Field { return &n.box.Field }

func (n negation) merit(*task, int) int { return lastResort + 1 }

func (n negation) divides(r space.Region) bool { return n.operator(r) != "" }

// operator is how "not" is written, if the region is asked for as "not" a word that no record has.
func (n negation) operator(r space.Region) string {
	if typed := r.Wording()[n.box.Name]; len(typed) == 1 && strings.HasSuffix(typed[0], space.Nonsense) {
		return strings.TrimSuffix(typed[0], space.Nonsense)
	}
	return ""
}

func (n negation) cut(ctx context.Context, d *division) (bool, error) {
	const maxWords, fill = 40, 0.8
	l, rest := d.site.Ledger, d.whole
	ruledOut := space.Words{Box: n.box, Not: n.operator(d.whole.region())}
	var vocabulary sample.Vocabulary
	for range maxWords {
		vocabulary.Renew(rest.answer.Sample)
		word, ok := vocabulary.Choose(fill * float64(l.Longest()) / float64(max(l.Matches(rest.answer.Observation), 2*l.Longest(), 1)))
		if !ok {
			break
		}
		with := ruledOut
		with.Text = word
		t := d.part(with)
		if err := d.lookUntil(ctx, t, d.overflows); err != nil {
			return false, err
		}
		if t.answer.Rows == 0 || d.isFull(t.answer) {
			continue // its matches stay among the rest
		}
		ruledOut.Without = append(slices.Clip(ruledOut.Without), word)
		rest = d.part(ruledOut)
		if err := d.add(ctx, t); err != nil {
			return false, err
		}
		if err := d.lookUntil(ctx, rest, d.overflows); err != nil {
			return false, err
		}
		if rest.answer.Rejected() || slices.Contains(rest.answer.Records, t.answer.Records[0]) {
			return false, nil // the site takes no more than one "not"
		}
		if !d.isFull(rest.answer) {
			return true, d.add(ctx, rest)
		}
	}
	return false, nil
}
