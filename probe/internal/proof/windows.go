package proof

import (
	"cmp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// windows checks that the windows of a cut leave no stretch of a range out. It returns those that have to be closed.
func (c *regionChecker) windows(here Objection, r *space.Range, parts []*Node) (_ []*Node, s standing) {
	windowOf := func(part *Node) space.Window { return r.Within(part.Region) }
	slices.SortStableFunc(parts, func(a, b *Node) int { return cmp.Compare(windowOf(a).From, windowOf(b).From) })
	whole := r.Within(here.Region)
	if !r.Required && here.Region.Bound(r.Name) == nil {
		s.addBlank(&r.Field)
	}

	reached, leavesOut := windowOf(parts[0]).To, false
	for _, part := range parts[1:] {
		switch w := windowOf(part); {
		case w.From <= reached: // they share an end, so it does not matter which of them counts it in
		case w.From > reached+r.Step || !c.holdsBothEnds(r):
			leavesOut = true
		case !r.Discrete:
			s.addBlank(&r.Field) // a value may lie between two steps
		}
		reached = max(reached, windowOf(part).To)
	}

	// A site that limits the length of a range is walked outwards until its records have run out.
	hasOpenDates := r.HasDates() && r.Span == 0 && here.Region.Bound(r.Name) == nil // no recipe or wider cut has set their ends
	first, last, assumed := parts[0], parts[len(parts)-1], false
	for _, end := range []struct {
		part      *Node
		isReached bool
	}{{first, windowOf(first).From <= whole.From}, {last, reached >= whole.To}} {
		o := c.answerTo(end.part.Region)
		isWalked := hasOpenDates && o != nil
		switch {
		case isWalked && o.End == ledger.Refused && c.ledger.WorkedAfter(o): // it takes no date so far off
			parts, assumed = slices.DeleteFunc(slices.Clone(parts), func(part *Node) bool { return part == end.part }), true
		case end.isReached:
		case isWalked && o.End == ledger.LastPage && o.Rows == 0:
			assumed = true
		default:
			leavesOut = true
		}
	}
	if assumed {
		s.objections = append(s.objections, here.assuming(NoneBeyond, here.Found/rareOneIn))
	}
	if leavesOut {
		s.objections = append(s.objections, here.because(NotAsked))
	}
	return parts, s
}

// holdsBothEnds reports whether a window has the records that lie just at its ends.
func (c *regionChecker) holdsBothEnds(r *space.Range) bool {
	if r.Span > 0 || r.OneDay || c.inclusive[r] {
		return true
	}
	if c.inclusive == nil {
		c.inclusive = map[*space.Range]bool{}
	}
	// Otherwise a window that begins and ends at one value would have none.
	c.inclusive[r] = slices.ContainsFunc(c.ledger.Observations(), func(o *ledger.Observation) bool {
		w, ok := o.Region.Bound(r.Name).(space.Window)
		isOneValue := ok && w.From == w.To && w.Closed
		return isOneValue && o.HasMatches()
	})
	return c.inclusive[r]
}
