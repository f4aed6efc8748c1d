package crawl

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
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

func (h *harvest) refresh(ctx context.Context) (probe.Report, error) {
	r, err := h.lastRun(ctx)
	if err != nil {
		return probe.Report{}, err
	}
	report, err := h.ask(ctx, r)
	if err != nil || report.Stop != probe.Exhausted {
		return report, err
	}
	report.Estimate = probe.Estimate{} // queries chosen for their gain make no fair sample
	if r.news || len(r.had) == 0 {
		h.restored = true // so that it is answered from the journal where it asks the same
		if report, err = h.ask(ctx, h.Strategy); err != nil {
			return report, err
		}
	}
	h.step.Gone = r.gone()
	return report, nil
}

func (h *harvest) lastRun(ctx context.Context) (*recheck, error) {
	r := &recheck{had: map[string]bool{}}
	byText := map[string]*pastQuery{}
	cutOff := false // by an outage or a block, so that there is more to find
	for entry, err := range h.durable.LastJournal(ctx, h.form.ID) {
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
		if pages++; pages == 1 && page.Total > past.total {
			r.news = true
		}
		for _, record := range page.Records {
			delete(r.missing, record.ID)
			r.news = r.news || !r.had[record.ID]
		}
		if shown += len(page.Records); !page.Approximate {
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

// keepChanges moves the step's results that the store has already, unchanged, out of the handler's
// way, and marks the rest.
func (v *visit) keepChanges(ctx context.Context, step store.Step) (store.Step, error) {
	ids := make([]string, len(step.Results))
	for i, result := range step.Results {
		ids[i] = result.ID
	}
	stored, err := v.durable.Stored(ctx, ids)
	results := step.Results
	step.Results = nil
	for _, result := range results {
		switch old := stored[result.ID]; {
		case old == nil:
			result.Change = store.New
		case differs(old, &result):
			result.Change = store.Changed
		default:
			step.Unchanged = append(step.Unchanged, result.ID)
			continue
		}
		step.Results = append(step.Results, result)
	}
	return step, err
}

// ranking matches what a record shows of the search rather than of itself.
var (
	rankingName = regexp.MustCompile(`(?i)rank|score|relevan|match|hits|snippet|excerpt`)
	rankingText = regexp.MustCompile(`(?i)^\d+\.\s|\d+\s?%|(rank|score|relevance)\W{0,3}[\d.]+`)
)

// maxFact is the longest field that is taken not to be an excerpt.
const maxFact = 80

// differs compares two sightings of a record. Excerpts follow the query, so they count only if
// that was the same.
func differs(old, now *store.Result) bool {
	sameQuery := queryText(old.Query) == queryText(now.Query)
	for name, value := range now.Fields {
		was, had := old.Fields[name]
		if was != value && !rankingName.MatchString(name) && (sameQuery || had && max(len(was), len(value)) <= maxFact) {
			return true
		}
	}
	return old.Title != now.Title ||
		sameQuery && rankingText.ReplaceAllString(old.Text, "") != rankingText.ReplaceAllString(now.Text, "")
}
