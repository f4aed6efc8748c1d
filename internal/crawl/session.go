package crawl

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/certificate"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/incremental"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/trial"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A session is one run of a strategy on a form. This file gives it its [probe.Target], by which each
// question passes the triage and the journal before it goes to the site.

// attempt opens the form, and runs the strategy or the refresh on it.
func (h *harvest) attempt(ctx context.Context) (report probe.Report, err error) {
	report = h.form.Report
	ready, err := h.loader.open(ctx)
	if err == nil && ready {
		err = h.recallEarlier(ctx)
	}
	if err == nil && ready {
		err = h.asker.FillLists(ctx)
	}
	switch {
	case err != nil:
	case !ready:
		if h.visit.refreshing {
			h.journal = nil // an outcome in it would take the place of the last run's whole journal
		}
		report.Stop, report.Completeness = probe.Failing, probe.Incomplete
		report.Gaps = []probe.Gap{{Cause: probe.GapFailed, Detail: "the form could not be fetched again"}}
	case h.visit.refreshing:
		return h.refresh.perform(ctx)
	default:
		return h.probe(ctx, h.visit.run.parts.Strategy)
	}
	return report, err
}

func (h *harvest) target() probe.Target {
	r := h.visit.run
	target := probe.Target{
		Form: h.model(), Recipe: h.visit.turns.current(), Ask: h.ask,
		Reload: func(ctx context.Context) (*formmodel.Form, error) {
			_, err := h.loader.reload(ctx)
			return h.model(), err
		},
		Values: func(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
			return r.values.Values(ctx, h.model(), field)
		},
		Assignments: func(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
			return r.values.Assignments(ctx, h.model())
		},
		Progress: func(report probe.Report) { h.form.Report = report },
		Text:     h.text, MaxRequests: r.plan.FormRequests, Coverage: r.plan.Coverage,
	}
	notes := private.Of(&target)
	notes.Patience = r.parts.Patience
	notes.Today = r.parts.Now() // in a replay, in the recording's time zone
	return target
}

// probe runs one session of a strategy.
func (h *harvest) probe(ctx context.Context, strategy probe.Strategy) (_ probe.Report, err error) {
	target := h.target()
	if h.journal != nil {
		if target, err = h.journal.Wrap(ctx, target); err != nil {
			return h.form.Report, err
		}
		if h.restored || h.visit.refreshing {
			target.Ask = creditingOwnRecords(h.activeForm, target.Ask)
		}
	}
	target.Ask = h.triage.watched(target.Ask)
	if h.refresh.update != nil {
		target = h.refresh.update.Watch(target)
	}
	onTrial := &formTrial{triage: h.triage}
	var tree *certificate.Tree
	ctx = trial.WithJudge(ctx, onTrial)
	if h.journal != nil {
		ctx = certificate.WithKeeper(ctx, func(kept certificate.Tree) { tree = &kept })
	}
	report, err := probe.Run(ctx, strategy, target)
	report = onTrial.noted(report)
	if tree != nil {
		tree.Choices = incremental.ChoicesOf(target.Form, tree)
		h.journal.NoteTree(*tree)
	}
	// What the engine remembers of a host may keep a request's context, which must not keep the whole visit.
	onTrial.triage, tree = nil, nil
	h.output.release(err == nil || h.journal == nil) // otherwise they wait in the store
	return report, err
}

// ask is what the journal does for a question, where there is no journal.
func (h *harvest) ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	answer, err := h.Send(ctx, q)
	if err == nil {
		answer, err = h.Keep(ctx, q, answer)
	}
	if err != nil {
		return probe.Answer{}, err
	}
	return answer, h.Commit(ctx)
}

// Send gets one page of an answer from the site.
func (h *harvest) Send(ctx context.Context, q probe.Question) (probe.Answer, error) {
	if err := h.recallUnfinished(ctx); err != nil {
		return probe.Answer{}, err
	}
	if err := h.visit.pause(ctx, private.Of(&q).Pause); err != nil {
		return probe.Answer{}, err
	}
	h.visit.client.NoteSearch(q.Query)
	answer, err := h.storing.ask(ctx, q)
	if err != nil {
		return answer, err
	}
	// A link in a record becomes part of a query, which is stored with its records and in the journal's keys.
	offers := private.Of(&answer).Offers
	for i, offer := range offers {
		if offer.InRecord {
			offers[i].URL = h.visit.client.WithoutTokens(offer.URL, h.form.Model)
		}
	}
	return h.ownTable.without(ctx, q, answer, h.triage.onTrial)
}

// askFunc is a [probe.Target]'s Ask.
type askFunc = func(context.Context, probe.Question) (probe.Answer, error)
