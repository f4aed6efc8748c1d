package cover

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// An answer that is sorted by a range, as by date, needs no guess at the size of a window. If it is cut off at
// 3 March, it has shown all that comes before, and the next query asks for what is left.

// canFollowOrder reports whether a capped answer is sorted by the range. To rely on the order is an
// assumption, so it is done only where a total checks it, or blank records need one anyway.
func canFollowOrder(r *rangeCutter, d *division) bool {
	if d.whole.unordered || r.Listed || direction(r.Positions(d.sample())) == 0 {
		return false
	}
	return !r.Required || r.site.Ledger.IsCount(d.whole.answer.Observation)
}

// followOrder reads an answer that is sorted by the range. The cap then wastes nothing: each window
// starts where the last was cut off.
func followOrder(ctx context.Context, r *rangeCutter, d *division) error {
	region, way := d.whole.region(), direction(r.Positions(d.sample()))
	left := r.Within(region)
	for {
		t := d.part(r.window(region, left.From, left.To))
		t.unordered = true
		if left == r.Within(region) {
			t.answer = d.whole.answer
		}
		if err := d.lookUntil(ctx, t, survey.ToTheEnd); err != nil {
			return err
		}
		positions := r.Positions(t.answer.Sample)
		isSorted := len(positions) > 0 && len(t.answer.Sample) == len(t.answer.Records) && direction(positions) != -way
		if !d.capacity.isFull(t.answer) || !isSorted {
			return d.add(ctx, t)
		}
		if slices.Min(positions) < left.From || slices.Max(positions) > left.To {
			return d.add(ctx, t) // the values that the records show are not the ones that the form selects by
		}
		// The records at the edge may have been cut off among their ties, so the next window has that step again.
		edge := floorDiv(positions[len(positions)-1], r.Step) * r.Step
		shown, rest := left, left
		if way > 0 {
			shown.To, rest.From = edge, edge
		} else {
			shown.From, rest.To = min(edge+r.Step, left.To), min(edge+r.Step, left.To)
		}
		if rest == left { // ties fill the answer, and have to be cut another way
			return d.add(ctx, t)
		}
		beyond := slices.DeleteFunc(positions, func(at int64) bool { return shown.From <= at && at <= shown.To })
		d.pass(r.window(region, shown.From, shown.To), t.answer, len(t.answer.Records)-len(beyond))
		left = rest
	}
}
