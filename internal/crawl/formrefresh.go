package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/incremental"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// formRefresh asks a form that an earlier run has asked. Package replay does a full refresh, and package
// incremental one that reads only where the site's counts differ from the stored ones.
type formRefresh struct {
	*harvest
	past   *incremental.Past // nil unless the run is incremental
	update *incremental.Update
}

// leaveUnlessDue leaves a form that gave no records of its own as it stood, until it is due to be tried again.
// Nothing is written to its journal, so the one of its last reading stays.
func (r *formRefresh) leaveUnlessDue(ctx context.Context) (isLeft bool, _ error) {
	v := r.visit
	if !v.refresh.isIncremental() || !r.restored {
		return false, nil
	}
	past, err := incremental.ReadPast(ctx, v.durable, r.form.ID)
	if err != nil {
		return false, err
	}
	r.past = past
	wasLeft := past.Outcome.Stop == probe.Duplicate || past.Outcome.Stop == probe.Static || r.form.State.IsLeft()
	if !wasLeft || r.triage.isInFull || v.refresh.isOverdue(past.At) {
		return false, nil
	}
	r.form.Report, r.past = past.Outcome, nil
	r.save(ctx)
	return true, v.Commit(ctx)
}

// perform refreshes the form, incrementally if the run is such.
func (r *formRefresh) perform(ctx context.Context) (_ probe.Report, err error) {
	v, plan := r.visit, r.visit.run.plan
	days := statedDaysOf(r.activeForm)
	refresher := replay.Refresher{Strategy: v.run.parts.Strategy, Run: r.probe, Renew: r.loader.renewSession, Changes: v.refresh.changes}
	if days.startMoves() {
		refresher.HasLapsed = days.hasLapsed
	}
	if r.past == nil {
		return r.journal.Refresh(ctx, refresher)
	}
	defer func() { r.past, r.update = nil, nil }()
	r.update, err = incremental.Begin(ctx, incremental.Form{
		ID: r.form.ID, Model: r.model(), Site: v.durable, Journal: r.journal, Live: r.harvest, Refresher: refresher, IsWithdrawn: r.details.isWithdrawn,
		Now: v.run.parts.Now(), Recheck: plan.Recheck, ReadsMore: plan.Details || plan.Files,
		Varies: days.startMoves() || days.listGrows() || !isOwnStrategy(refresher.Strategy),
	}, r.past)
	if err != nil {
		return r.form.Report, err
	}
	r.output.writeState()
	r.files.keep()
	return r.update.Run(ctx)
}

// withoutUnchanged leaves out the stored records that an incremental run need not read again.
func (r *formRefresh) withoutUnchanged(ctx context.Context, records []response.Record) ([]response.Record, error) {
	if r.update == nil {
		return records, nil
	}
	var ids []string
	for _, record := range records {
		if !r.update.Wants(record) {
			ids = append(ids, record.ID)
		}
	}
	stored, err := r.visit.stored(ctx, ids)
	return slices.DeleteFunc(records, func(record response.Record) bool {
		same := stored[record.ID]
		if same != nil {
			r.visit.step.Unchanged = append(r.visit.step.Unchanged, same.ID)
		}
		return same != nil
	}), err
}

// isOwnStrategy reports whether a strategy is known to want the same records in every run.
func isOwnStrategy(strategy probe.Strategy) bool {
	switch strategy.(type) {
	case nil, probe.Adaptive, probe.Task, probe.Words:
		return true
	}
	return false
}
