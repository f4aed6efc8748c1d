package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// This file has the strategy of a refresh. It repeats the last run's queries, and notes of each how far its answer
// can be trusted to show that a record is gone.

// place is the number that stands for one of the last run's records.
type place = int32

// pastQuery is a query of the last run, and what has come of it in this one.
type pastQuery struct {
	query    formmodel.Query
	pages    int  // how many were read
	ended    bool // the last of them had no next
	foundNew bool // it was the first to find some record
	total    int
	records  []place

	reading
}

// reading is what has come of a query in this run.
type reading struct {
	settled bool // it has been read to its end
	whole   bool // and showed every match that it stated
	sure    int  // so many of its old records, from the first, cannot have been pushed over a cap
}

// recheck is the strategy of a refresh.
type recheck struct {
	queries []*pastQuery
	had     *packed.Strings // the last run's records
	missing []bool          // by their places, those that this run has not had
	hasNews bool            // a record has come that the last run did not have, or a total has risen
	byWords bool            // every query that found new records had words in a keyword box
	longest int             // the most records of one query
	last    probe.Report    // how the form stood; empty if the store does not say

	lastTree *certificate.Tree // on which that rested; nil if the store does not say
}

// asBefore gives a form whose queries have brought no news the verdict that it had. Those queries were chosen
// for their gain and are cut short as they were, so they make no fair sample, and only a failure counts.
func (r *recheck) asBefore(report probe.Report) probe.Report {
	failures := slices.DeleteFunc(report.Gaps, func(g probe.Gap) bool { return g.Cause != probe.GapFailed })
	report.Stop, report.Completeness = cmp.Or(r.last.Stop, probe.Exhausted), cmp.Or(r.last.Completeness, probe.Unknown)
	report.Estimate, report.Evidence, report.Assumptions, report.Gaps = r.last.Estimate, r.last.Evidence, r.last.Assumptions, nil
	if len(failures) > 0 {
		return store.Lowered(report, failures...)
	}
	return report
}

func (r *recheck) needsStrategy() bool {
	switch {
	case r.hasNews, r.had.Len() == 0:
		return true
	case r.last.Completeness == "": // the first release did not assess a form, so there is no verdict to keep
		return true
	case r.last.Stop == probe.Duplicate:
		return false
	}
	return !r.byWords || r.last.Completeness == probe.Proven || r.last.Completeness == probe.Incomplete
}

func (r *recheck) Probe(ctx context.Context, s *probe.Session) error {
	r.byWords = true
	for _, past := range r.queries {
		if past.foundNew {
			r.byWords = r.byWords && slices.ContainsFunc(s.Form().Fields, func(f *formmodel.Field) bool {
				return f.Role == formmodel.RoleKeyword && len(past.query[f.Name]) > 0
			})
			if err := r.repeat(ctx, s, past, past.ended); err != nil {
				return err
			}
		}
	}
	return lookFor{r}.Probe(ctx, s)
}

// lookFor is the strategy that asks only the queries which had the missing records.
type lookFor struct{ *recheck }

func (r lookFor) Probe(ctx context.Context, s *probe.Session) error {
	for _, past := range r.queries {
		if !past.settled && slices.ContainsFunc(past.records, r.isMissing) {
			if err := r.repeat(ctx, s, past, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// repeat asks a query again: to its end, or for as many pages as before.
func (r *recheck) repeat(ctx context.Context, s *probe.Session, past *pastQuery, toEnd bool) error {
	pages, shown := 0, 0
	order := newOrder(past.records)
	for page, err := range s.Pages(ctx, past.query) {
		if errors.Is(err, probe.ErrImpossible) {
			r.hasNews = true // the form has changed
			return nil
		}
		if err != nil {
			return err
		}
		pages++
		if pages == 1 && page.Total > past.total {
			r.hasNews = true
		}
		for _, record := range page.Records {
			at, had := r.had.Find(record.ID)
			if !had {
				r.hasNews = true
				continue
			}
			r.missing[at] = false
			order.see(at)
		}
		shown += len(page.Records)
		past.settled, past.whole = isReadToItsEnd(page), page.Gap == "" && !r.mayBeCapped(page, shown)
		if past.sure = 0; page.Gap == "" && !order.changed {
			past.sure = order.reached
		}
		if !toEnd && pages >= past.pages {
			break
		}
	}
	return nil
}

// isReadToItsEnd holds for an answer's last page, even if the site has cut the answer short. It does not for a failure.
func isReadToItsEnd(page probe.Outcome) bool {
	endsBySitesChoice := page.Gap == "" || page.Gap == probe.GapCapped || page.Gap == probe.GapCount
	return !page.More && endsBySitesChoice
}

// mayBeCapped reports whether a new record may have pushed an old one over a cap that the site does not mention.
// shown is how many records the answer has had so far.
func (r *recheck) mayBeCapped(page probe.Outcome, shown int) bool {
	// An exact total rules that out, unless it is the length of the longest answer: a total may stop at the cap too.
	if page.Total > 0 && !page.Approximate && page.Total != r.longest {
		return false
	}
	return shown >= r.longest && r.hasNews
}

// order follows an answer's old records. A cap cuts off the end of a list, so while they keep their
// order, one that is missing from before the last to come was not cut off.
type order struct {
	ranks   map[place]int32 // of those that are still to come, in the old answer
	reached int             // the rank of the latest to come
	changed bool
}

func newOrder(records []place) *order {
	o := &order{ranks: make(map[place]int32, len(records))}
	for rank, at := range records {
		o.ranks[at] = int32(rank)
	}
	return o
}

func (o *order) see(at place) {
	if rank, ok := o.ranks[at]; ok {
		o.reached, o.changed = int(rank), o.changed || int(rank) < o.reached
		delete(o.ranks, at)
	}
}

func (r *recheck) isMissing(at place) bool { return r.missing[at] }

// sortedIDs returns the IDs of the records that are wanted.
func (r *recheck) sortedIDs(isWanted func(place) bool) (ids []string) {
	for at := range place(r.had.Len()) { //nolint:gosec // each has a place already
		if isWanted(at) {
			ids = append(ids, r.had.At(at))
		}
	}
	slices.Sort(ids)
	return ids
}

// missingIDs are sorted.
func (r *recheck) missingIDs() []string { return r.sortedIDs(r.isMissing) }

// gone are the missing records whose queries were all read again to their ends, and that no cap could hide.
func (r *recheck) gone(report probe.Report) []string {
	// New gaps show a site in trouble, whose "no matches" may be untrue too.
	if report.Completeness == probe.Incomplete && (r.last.Completeness != probe.Incomplete || store.WorthRetrying(report)) {
		return nil
	}
	proven, doubtful := make([]bool, r.had.Len()), make([]bool, r.had.Len())
	for _, past := range r.queries {
		uncapped := past.whole || report.Completeness == probe.Proven
		for rank, at := range past.records {
			proven[at], doubtful[at] = proven[at] || uncapped || rank < past.sure, doubtful[at] || !past.settled
		}
	}
	return r.sortedIDs(func(at place) bool { return r.missing[at] && proven[at] && !doubtful[at] })
}
