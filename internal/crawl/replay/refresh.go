package replay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A refresh of a form that was searched by words asks only the queries that paid last time, and the
// strategy runs again only if they bring news. A form that was listed whole, or has gaps, is asked as it was at first, since a
// new record may be under a query that had none. A record that has not come is looked for with every
// query that had it, and is gone only if each was understood, read whole, and lacks it.

// place is the number that stands for one of the last run's records.
type place = int32

// pastQuery is a query of the last run, and what has come of it in this one.
type pastQuery struct {
	query   formmodel.Query
	pages   int  // that were read
	ended   bool // the last of them had no next
	paid    bool // it was the first to find some record
	total   int
	records []place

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
	news    bool
	byWords bool         // every query that paid had words in a keyword box
	longest int          // the most records of one query
	last    probe.Report // how the form stood; empty if the store does not say

	lastTree *certificate.Tree // on which that rested; nil if the store does not say
}

// Refresher is what a refresh needs of the crawl.
type Refresher struct {
	Strategy probe.Strategy
	// Run runs one session of a strategy on the form.
	Run func(context.Context, probe.Strategy) (probe.Report, error)
	// Renew begins a fresh HTTP session.
	Renew   func(context.Context) error
	Changes *Changes
	// HasLapsed reports whether a query was no longer one of the job's at some time. It is nil if none ever lapses.
	HasLapsed func(formmodel.Query, time.Time) bool
}

// Refresh asks the form again, and tells the changes which records are missing, and which are gone.
func (j *Journal) Refresh(ctx context.Context, f Refresher) (probe.Report, error) {
	r, err := j.takeOver(ctx, f)
	if err != nil {
		return probe.Report{}, err
	}
	report, err := j.askAgain(ctx, f, r)
	if err != nil {
		return report, err
	}
	found := outcome{r, report, r.gone(report)}
	if err := j.checkLoss(ctx, f, &found); err != nil {
		return found.report, err
	}
	j.carryOver(found.recheck)
	missing := found.recheck.missingIDs()
	f.Changes.NoteLoss(missing, found.gone)
	if len(missing) == len(found.gone) {
		f.Changes.noteReadAgain(j.form)
	}
	return found.report, nil
}

// takeOver has this run's journal take the place of the last, also if the run is never finished.
func (j *Journal) takeOver(ctx context.Context, f Refresher) (*recheck, error) {
	r, err := j.lastRun(ctx, f)
	if err != nil {
		return nil, err
	}
	j.carryOver(r)
	j.tree = r.lastTree
	j.Conclude(r.last)
	return r, nil
}

// askAgain repeats the queries that paid, and runs the strategy if there may be more to find.
func (j *Journal) askAgain(ctx context.Context, f Refresher, r *recheck) (probe.Report, error) {
	report, err := f.Run(ctx, r)
	switch {
	case err != nil:
	case report.Stop != probe.Exhausted && report.Stop != probe.Complete:
	case r.needsStrategy():
		return f.Run(ctx, f.Strategy)
	default:
		j.tree = r.lastTree
		return r.asBefore(report), nil
	}
	return report, err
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
	case r.news, r.had.Len() == 0:
		return true
	case r.last.Completeness == "": // the first release did not assess a form, so there is no verdict to keep
		return true
	case r.last.Stop == probe.Duplicate:
		return false
	}
	return !r.byWords || r.last.Completeness == probe.Proven || r.last.Completeness == probe.Incomplete
}

// NoteTree is told the tree of each session. The last one's is that of the form's word.
func (j *Journal) NoteTree(tree certificate.Tree) { j.tree = &tree }

const outcomeKey = "outcome"

// HasOutcome reports whether this run has begun a journal for a form.
func HasOutcome(ctx context.Context, site store.DurableSite, form string) (bool, error) {
	entry, err := site.Recall(ctx, form, outcomeKey)
	return entry != nil, err
}

// Conclude keeps how the form stands and the tree on which that rests, for the next refresh.
func (j *Journal) Conclude(report probe.Report) {
	j.write(outcomeKey, store.Entry{At: j.now(), Outcome: &probe.Report{
		Stop: report.Stop, Completeness: report.Completeness, Estimate: report.Estimate,
		Evidence: report.Evidence, Assumptions: slices.DeleteFunc(slices.Clone(report.Assumptions), isOfOneNight),
	}})
	if j.tree != nil {
		j.write("tree", store.Entry{Tree: j.tree})
	}
}

func (r *recheck) Probe(ctx context.Context, s *probe.Session) error {
	r.byWords = true
	for _, past := range r.queries {
		if past.paid {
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
			r.news = true // the form has changed
			return nil
		}
		if err != nil {
			return err
		}
		pages++
		if pages == 1 && page.Total > past.total {
			r.news = true
		}
		for _, record := range page.Records {
			at, had := r.had.Find(record.ID)
			if !had {
				r.news = true
				continue
			}
			r.missing[at] = false
			order.see(at)
		}
		shown += len(page.Records)
		// With no total to say otherwise, a new record may have pushed an old one over a silent cap.
		uncapped := page.Total > 0 && !page.Approximate && page.Total != r.longest || shown < r.longest || !r.news
		past.settled, past.whole = !page.More && (page.Gap == "" || page.Gap == probe.GapCapped || page.Gap == probe.GapCount), page.Gap == "" && uncapped
		if past.sure = 0; page.Gap == "" && !order.changed {
			past.sure = order.reached
		}
		if !toEnd && pages >= past.pages {
			break
		}
	}
	return nil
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
