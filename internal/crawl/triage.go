package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/ask"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/trial"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Most sites have forms that are not worth a strategy's full attention: copies of one search, forms
// that find nothing, and forms whose answer is only the page's own table. This file spots them early.

// trialRequests is what a form may cost before its first record, while the site may have a better one.
const trialRequests = 8

// triage is what a form's first answers have shown.
type triage struct {
	requests    int
	complained  bool // the site refused a query or counted its matches, as a working search does
	onTrial     bool // the default strategy is asking
	isSetAside  bool // and has been told to leave the form, which has not been asked since
	sentOddWord bool
	onlyReads   bool // it has shown that it does not keep the words that are posted to it
	lastChance  bool // the form is asked for as long as the strategy likes

	empties map[string]probe.Answer // of its trial, by query, so that a last chance does not ask them again

	ownTableChecked bool
	ownTable        []string // the IDs of rows that the page shows whatever is asked

	// best is the first page that stands for the most records, and bestQuery what brought it.
	best      pageSummary
	bestQuery formmodel.Query
}

// pageSummary is enough of an answer's first page to know it again.
type pageSummary struct {
	ids   []string
	total int
	more  bool
}

func summaryOf(a probe.Answer) pageSummary {
	s := pageSummary{total: a.Total, more: a.Next != nil}
	for _, record := range a.Records {
		s.ids = append(s.ids, record.ID)
	}
	return s
}

func (s pageSummary) equals(t pageSummary) bool {
	return slices.Equal(s.ids, t.ids) && s.total == t.total && s.more == t.more
}

// formTrial is the [trial.Judge] of one session.
type formTrial struct {
	*harvest
	original string // the ID of the form that this one is a copy of
	requests int    // that it took to compare them
}

// Begin has the default strategy leave a copy of a form that has been asked.
func (t *formTrial) Begin(ctx context.Context, isFirst bool) (err error) {
	isNew := !t.restored && !t.visit.refreshing && !t.triage.lastChance
	if isFirst && isNew {
		t.original, t.requests, err = t.copiedForm(ctx)
	}
	if t.original != "" {
		return trial.ErrCopy
	}
	t.triage.onTrial = !t.triage.lastChance
	return err
}

// End leaves the form to a strategy that wraps the default one.
func (t *formTrial) End() { t.triage.onTrial = false }

// noted adds to a session's report why the form was left, if it was.
func (t *formTrial) noted(report probe.Report) probe.Report {
	switch {
	case t.original != "":
		report.Queries, report.Requests = report.Queries+1, report.Requests+t.requests
		report.Notes = append(report.Notes, "it answers as form "+t.original+" does")
	case t.triage.isSetAside && report.Stop == probe.Exhausted:
		t.form.State = cmp.Or(t.form.State, store.SetAside)
		report.Notes = append(report.Notes,
			"it was left after a few queries that found no hidden record: to have it tried for longer, give its page a job of its own, and set Job.Scope to ScopePrefix")
	default:
		t.form.State = ""
	}
	t.triage.isSetAside = false
	return report
}

// hasFailed reports whether a form has had its trial, and has shown no sign of being a search.
func (t *triage) hasFailed() bool {
	return t.requests >= trialRequests && t.best.ids == nil && !t.complained
}

// watched has the triage see a target's answers, and sets a form aside that has had none with records.
func (h *harvest) watched(ask askFunc) askFunc {
	t := &h.triage
	return func(ctx context.Context, q probe.Question) (_ probe.Answer, err error) {
		defer func() { t.isSetAside = errors.Is(err, trial.ErrSetAside) }()
		if t.onTrial && t.hasFailed() && !h.visit.refreshing {
			return probe.Answer{}, trial.ErrSetAside
		}
		key := url.Values(q.Query).Encode()
		if a, ok := t.empties[key]; ok && t.lastChance && q.Page == 1 {
			delete(t.empties, key)
			return a, nil
		}
		a, err := ask(ctx, q)
		if err == nil && q.Page == 1 && a.Verdict == response.Empty && t.requests < trialRequests {
			if t.empties == nil {
				t.empties = map[string]probe.Answer{}
			}
			t.empties[key] = a
		}
		if err == nil {
			err = h.checkForOwnWord(ctx, q, &a)
		}
		if err != nil {
			return a, err
		}
		t.requests += a.Requests
		t.complained = t.complained || a.Verdict == response.Error && !a.Forbidden || a.Total > 0
		if !a.Approximate {
			h.form.Stated = max(h.form.Stated, a.Total)
		}
		if q.Page == 1 && max(a.Total, len(a.Records)) > max(t.best.total, len(t.best.ids)) && len(a.Records) > 0 {
			t.best, t.bestQuery = summaryOf(a), q.Query
		}
		return a, err
	}
}

