package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// carryOver hands the records that were not found on to the next refresh, which reads only this run's
// journal. Those that are gone are among them, since this run's changes may never be released.
func (j *Journal) carryOver(r *recheck) {
	for i, past := range r.queries {
		answer := probe.Answer{Judgement: response.Judgement{Verdict: response.Results, Total: past.total}}
		for _, record := range past.records {
			if r.missing[record] {
				answer.Records = append(answer.Records, response.Record{ID: record})
			}
		}
		j.write(fmt.Sprint("still missing ", i), store.Entry{Query: past.query, Missing: &answer})
	}
}

// lastRun reads from the last journal which queries had which records.
func (j *Journal) lastRun(ctx context.Context, changes *Changes) (*recheck, error) {
	r := &recheck{had: map[string]bool{}}
	byText := map[string]*pastQuery{}
	add := func(entry *store.Entry, answer *probe.Answer) {
		past := byText[queryText(entry.Query)]
		if past == nil {
			past = &pastQuery{query: entry.Query}
			byText[queryText(entry.Query)], r.queries = past, append(r.queries, past)
		}
		if entry.Page <= 1 {
			past.total = max(past.total, answer.Total)
		}
		if entry.Page == 1 && strings.HasPrefix(entry.Key, laterLook) {
			past.pages = 0
		}
		past.pages, past.ended = past.pages+1, answer.Next == nil
		for _, record := range answer.Records {
			past.paid = past.paid || !r.had[record.ID]
			past.records, r.had[record.ID] = append(past.records, record.ID), true
		}
	}
	var carried []*store.Entry
	for entry, err := range j.site.LastJournal(ctx, j.form) {
		switch {
		case err != nil:
			return nil, err
		case entry.Outcome != nil:
			r.last = *entry.Outcome
		case entry.Tree != nil:
			r.lastTree = entry.Tree
		case entry.Missing != nil:
			carried = append(carried, entry)
		case entry.Answer != nil && entry.Answer.Verdict == response.Results:
			add(entry, entry.Answer)
		}
	}
	for _, entry := range carried {
		if err := dropGone(ctx, changes, entry.Missing); err != nil {
			return nil, err
		}
		if len(entry.Missing.Records) > 0 {
			add(entry, entry.Missing)
		}
	}
	r.missing = maps.Clone(r.had)
	for _, past := range r.queries {
		past.records = withoutRepeats(past.records)
		r.longest = max(r.longest, len(past.records))
	}
	return r, nil
}

// dropGone leaves an answer only the records that the store still has.
func dropGone(ctx context.Context, changes *Changes, answer *probe.Answer) error {
	var kept []response.Record
	for records := range slices.Chunk(answer.Records, lookupSize) {
		ids := make([]string, len(records))
		for i, record := range records {
			ids[i] = record.ID
		}
		stored, err := changes.Stored(ctx, ids)
		if err != nil {
			return err
		}
		kept = append(kept, slices.DeleteFunc(records, func(r response.Record) bool { return stored[r.ID] == nil })...)
	}
	answer.Records = kept
	return nil
}

func withoutRepeats(ids []string) []string {
	seen := make(map[string]bool, len(ids))
	return slices.DeleteFunc(ids, func(id string) bool {
		again := seen[id]
		seen[id] = true
		return again
	})
}
