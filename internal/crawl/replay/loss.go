package replay

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A site may show fewer records, and say nothing, once a sign-in has lapsed. So a large loss is believed
// only if a fresh HTTP session finds none of its records either. If it finds some, the first session is
// not to be trusted in what it showed, and the form is asked again from the start.

// maxRenewals bounds the fresh sessions, while each finds records that the last one lacked.
const maxRenewals = 3

// outcome is what came of asking a form in a refresh.
type outcome struct {
	recheck *recheck
	report  probe.Report
	gone    []string // sorted
}

// hasLargeLoss reports whether ten records are gone, or a tenth of them.
func (o *outcome) hasLargeLoss() bool {
	const many, oneIn = 10, 10
	return len(o.gone) >= many || len(o.gone) > 0 && oneIn*len(o.gone) >= o.recheck.had.Len()
}

// disbelieve reports the loss as a gap in the crawl, and marks no record as gone.
func (o *outcome) disbelieve(why string) {
	o.report = store.Lowered(o.report, probe.Gap{Cause: probe.GapFailed, Detail: "many records are missing, and " + why})
	o.gone, o.report.Stop = nil, probe.Exhausted
}

// checkLoss leaves an outcome with a large loss only if a fresh session bears that out.
func (f formRefresh) checkLoss(ctx context.Context, o *outcome) error {
	defer func() { f.Changes.doubted = nil }()
	for renewals := 0; o.hasLargeLoss(); renewals++ {
		if renewals == maxRenewals {
			o.disbelieve("the site shows others in each session")
			return nil
		}
		if err := f.Renew(ctx); err != nil {
			o.report.Stop = ""
			return err
		}
		f.keys.look++
		second := o.recheck.again()
		tree := f.kept.tree
		report, err := f.Run(ctx, lookFor{second})
		f.kept.tree = tree // a second look gives no verdict, so its tree does not count
		if err != nil {
			o.report = report
			return err
		}
		if slices.Equal(second.missing, o.recheck.missing) {
			if !slices.ContainsFunc(second.queries, second.leavesDoubt(o.gone)) {
				return nil
			}
			o.disbelieve("a second look for them failed")
			return nil
		}
		f.keys.look++
		f.Changes.doubt()
		o.recheck = second.again()
		if o.report, err = f.askAgain(ctx, o.recheck); err != nil {
			return err
		}
		o.gone = o.recheck.gone(o.report)
	}
	return nil
}

// leavesDoubt tells the queries that had one of these records, and were not read to their end.
func (r *recheck) leavesDoubt(gone []string) func(*pastQuery) bool {
	return func(past *pastQuery) bool {
		return !past.settled && slices.ContainsFunc(past.records, func(at place) bool {
			_, isGone := slices.BinarySearch(gone, r.had.At(at))
			return isGone
		})
	}
}

// again returns the recheck of a further look, which knows only which records are still missing.
func (r *recheck) again() *recheck {
	next := *r
	next.missing, next.queries = slices.Clone(r.missing), make([]*pastQuery, len(r.queries))
	for i, past := range r.queries {
		next.queries[i] = new(*past)
		next.queries[i].reading = reading{}
	}
	return &next
}
