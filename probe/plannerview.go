package probe

import (
	"context"
	"iter"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// plannerView is a session as the planner sees it.
type plannerView struct{ *Session }

func (v plannerView) Pages(ctx context.Context, tactic string, purpose planner.Purpose, q formmodel.Query) iter.Seq2[planner.Page, error] {
	return func(yield func(planner.Page, error) bool) {
		v.tactic = tactic
		defer func() { v.tactic = "" }()
		leftOut := 0
		for o, err := range v.pages(ctx, purpose, q) {
			if v.onPage != nil && err == nil {
				v.onPage(o)
			}
			page := planner.Page{
				Verdict: o.Verdict, Reason: o.Reason, Field: o.Field, TooMany: o.TooMany, Records: o.Records, New: o.New,
				Total: o.Total, Approximate: o.Approximate, Cap: o.Cap, More: o.More, Requests: o.Requests,
				Stuck: o.Gap == GapPager, Failed: o.Gap == GapFailed && o.Verdict == response.Error,
				Broken: o.Gap == GapFailed && o.More, Unrecognised: o.Gap == GapFailed && o.Verdict == response.Empty && !o.More,
			}
			if e := v.ledger.byKey[query.Key(v.Form(), q)]; e != nil && err == nil {
				page.LeftOut, leftOut = max(e.leftOut-leftOut, 0), e.leftOut
			}
			if !yield(page, err) {
				return
			}
		}
	}
}

func (v plannerView) Status() planner.Status {
	return planner.Status{Requests: v.requests, Fresh: v.fresh, Answered: v.answered, Errors: v.errors, Coverage: v.target.Coverage}
}

func (v plannerView) Today() time.Time {
	if v.target.Today.IsZero() {
		return time.Now()
	}
	return v.target.Today
}

func (v plannerView) Mark(q formmodel.Query, mark planner.Mark) {
	e := v.ledger.byKey[query.Key(v.Form(), q)]
	switch {
	case e == nil:
	case mark == planner.IsNeeded:
		e.purpose = planner.Needed
	case mark == planner.IsSettled:
		e.settled = true
	case mark == planner.IsUncapped:
		e.uncapped = true
	case mark == planner.IsCapped && e.end == "":
		e.end = GapCapped
	}
}

func (v plannerView) Known() planner.Known { return v.guide.known }

func (v plannerView) Confirm(known planner.Known) { v.learned = confirmed(known) }

func (v plannerView) HasEstimate() bool { return v.ledger.recapture() > 0 }

func (v plannerView) Cover() { v.claims.covered = true }

func (v plannerView) Doubt(format string, args ...any) {
	v.claims.doubted = true
	v.Note(format, args...)
}

func (v plannerView) Presume(witnesses int, why string) {
	v.claims.presumed = why
	v.claims.witnesses += witnesses
}

func (v plannerView) Corroborate() { v.claims.presumed = "" }

func (v plannerView) Found() int                  { return v.census.Found() }
func (v plannerView) TimesSeen(record uint64) int { return v.census.TimesSeen(record) }
func (v plannerView) EstimatedSize() int          { return v.census.Estimate().Total }
func (v plannerView) SetSize(records int)         { v.census.Size = records }
func (v plannerView) DistrustTotals()             { v.census.WrongTotals = true }
