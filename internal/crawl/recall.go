package crawl

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A record's ID can depend on the answers that came before it, so after a restart and in a refresh
// the judge's memory is shown those answers again.

// The journal's keys for entries that are replaced as the crawl goes on.
const (
	unfinishedKey = "unfinished page"
	detailsKey    = "details"
	outputKey     = "output"
)

// Recall is called for each answer that the journal replays.
func (h *harvest) Recall(entry *store.Entry) { h.asker.Recall(entry) }

// recallEarlier takes up the counts of an earlier visit, and in a refresh the records of the last run.
func (h *harvest) recallEarlier(ctx context.Context) error {
	v := h.visit
	if v.durable == nil || !h.restored {
		return nil
	}
	if err := h.recallLeftOut(ctx); err != nil {
		return err
	}
	if v.refreshing {
		for entry, err := range v.durable.LastJournal(ctx, h.form.ID) {
			if err != nil {
				return err
			}
			if entry.Rows() != nil {
				h.asker.Recall(entry)
			}
			if err := cmp.Or(h.inheritFiles(entry), h.inheritOutput(entry)); err != nil {
				return err
			}
		}
		h.asker.BeginRefresh()
	}
	if err := h.recallFiles(ctx); err != nil {
		return err
	}
	entry, err := v.durable.Recall(ctx, h.form.ID, detailsKey)
	if err != nil || entry == nil {
		return err
	}
	if err := json.Unmarshal([]byte(entry.Text), &h.details); err != nil {
		return fmt.Errorf("the store's count of detail pages is damaged: %w", err)
	}
	return nil
}

// noteUnfinished keeps the IDs of a page whose records are committed before its answer is.
func (h *harvest) noteUnfinished(q probe.Question, records []response.Record) {
	if h.journal != nil {
		h.Write(store.Entry{Form: h.form.ID, Key: unfinishedKey, Query: q.Query, Page: q.Page, Listed: records})
	}
}

// recallUnfinished recalls that page, once, when the journal has no more answers to replay.
func (h *harvest) recallUnfinished(ctx context.Context) error {
	if h.resumed || !h.restored || h.journal == nil {
		return nil
	}
	h.resumed = true
	entry, err := h.visit.durable.Recall(ctx, h.form.ID, unfinishedKey)
	if entry != nil {
		h.asker.Recall(entry)
	}
	return err
}

// noteDetails keeps the counts of detail pages with the next commit.
func (h *harvest) noteDetails() {
	if h.journal != nil {
		text, _ := json.Marshal(h.details) // numbers always encode
		h.Write(store.Entry{Form: h.form.ID, Key: detailsKey, Text: string(text)})
	}
}
