package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A refresh of a form that was searched by words asks only the queries that paid last time, and the
// strategy runs again only if they bring news. A form that was listed whole, or has gaps, is asked as it was at first, since a
// new record may be under a query that had none. A record that has not come is looked for with every
// query that had it, and is gone only if each was understood, read whole, and lacks it.

// pastQuery is a query of the last run, and what has come of it in this one.
type pastQuery struct {
	query   formmodel.Query
	pages   int  // that were read
	ended   bool // the last of them had no next
	paid    bool // it was the first to find some record
	total   int
	records []string

	settled bool // it has now been read to its end
	whole   bool // and showed every match that it stated
}

// recheck is the strategy of a refresh.
type recheck struct {
	queries []*pastQuery
	missing map[string]bool // the last run's records that this one has not had
	had     map[string]bool // all of the last run's
	news    bool
	byWords bool         // every query that paid had words in a keyword box
	longest int          // the most records of one query
	last    probe.Report // how the form stood; empty if the store does not say
}

// Refresh asks the form again, by way of run, and returns the IDs of the records that are gone. None is
// unless the run then turns out to be healthy.
func (j *Journal) Refresh(ctx context.Context, strategy probe.Strategy, run func(context.Context, probe.Strategy) (probe.Report, error),
	healthy func() bool,
) (_ probe.Report, gone []string, _ error) {
	r, err := j.lastRun(ctx)
	if err != nil {
		return probe.Report{}, nil, err
	}
	report, err := run(ctx, r)
	switch {
	case err != nil:
	case report.Stop != probe.Exhausted && report.Stop != probe.Complete:
	case r.news || len(r.had) == 0 || r.last.Stop != probe.Duplicate && (!r.byWords || r.last.Completeness == probe.Proven || r.last.Completeness == probe.Incomplete):
		report, err = run(ctx, strategy)
	default: // queries chosen for their gain make no fair sample, and are cut short as they were
		report.Gaps = slices.DeleteFunc(report.Gaps, func(g probe.Gap) bool { return g.Cause != probe.GapFailed })
		report.Stop, report.Completeness, report.Estimate = cmp.Or(r.last.Stop, report.Stop), cmp.Or(r.last.Completeness, probe.Unknown), r.last.Estimate
		if len(report.Gaps) > 0 {
			report.Completeness = probe.Incomplete
		}
	}
	if err != nil {
		return report, nil, err
	}
	// New gaps show a site in trouble, whose "no matches" may be untrue too.
	if healthy() && (report.Completeness != probe.Incomplete || r.last.Completeness == probe.Incomplete && !store.WorthRetrying(report)) {
		gone = r.gone()
	}
	j.carryOver(r, gone)
	return report, gone, nil
}

// Conclude keeps how the form stands, for the next refresh.
func (j *Journal) Conclude(report probe.Report) {
	j.write("outcome", store.Entry{Outcome: &probe.Report{Stop: report.Stop, Completeness: report.Completeness, Estimate: report.Estimate}})
}

// carryOver hands the records that were neither found nor shown to be gone on to the next refresh,
// which reads only this run's journal.
func (j *Journal) carryOver(r *recheck, gone []string) {
	for _, id := range gone {
		delete(r.missing, id)
	}
	for i, past := range r.queries {
		answer := probe.Answer{Judgement: response.Judgement{Verdict: response.Results, Total: past.total}}
		for _, record := range past.records {
			if r.missing[record] {
				answer.Records = append(answer.Records, response.Record{ID: record})
			}
		}
		if len(answer.Records) > 0 {
			j.write(fmt.Sprint("still missing ", i), store.Entry{Query: past.query, Missing: &answer})
		}
	}
}

func (j *Journal) lastRun(ctx context.Context) (*recheck, error) {
	r := &recheck{had: map[string]bool{}}
	byText := map[string]*pastQuery{}
	for entry, err := range j.site.LastJournal(ctx, j.form) {
		if err != nil {
			return nil, err
		}
		if entry.Outcome != nil {
			r.last = *entry.Outcome
		}
		entry.Answer = cmp.Or(entry.Answer, entry.Missing)
		if entry.Answer == nil || entry.Answer.Verdict != response.Results {
			continue
		}
		past := byText[queryText(entry.Query)]
		if past == nil {
			past = &pastQuery{query: entry.Query, total: entry.Answer.Total}
			byText[queryText(entry.Query)], r.queries = past, append(r.queries, past)
		}
		past.pages, past.ended = past.pages+1, entry.Answer.Next == nil
		for _, record := range entry.Answer.Records {
			past.paid = past.paid || !r.had[record.ID]
			past.records, r.had[record.ID] = append(past.records, record.ID), true
		}
	}
	r.missing = maps.Clone(r.had)
	for _, past := range r.queries {
		r.longest = max(r.longest, len(past.records))
	}
	return r, nil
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
	for _, past := range r.queries {
		if !past.settled && slices.ContainsFunc(past.records, func(id string) bool { return r.missing[id] }) {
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
			delete(r.missing, record.ID)
			r.news = r.news || !r.had[record.ID]
		}
		shown += len(page.Records)
		// With no total to say otherwise, a new record may have pushed an old one over a silent cap.
		uncapped := page.Total > 0 && !page.Approximate && page.Total != r.longest || shown < r.longest || !r.news
		past.settled, past.whole = !page.More && (page.Gap == "" || page.Gap == probe.GapCapped || page.Gap == probe.GapCount), page.Gap == "" && uncapped
		if !toEnd && pages >= past.pages {
			break
		}
	}
	return nil
}

// gone are the missing records whose queries were all read again to their ends, one at least with
// no cap that could hide them.
func (r *recheck) gone() []string {
	proven, doubtful := map[string]bool{}, map[string]bool{}
	for _, past := range r.queries {
		for _, id := range past.records {
			if r.missing[id] {
				proven[id], doubtful[id] = proven[id] || past.whole, doubtful[id] || !past.settled
			}
		}
	}
	maps.DeleteFunc(proven, func(id string, ok bool) bool { return !ok || doubtful[id] })
	return slices.Sorted(maps.Keys(proven))
}
