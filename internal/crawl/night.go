package crawl

// How a visit does an incremental run. Package incremental finds the changes.

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/incremental"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// isIncremental is false for a job's first crawl, whatever the plan says.
func (v *visit) isIncremental() bool { return v.refreshing && v.run.plan.Recheck > 0 }

// isOverdue reports whether something that was last read then has to be read in this run.
func (v *visit) isOverdue(read time.Time) bool {
	return !v.isIncremental() || incremental.IsOverdue(read, v.run.parts.Now(), v.run.plan.Recheck)
}

// rest leaves a form that gave no records of its own as it stood, until it is due to be tried again.
// Nothing is written to its journal, so the one of its last reading stays.
func (h *harvest) rest(ctx context.Context) (isResting bool, _ error) {
	v := h.visit
	if !v.isIncremental() || !h.restored {
		return false, nil
	}
	past, err := incremental.ReadPast(ctx, v.durable, h.form.ID)
	if err != nil {
		return false, err
	}
	h.past = past
	wasLeft := past.Outcome.Stop == probe.Duplicate || past.Outcome.Stop == probe.Static || h.form.State.IsLeft()
	if !wasLeft || h.triage.lastChance || v.isOverdue(past.At) {
		return false, nil
	}
	h.form.Report, h.past = past.Outcome, nil
	h.save(ctx)
	return true, v.Commit(ctx)
}

// refresh asks a form that an earlier run has asked.
func (h *harvest) refresh(ctx context.Context) (_ probe.Report, err error) {
	v, plan := h.visit, h.visit.run.plan
	days := h.statedDays()
	refresher := replay.Refresher{Strategy: v.run.parts.Strategy, Run: h.probe, Renew: h.renewSession, Changes: v.changes}
	if days.startMoves() {
		refresher.HasLapsed = days.hasLapsed
	}
	if h.past == nil {
		return h.journal.Refresh(ctx, refresher)
	}
	defer func() { h.past, h.night = nil, nil }()
	h.night, err = incremental.Begin(ctx, incremental.Form{
		ID: h.form.ID, Model: h.model(), Site: v.durable, Journal: h.journal, Live: h, Refresher: refresher, IsWithdrawn: h.isWithdrawn,
		Now: v.run.parts.Now(), Recheck: plan.Recheck, ReadsMore: plan.Details || plan.Files,
		Varies: days.startMoves() || days.listGrows() || !isOwnStrategy(refresher.Strategy),
	}, h.past)
	if err != nil {
		return h.form.Report, err
	}
	h.journalOutput()
	if h.files != nil {
		h.journalFiles()
	}
	return h.night.Run(ctx)
}

// isOwnStrategy reports whether a strategy is known to want the same records on every night.
func isOwnStrategy(strategy probe.Strategy) bool {
	switch strategy.(type) {
	case nil, probe.Adaptive, probe.Task, probe.Words:
		return true
	}
	return false
}

// withoutUnchanged leaves out the stored records that the night need not read again.
func (h *harvest) withoutUnchanged(ctx context.Context, records []response.Record) ([]response.Record, error) {
	if h.night == nil {
		return records, nil
	}
	var ids []string
	for _, record := range records {
		if !h.night.Wants(record) {
			ids = append(ids, record.ID)
		}
	}
	stored, err := h.visit.stored(ctx, ids)
	return slices.DeleteFunc(records, func(record response.Record) bool {
		same := stored[record.ID]
		if same != nil {
			h.visit.step.Unchanged = append(h.visit.step.Unchanged, same.ID)
		}
		return same != nil
	}), err
}

// isWithdrawn reports whether a stored record has a page of its own, and the site says that this is no more.
func (h *harvest) isWithdrawn(ctx context.Context, id string) (bool, error) {
	stored, err := h.storedRecord(ctx, id)
	if stored == nil {
		return false, err
	}
	request, ok := detailRequest(stored.Record, probe.Answer{})
	if !ok || !h.isLikeListed(stored.URL) {
		return false, nil
	}
	resp, err := h.visit.client.Follow(ctx, client.Request{Request: request, Referer: h.form.Model.Page})
	if err != nil {
		return false, client.EndsVisit(ctx, err)
	}
	return resp.Status == http.StatusNotFound || resp.Status == http.StatusGone, nil
}

// spareListedElsewhere keeps the records that one form has lost, and that another still has on a page which was not read.
func (v *visit) spareListedElsewhere(ctx context.Context) error {
	if !v.isIncremental() {
		return nil
	}
	lost, err := v.changes.Losses(ctx)
	if err != nil || len(lost) == 0 {
		return err
	}
	history, err := v.durable.History(ctx)
	if err != nil {
		return err
	}
	for _, form := range history.Forms {
		ids, err := incremental.StillListed(ctx, v.durable, form.ID, lost)
		if err != nil {
			return err
		}
		v.step.Unchanged = append(v.step.Unchanged, v.changes.StoredIDs(ids)...)
	}
	return v.Commit(ctx)
}

// noteUnreleased tells the next run that the store does not have what this one has read.
func (v *visit) noteUnreleased(ctx context.Context) error {
	history, err := v.durable.History(ctx)
	if err != nil {
		return err
	}
	for _, form := range history.Forms {
		// A form with no outcome was not asked. An entry for it would put an empty journal in the place of its last.
		wasAsked, err := replay.HasOutcome(ctx, v.durable, form.ID)
		if err != nil {
			return err
		}
		if wasAsked {
			v.step.Journal = append(v.step.Journal, store.Entry{Form: form.ID, Key: incremental.UnreleasedKey})
		}
	}
	return v.Commit(ctx)
}
