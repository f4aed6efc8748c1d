package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/trial"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Most sites have forms that are not worth a strategy's full attention: copies of one search (copies.go), forms whose
// answer is only the page's own table (owntable.go), and forms that find nothing. Those get a short trial, and are
// set aside until it is known whether the site has anything better.

// trialRequests is what a form may cost before its first record, while the site may have a better one.
const trialRequests = 8

// triage is what a form's first answers have shown.
type triage struct {
	*activeForm
	storing *storingCheck

	requests   int
	complained bool // the site refused a query or counted its matches, as a working search does
	onTrial    bool // the default strategy is asking
	isSetAside bool // and has been told to leave the form, which has not been asked since
	isInFull   bool // it is past its trial, and is asked for as long as the strategy likes

	empties map[string]probe.Answer // of its trial, by query, so that they are not asked again when the form is asked in full

	// best is the first page that stands for the most records, and bestQuery what brought it.
	best      pageSummary
	bestQuery formmodel.Query
}

// formTrial is the [trial.Judge] of one session.
type formTrial struct {
	*triage
	original string // the ID of the form that this one is a copy of
	spent    int    // the requests that it took to compare them
}

// Begin has the default strategy leave a copy of a form that has been asked.
func (t *formTrial) Begin(ctx context.Context, isFirst bool) (err error) {
	isNew := !t.restored && !t.visit.refreshing && !t.isInFull
	if isFirst && isNew {
		t.original, t.spent, err = t.copiedForm(ctx)
	}
	if t.original != "" {
		return trial.ErrCopy
	}
	t.onTrial = !t.isInFull
	return err
}

// End leaves the form to a strategy that wraps the default one.
func (t *formTrial) End() { t.onTrial = false }

// noted adds to a session's report why the form was left, if it was.
func (t *formTrial) noted(report probe.Report) probe.Report {
	switch {
	case t.original != "":
		report.Queries, report.Requests = report.Queries+1, report.Requests+t.spent
		report.Notes = append(report.Notes, "it answers as form "+t.original+" does")
	case t.isSetAside && report.Stop == probe.Exhausted:
		t.form.State = cmp.Or(t.form.State, store.SetAside)
		report.Notes = append(report.Notes,
			"it was left after a few queries that found no hidden record: to have it tried for longer, give its page a job of its own, and set Job.Scope to ScopePrefix")
	default:
		t.form.State = ""
	}
	t.isSetAside = false
	return report
}

// hasFailed reports whether a form has had its trial, and has shown no sign of being a search.
func (t *triage) hasFailed() bool {
	return t.requests >= trialRequests && t.best.ids == nil && !t.complained
}

// watched has the triage see a target's answers, and sets a form aside that has had none with records.
func (t *triage) watched(ask askFunc) askFunc {
	return func(ctx context.Context, q probe.Question) (_ probe.Answer, err error) {
		defer func() { t.isSetAside = errors.Is(err, trial.ErrSetAside) }()
		if t.onTrial && t.hasFailed() && !t.visit.refreshing {
			return probe.Answer{}, trial.ErrSetAside
		}
		key := url.Values(q.Query).Encode()
		if a, ok := t.empties[key]; ok && t.isInFull && q.Page == 1 {
			delete(t.empties, key)
			return a, nil
		}
		a, err := ask(ctx, q)
		if err != nil {
			return a, err
		}
		if q.Page == 1 && a.Verdict == response.Empty && t.requests < trialRequests {
			t.empties[key] = a
		}
		if err := t.storing.checkForOwnWord(ctx, q, &a, t.bestQuery); err != nil {
			return a, err
		}
		t.note(q, a)
		return a, nil
	}
}

// note takes in what an answer shows of its form.
func (t *triage) note(q probe.Question, a probe.Answer) {
	t.requests += a.Requests
	isRefusal := a.Verdict == response.Error && !a.Forbidden
	t.complained = t.complained || isRefusal || a.Total > 0
	if !a.Approximate {
		t.form.Stated = max(t.form.Stated, a.Total)
	}
	standsForMore := max(a.Total, len(a.Records)) > max(t.best.total, len(t.best.ids))
	if q.Page == 1 && standsForMore && len(a.Records) > 0 {
		t.best, t.bestQuery = summaryOf(a), q.Query
	}
}
