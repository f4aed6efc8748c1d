package cover

import (
	"context"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// division is one cut while it is being made. Each part is closed before the next is chosen, so that a
// cutter can size its windows by the last, and stop once the whole's total is met.
type division struct {
	*divider
	whole *task
	by    cutter
	cut   *proof.Cut

	checkedAt int // the records that had been found when isMet last asked the checker
}

// part returns the task for the whole with a further bound. It is in no cut yet.
func (d *division) part(bound space.Bound) *task {
	whole := d.whole
	t := &task{
		node: &proof.Node{Region: whole.region().With(bound)}, parent: whole, purpose: whole.purpose,
		avoid: whole.avoid, isSecondWay: whole.isSecondWay,
	}
	if len(whole.first) > 0 {
		t.first = whole.first[1:]
	}
	return t
}

// look asks for a part, but no further than shows that it will have to be cut. A part that the site
// would not answer is not asked for, and has no answer.
func (d *division) look(ctx context.Context, t *task) error {
	if len(t.first) > 0 {
		return nil
	}
	return d.lookUntil(ctx, t, func(a survey.Answer) bool { return d.cutters.willCut(t, a) })
}

func (d *division) lookUntil(ctx context.Context, t *task, leave survey.Leave) error {
	d.site.Tactic = fmt.Sprintf("cut by %q", d.by.field().Label)
	return d.ask(ctx, t, leave)
}

// add puts a part into the cut, and closes it.
func (d *division) add(ctx context.Context, t *task) error {
	d.cut.Parts, d.tree.tasks[t.node] = append(d.cut.Parts, t.node), t
	if err := d.look(ctx, t); err != nil {
		return err
	}
	return d.close(ctx, t)
}

// pass puts a part into the cut that a sorted answer has shown already.
func (d *division) pass(bound space.Bound, by survey.Answer, records int) {
	passing := &proof.Passing{Region: by.Region, Records: records}
	d.cut.Parts = append(d.cut.Parts, &proof.Node{Region: d.whole.region().With(bound), Passed: passing})
}

// sample is the first records of the whole's answer, if it has one.
func (d *division) sample() []space.Record { return d.whole.answer.Sample }

// wholeMatches reports whether the site has answered for the whole.
func (d *division) wholeMatches() bool { return d.whole.hasMatches() }

// repeatsWhole reports whether a part's answer is the whole's again, as it is if the site ignores the dimension.
func (d *division) repeatsWhole(a survey.Answer) bool {
	whole := d.whole.answer
	if whole.Observation == nil || a.Observation == nil {
		return false
	}
	if a.Rows == 0 || !d.capacity.isFull(a) {
		return false // the whole was too large to be shown, so an answer that fits is another one
	}
	return a.Fingerprint == whole.Fingerprint || d.site.Ledger.IsCount(whole.Observation) && a.Total == whole.Total
}

// isMet reports whether the whole has as many records as its total, so that the remaining parts have none.
func (d *division) isMet() bool {
	a, l := d.whole.answer, d.site.Ledger
	isSure := a.Observation != nil && l.IsCount(a.Observation) && l.IsSure(a.Total)
	if !isSure || d.site.Found() == d.checkedAt || d.site.Found() < a.Total {
		return false
	}
	d.checkedAt = d.site.Found()
	return len(d.tree.check(d.whole)) == 0
}

// hasAnyMatch reports whether some part so far was answered with matches, or was cut in turn.
func (d *division) hasAnyMatch() bool {
	return slices.ContainsFunc(d.cut.Parts, func(n *proof.Node) bool {
		t := d.tree.tasks[n]
		return len(n.Cuts) > 0 || t != nil && t.hasMatches()
	})
}
