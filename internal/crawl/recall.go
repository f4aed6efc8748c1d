package crawl

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A record's ID can depend on the answers that came before it, so after a restart and in a refresh
// the judge's memory is shown those answers again.

// unfinishedKey is the journal's key for the page whose records are being committed one by one.
const unfinishedKey = "unfinished page"

// Recall is called for each answer that the journal replays.
func (h *harvest) Recall(entry *store.Entry) { h.asker.Recall(entry) }

// recallEarlier takes up the counts of an earlier visit, and in a refresh the records of the last run.
func (h *harvest) recallEarlier(ctx context.Context) error {
	v := h.visit
	if v.durable == nil || !h.restored {
		return nil
	}
	if err := h.leftOut.recall(ctx); err != nil {
		return err
	}
	if v.refreshing {
		for entry, err := range v.durable.LastJournal(ctx, h.form.ID) {
			if err != nil {
				return err
			}
			if entry.Rows() != nil {
				h.asker.Recall(entry)
			} else {
				h.asker.RecallIDs(entry)
			}
			err := h.files.inherit(entry)
			if err == nil && h.refresh.past != nil {
				err = h.output.inherit(entry)
			}
			if err != nil {
				return err
			}
		}
		h.asker.BeginRefresh()
	}
	if err := h.files.recall(ctx); err != nil {
		return err
	}
	return h.details.recallCounts(ctx)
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
	entry, err := h.recallState(ctx, unfinishedKey)
	if entry != nil {
		h.asker.Recall(entry)
	}
	return err
}