var errStores = errors.New("its answers list a word that an earlier query made up, so it seems to store what it is sent")

// checkForOwnWord returns errStores if an answer has a record with the made-up word of another query.
// In the answer to that query itself, the word may only be an echo. The strategy may have nothing more
// to ask, so an earlier query is then sent again to tell.
func (h *harvest) checkForOwnWord(ctx context.Context, q probe.Question, a *probe.Answer) error {
	t := &h.triage
	asksOddWord := strings.Contains(url.Values(q.Query).Encode(), ask.OddWord)
	isFirst := !t.sentOddWord
	t.sentOddWord = t.sentOddWord || asksOddWord
	switch {
	case !t.sentOddWord || !listsOddWord(*a):
		return nil
	case !asksOddWord:
		return errStores
	}
	request, impossible := h.form.Model.Request(t.bestQuery)
	if canAsk := impossible == nil; !isFirst || !canAsk {
		return nil
	}
	again, err := h.tracedAsk(ctx, probe.Question{Query: t.bestQuery, Page: 1, Request: request})
	a.Requests += again.Requests
	if err == nil && listsOddWord(again) {
		return errStores
	}
	return err
}

func listsOddWord(a probe.Answer) bool {
	return slices.ContainsFunc(a.Records, func(r response.Record) bool { return strings.Contains(r.Text, ask.OddWord) })
}

