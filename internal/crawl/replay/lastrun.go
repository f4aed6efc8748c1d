package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/packed"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A refresh knows of earlier runs only through the last one's journal. This file reads from it which queries had
// which records, and writes into this run's journal those that the next refresh still has to look for.

// carryOver hands the records that were not found on to the next refresh, which reads only this run's
// journal. Those that are gone are among them, since this run's changes may never be released.
func (f formRefresh) carryOver(r *recheck) {
	for i, past := range r.queries {
		answer := probe.Answer{Judgement: response.Judgement{Verdict: response.Results, Total: past.total}}
		var ids []string
		for _, at := range past.records {
			if r.missing[at] {
				ids = append(ids, r.had.At(at))
			}
		}
		f.entries.write(missingKey(i), store.Entry{Query: past.query, Missing: &answer, MissingIDs: ids})
	}
}

func missingKey(query int) string { return fmt.Sprint("still missing ", query) }

// lapsed tells the queries that the last run asked only to see whether their records were gone, as it does
// with yesterday's windows when a recipe's dates move. They are not asked again, and their records stay.
func (f formRefresh) lapsed(ctx context.Context) (func(formmodel.Query) bool, error) {
	var at time.Time
	if f.HasLapsed != nil {
		for entry, err := range f.entries.ofLastRun(ctx) {
			if err != nil {
				return nil, err
			}
			if entry.Outcome != nil {
				at = entry.At
			}
		}
	}
	return func(query formmodel.Query) bool { return !at.IsZero() && f.HasLapsed(query, at) }, nil
}

// lastRun reads from the last journal which queries had which records.
func (f formRefresh) lastRun(ctx context.Context) (*recheck, error) {
	hasLapsed, err := f.lapsed(ctx)
	if err != nil {
		return nil, err
	}
	r := &recheck{had: &packed.Strings{}}
	byText := map[string]*pastQuery{}
	add := func(entry *store.Entry, answer *probe.Answer, ids []string) {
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
		for _, id := range ids {
			at, isNew := r.had.Add(id)
			past.foundNew, past.records = past.foundNew || isNew, append(past.records, at)
		}
	}
	var carried, walked []*store.Entry
	for entry, err := range f.entries.ofLastRun(ctx) {
		switch {
		case err != nil:
			return nil, err
		case entry.Outcome != nil:
			r.last = *entry.Outcome
		case entry.Tree != nil:
			r.lastTree = entry.Tree
		case hasLapsed(entry.Query):
		case IsOfWalk(entry):
			walked = append(walked, &store.Entry{Query: entry.Query, Missing: &probe.Answer{}, MissingIDs: entry.IDs()})
		case entry.Listing != nil:
			add(entry, &probe.Answer{Judgement: response.Judgement{Total: entry.Listing.Total}}, entry.Listing.IDs)
		case entry.Missing != nil:
			carried = append(carried, entry)
		case entry.Answer != nil && entry.Answer.Verdict == response.Results:
			add(entry, entry.Rows(), entry.IDs())
		}
	}
	// A walk that failed may have stored a record without finding its place.
	for _, entry := range walked {
		entry.MissingIDs = slices.DeleteFunc(entry.MissingIDs, func(id string) bool {
			_, isPlaced := r.had.Find(id)
			return isPlaced
		})
	}
	for _, entry := range append(carried, walked...) {
		ids, err := stillStored(ctx, f.Changes, entry.IDs())
		if err != nil {
			return nil, err
		}
		if len(ids) > 0 {
			add(entry, entry.Missing, ids)
		}
	}
	r.missing = slices.Repeat([]bool{true}, r.had.Len())
	r.dropRepeats()
	for _, past := range r.queries {
		r.longest = max(r.longest, len(past.records))
	}
	return r, nil
}

// stillStored leaves out the records that are gone.
func stillStored(ctx context.Context, changes *Changes, all []string) (kept []string, _ error) {
	for ids := range slices.Chunk(all, lookupSize) {
		stored, err := changes.Stored(ctx, ids)
		if err != nil {
			return nil, err
		}
		kept = append(kept, slices.DeleteFunc(ids, func(id string) bool { return stored[id] == nil })...)
	}
	return kept, nil
}

// dropRepeats leaves each query the first sighting of each of its records.
func (r *recheck) dropRepeats() {
	latest := make([]*pastQuery, r.had.Len()) // the latest query to have had each
	for _, past := range r.queries {
		past.records = slices.DeleteFunc(past.records, func(at place) bool {
			again := latest[at] == past
			latest[at] = past
			return again
		})
	}
}
