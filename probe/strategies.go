package probe

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner"
)

// Adaptive is the default strategy. It tries to get every record for the fewest requests.
//
// It looks first for a query that matches everything, splits it if the site caps its answers, and
// checks that nothing was missed. Failing that, it asks for the value source's values and for words
// from the records so far, whichever brings more for a request, until little is left. If the target's
// recipe states what to enumerate, it asks for that instead.
type Adaptive struct{}

// Probe asks until little is left to find.
func (Adaptive) Probe(ctx context.Context, s *Session) error {
	s.claims.planned = true
	if len(s.guide.each) > 0 {
		return planner.Enumerate(ctx, plannerView{s}, s.guide.each)
	}
	return planner.Everything(ctx, plannerView{s})
}

// Task is the strategy for a caller who wants only what their table describes, such as Toyotas near
// one postal code. It asks for [Session.Assignments], best first, or if there are none for
// [Session.Values], one field at a time. An answer that is capped is split to get all of it.
type Task struct{}

// Probe asks for each of the value source's queries.
func (Task) Probe(ctx context.Context, s *Session) error {
	s.claims.planned = true
	return planner.Task(ctx, plannerView{s})
}

// Words is the strategy that puts each of a fixed list of words into a form's main text box, and
// reads every page of the answer.
type Words []string

// Probe asks for the words in their order.
func (w Words) Probe(ctx context.Context, s *Session) error {
	return planner.Words(ctx, plannerView{s}, w)
}