// retrySetAside gives the forms that were set aside their full chance, if the site has given no record
// or they may be its main search.
func (v *visit) retrySetAside(ctx context.Context) error {
	for len(v.setAside) > 0 {
		h := v.setAside[0]
		v.setAside = v.setAside[1:]
		if v.records == 0 || v.best != nil && store.MayBeMainSearch(h.form, *v.best) {
			h.triage.lastChance, h.form.Report.Stop, h.restored = true, "", h.restored || v.durable != nil
			if err := h.run(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteYield keeps the site's form that has given most records of its own.
func (v *visit) noteYield(form store.Form) {
	v.records += form.Report.Records
	if store.GaveOwnRecords(form) && (v.best == nil || form.Report.Records > v.best.Report.Records) {
		v.best = &form
	}
}

// copiedForm asks a form one query that another of the site has answered, and returns that other's
// ID if the answer is the same.
func (h *harvest) copiedForm(ctx context.Context) (id string, requests int, err error) {
	const maxCompared = 2
	compared := 0
	for _, other := range h.visit.asked {
		best, report := other.triage.best, other.form.Report
		q, ok := sameQuery(other.form.Model, h.form.Model, other.triage.bestQuery, report.Completeness == probe.Proven)
		request, impossible := h.form.Model.Request(q)
		if !ok || impossible != nil || best.total == 0 && (best.more || len(best.ids) < report.Records) || compared == maxCompared {
			continue
		}
		compared++
		answer, err := h.tracedAsk(ctx, probe.Question{Query: q, Page: 1, Request: request})
		requests += answer.Requests
		if err != nil {
			return "", requests, err
		}
		if summaryOf(answer).equals(best) {
			return other.form.ID, requests, nil
		}
	}
	return "", requests, nil
}

// sameQuery writes a query of one form for another. One with more fields may reach more, unless
// there is known to be no more.
func sameQuery(from, to *formmodel.Form, q formmodel.Query, isAll bool) (_ formmodel.Query, ok bool) {
	ours, theirs := visibleFields(to), visibleFields(from)
	switch {
	case len(ours) == 1 && len(theirs) == 1 && len(q) == 1 && len(ours[0].Options) == 0:
		return formmodel.Query{ours[0].Name: q[theirs[0].Name]}, true
	case len(ours) == 1 && len(ours[0].Options) == 0:
		return q, true
	}
	// A choice that the other lacks, or has otherwise, may lead to other records.
	return q, !slices.ContainsFunc(ours, func(f *formmodel.Field) bool {
		twin := from.Field(f.Name)
		return (twin == nil || !slices.Equal(twin.Options, f.Options) || !slices.Equal(twin.Default, f.Default)) &&
			(!isAll || slices.ContainsFunc(f.Default, func(v string) bool { return v != "" }))
	})
}

// withoutOwnTable empties an answer that has only the rows which the form's page shows anyway, and
// shows for a word that no record has. A menu whose page already shows all that it lists hides nothing,
// and is set aside.
func (h *harvest) withoutOwnTable(ctx context.Context, q probe.Question, a probe.Answer) (probe.Answer, error) {
	t, model := &h.triage, h.form.Model
	isPlainForm := !h.asker.InBrowser() && h.caller == nil && !h.form.IsList
	isLonePage := q.Page <= 1 && a.Next == nil && a.Total == 0
	if !isPlainForm || !isLonePage || len(a.Records) == 0 {
		return a, nil
	}
	if len(q.Query) == 0 && isJumpMenu(model) && t.onTrial {
		page, err := h.tracedAsk(ctx, probe.Question{Page: 1, Request: client.Get(model.Page)})
		a.Requests += page.Requests
		if err == nil && summaryOf(page).equals(summaryOf(a)) {
			h.form.State, err = store.JumpMenu, trial.ErrSetAside
		}
		return a, err
	}
	odd := oddQuery(model)
	if !t.ownTableChecked && odd != nil && weburl.Split(a.URL).Path == weburl.Split(model.Page).Path {
		t.ownTableChecked, t.ownTable = true, summaryOf(a).ids
		request, _ := model.Request(odd) // it is made of what the form takes
		for _, control := range []probe.Question{{Query: odd, Page: 1, Request: request}, {Page: 1, Request: client.Get(model.Page)}} {
			other, err := h.tracedAsk(ctx, control)
			a.Requests += other.Requests
			if err != nil {
				return a, err
			}
			if other.Verdict == response.Results && !slices.Equal(summaryOf(other).ids, t.ownTable) || other.Verdict == response.Empty {
				t.ownTable = nil
				break
			}
		}
	}
	if slices.Equal(summaryOf(a).ids, t.ownTable) {
		a.Judgement = response.Judgement{Verdict: response.Empty, Cause: response.Unrecognised, Reason: "it lists only what its page shows whatever is asked"}
	}
	return a, nil
}

// isJumpMenu reports whether a form is one menu, preset to "all", whose button does not say that it searches.
func isJumpMenu(form *formmodel.Form) bool {
	fields := visibleFields(form)
	button, _ := form.SearchButton()
	return len(fields) == 1 && !scan.MentionsSearch(button.Label) && slices.ContainsFunc(fields[0].Options, func(o formmodel.Option) bool {
		return o.Any && slices.Equal(fields[0].Default, []string{o.Value})
	})
}

func visibleFields(form *formmodel.Form) []*formmodel.Field {
	return slices.DeleteFunc(slices.Clone(form.Fields), func(f *formmodel.Field) bool { return f.Type == "hidden" })
}

// oddQuery is one whose answer should differ from most others: a made-up word, or else the last of a choice.
func oddQuery(form *formmodel.Form) (q formmodel.Query) {
	for _, f := range form.Fields {
		if f.Role == formmodel.RoleKeyword {
			return formmodel.Query{f.Name: {ask.OddWord}}
		}
		if f.Role == formmodel.RoleFilter && len(f.Options) > 2 {
			q = formmodel.Query{f.Name: {f.Options[len(f.Options)-1].Value}}
		}
	}
	return q
}
