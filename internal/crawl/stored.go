package crawl

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A visit asks the store which records it has. In a refresh, it asks the changes that are held back instead.

// known tells which of these records the run has had.
func (v *visit) known(ctx context.Context, ids []string) (map[string]bool, error) {
	if v.refreshing {
		return v.refresh.changes.Known(ctx, ids)
	}
	return v.site.Known(ctx, ids)
}

// hasCounted reports whether a record is being read for a second time in this run.
func (v *visit) hasCounted(id string) bool { return v.refreshing && v.refresh.changes.IsDoubted(id) }

// stored returns the store's records with these IDs. The visit must have a store.
func (v *visit) stored(ctx context.Context, ids []string) (map[string]*store.Result, error) {
	if v.refreshing {
		return v.refresh.changes.Stored(ctx, ids)
	}
	return v.durable.Stored(ctx, ids)
}

// freshRecords are those that the job has not had before, each once.
func (v *visit) freshRecords(ctx context.Context, records []response.Record) ([]response.Record, error) {
	if len(records) == 0 {
		return nil, nil
	}
	ids := make([]string, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	known, err := v.known(ctx, ids)
	if err != nil {
		return nil, err
	}
	var fresh []response.Record
	for _, record := range records {
		if !known[record.ID] {
			known[record.ID] = true
			fresh = append(fresh, record)
		}
	}
	return fresh, nil
}
