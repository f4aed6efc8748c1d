package replay

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A refresh asks a form only the queries that paid last time. A record that these no longer bring
// is looked for with every other query that had it, and is gone if none has it now. Only if the
// form has news, or those queries were not enough, does the strategy run again.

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
}

// Refresh asks the form again, by way of run, and returns the IDs of the records that are gone.
func (j *Journal) Refresh(ctx context.Context, strategy probe.Strategy, run func(context.Context, probe.Strategy) (probe.Report, error),
) (_ probe.Report, gone []string, _ error) {
	r, err := j.lastRun(ctx)
	if err != nil {
		return probe.Report{}, nil, err
	}
	report, err := run(ctx, r)
	if err != nil || report.Stop != probe.Exhausted {
		return report, nil, err
	}
	report.Estimate = probe.Estimate{} // queries chosen for their gain make no fair sample
	if r.news || len(r.had) == 0 {
		if report, err = run(ctx, strategy); err != nil {
			return report, nil, err
		}
	}
	return report, r.gone(), nil
}

func (j *Journal) lastRun(ctx context.Context) (*recheck, error) {
	r := &recheck{had: map[string]bool{}}
	byText := map[string]*pastQuery{}
	cutOff := false // by an outage or a block, so that there is more to find
	for entry, err := range j.site.LastJournal(ctx, j.form) {
		if err != nil {
			return nil, err
		}
		if entry.Answer == nil {
			continue
		}
		cutOff = entry.Answer.Failed || entry.Answer.Verdict == response.Blocked
		if entry.Answer.Verdict != response.Results {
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
	r.missing, r.news = maps.Clone(r.had), cutOff
	return r, nil
}

func (r *recheck) Probe(ctx context.Context, s *probe.Session) error {
	for _, past := range r.queries {
		if past.paid {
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
	pages, shown, total := 0, 0, 0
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
		if !page.Approximate {
			total = max(total, page.Total)
		}
		answered := page.Verdict == response.Results || page.Verdict == response.Empty
		past.settled, past.whole = answered && !page.More, shown >= total && (page.Cap == 0 || shown < page.Cap)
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
