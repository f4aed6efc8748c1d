package crawl

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// harvest is the work on one form: the [probe.Site] that its strategy asks.
type harvest struct {
	*visit
	form           store.Form
	restored       bool // the form came from the store, and may have a journal
	sentAny        bool // a query has been sent since
	memory         response.Memory
	depth          int // of its page
	recordsSampled int
	answersRead    int       // for their links
	lastPage       string    // the answer that a next page is asked from
	doubts         doubts    // that it works without scripts
	scripted       *scripted // nil unless it is asked in the browser
}

func (h *harvest) run(ctx context.Context) error {
	if h.finished() {
		h.noteBlock()
		return nil
	}
	report, err := h.attempt(ctx)
	if errors.Is(err, store.ErrBudget) {
		report.Stop = probe.Budget
	}
	h.form.Report = report
	h.noteBlock()
	h.records += report.Records
	h.memory, h.scripted = response.Memory{}, nil
	h.log.InfoContext(ctx, "form done", "form", h.form.ID, "queries", report.Queries, "records", report.Records, "stop", report.Stop)
	h.step.Forms = append(h.step.Forms, h.form)
	if commitErr := h.commit(ctx); err == nil || commitErr != nil && errors.Is(err, store.ErrBudget) {
		return commitErr
	}
	return err
}

func (h *harvest) noteBlock() {
	if h.form.Report.Stop == probe.Blocked {
		h.blocked.Store(weburl.Split(h.form.Model.Action).Origin(), true)
	}
}

// attempt asks the form, after fetching it afresh if it came from the store.
func (h *harvest) attempt(ctx context.Context) (probe.Report, error) {
	if strings.HasPrefix(h.form.ID, scriptedMark) {
		if ready, err := h.takeToBrowser(ctx); err != nil {
			return h.form.Report, err
		} else if !ready {
			return h.unreachable(), nil
		}
	} else if h.restored {
		stored := h.form.Model
		if model, err := h.Reload(ctx); err != nil {
			return h.form.Report, err
		} else if model == stored {
			return h.unreachable(), nil
		}
	}
	if h.refreshing {
		return h.refresh(ctx)
	}
	return h.ask(ctx, h.Strategy)
}

func (h *harvest) unreachable() probe.Report {
	report := h.form.Report
	report.Stop, report.Notes = probe.Failing, append(report.Notes, "the form could not be fetched again")
	return report
}

// ask runs one session of a strategy.
func (h *harvest) ask(ctx context.Context, strategy probe.Strategy) (_ probe.Report, err error) {
	target := probe.Target{Form: h.form.Model, Site: h, Text: string(h.text), MaxRequests: h.FormRequests, Coverage: h.Coverage}
	if h.durable != nil {
		j := newJournal(h)
		if target.Text, err = j.siteText(ctx); err != nil {
			return h.form.Report, err
		}
		target.Site = j
	}
	return probe.Run(ctx, strategy, target)
}

func (h *harvest) Ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	answer, err := h.receive(ctx, q, h.send)
	if err != nil {
		return answer, err
	}
	return answer, h.commit(ctx)
}

// receive gets an answer by way of send, and puts its new records in the step.
func (h *harvest) receive(ctx context.Context, q probe.Question,
	send func(context.Context, probe.Question) (probe.Answer, error),
) (probe.Answer, error) {
	before := h.requests
	answer, err := send(ctx, q)
	if err != nil {
		return probe.Answer{}, err
	}
	answer.Requests = h.requests - before
	fresh, err := h.freshRecords(ctx, answer.Records)
	if err != nil {
		return probe.Answer{}, err
	}
	answer.Fresh = len(fresh)
	h.log.DebugContext(ctx, "answer", "form", h.form.ID, "query", q.Query, "page", q.Page,
		"verdict", answer.Verdict, "records", len(answer.Records), "fresh", answer.Fresh, "total", answer.Total)
	if err := h.teach(ctx, q, answer, fresh); err != nil {
		return probe.Answer{}, err
	}
	h.step.Forms = append(h.step.Forms, h.form)
	if h.Details {
		if err := h.addDetails(ctx, q, answer.URL, fresh); err != nil {
			return probe.Answer{}, err
		}
	} else {
		for _, record := range fresh {
			h.step.Results = append(h.step.Results, h.result(record, q.Query))
		}
	}
	return answer, nil
}

// send fetches and judges one page of an answer.
func (h *harvest) send(ctx context.Context, q probe.Question) (probe.Answer, error) {
	h.sentAny = true
	if h.scripted != nil {
		return h.scripted.send(ctx, q)
	}
	referer := h.form.Model.Page
	if q.Page > 1 && h.lastPage != "" {
		referer = h.lastPage
	}
	resp, err := h.fetch(ctx, q.Request, referer, nil)
	for try := 1; err == nil && try < postTries && q.Request.Method == http.MethodPost && saysComeBack(resp); try++ {
		resp, err = h.fetch(ctx, q.Request, referer, nil)
	}
	if err != nil {
		return h.failure(ctx, q.Request.URL, err)
	}
	answer, err := h.judge(ctx, q, resp)
	if err != nil || q.Page > 1 {
		return answer, err
	}
	return h.reconsider(ctx, q, resp, answer)
}

// postTries is how often in all a search is sent by POST to a site that says to come back.
const postTries = 3

// saysComeBack reports whether the site did not act on a request, and said when to repeat it.
func saysComeBack(resp *fetch.Response) bool {
	busy := resp.Status == http.StatusTooManyRequests || resp.Status == http.StatusServiceUnavailable
	return busy && resp.Header.Get("Retry-After") != ""
}

// failure is the answer for a request to url that brought no page, unless that ends the visit.
func (h *harvest) failure(ctx context.Context, url string, err error) (probe.Answer, error) {
	if end := endsVisit(ctx, err); end != nil {
		return probe.Answer{}, end
	}
	forbidden := refused(err)
	err = errors.New(strings.ReplaceAll(err.Error(), url, h.safeURL(url)))
	if !forbidden {
		h.problem(ctx, h.safeURL(url), err)
	}
	failure := response.Judgement{Verdict: response.Error, Reason: err.Error()}
	return probe.Answer{Judgement: failure, Failed: true, Forbidden: forbidden}, nil
}

func (h *harvest) judge(ctx context.Context, q probe.Question, resp *fetch.Response) (probe.Answer, error) {
	h.lastPage = resp.URL
	judgement, err := h.Judge(ctx, h.exchange(q, resp))
	if err != nil {
		return probe.Answer{}, fmt.Errorf("judge %s: %w", weburl.Redact(resp.URL), err)
	}
	if q.Page > 1 && judgement.Verdict == response.Empty && resp.URL != q.Request.URL && resp.URL == h.form.Model.Page {
		judgement = response.Judgement{Verdict: response.Error, Stale: true, Reason: "the next page led back to the form"}
	}
	if judgement.Verdict == response.Error && resp.Status >= 500 && !judgement.Stale {
		h.problem(ctx, h.safeURL(resp.URL), statusError(resp.Status))
	}
	identify(judgement.Records)
	if judgement.Verdict == response.Results {
		h.followAnswer(resp, judgement.Records)
	}
	failed := resp.Status >= 500 || slices.Contains([]int{http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone}, resp.Status)
	return probe.Answer{Judgement: judgement, URL: resp.URL, Failed: failed}, nil
}

func identify(records []response.Record) {
	for i, record := range records {
		if record.ID == "" {
			records[i].ID = response.Identify(record)
		}
	}
}

func (h *harvest) exchange(q probe.Question, resp *fetch.Response) *response.Exchange {
	return &response.Exchange{
		URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body,
		Request: q.Request, Form: h.form.Model, Query: q.Query, Page: q.Page, Memory: &h.memory,
		Attributes: h.attributes,
	}
}

// freshRecords are those that the job has not had before, each once.
func (h *harvest) freshRecords(ctx context.Context, records []response.Record) ([]response.Record, error) {
	if len(records) == 0 {
		return nil, nil
	}
	ids := make([]string, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	known, err := h.site.Known(ctx, ids)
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

// result shares no map with the crawl, so the handler may keep it or change it.
func (h *harvest) result(record response.Record, query formmodel.Query) store.Result {
	result := store.Result{Record: record, Site: h.form.Site, Form: h.form.ID, Query: formmodel.Query{}}
	result.Fields = make(map[string]string, len(record.Fields))
	maps.Copy(result.Fields, record.Fields)
	for name, values := range query {
		result.Query[name] = slices.Clone(values)
	}
	return result
}

// teach tells the value sources how a query did, once, and what its records hold.
func (h *harvest) teach(ctx context.Context, q probe.Question, answer probe.Answer, fresh []response.Record) error {
	if answer.URL == "" || answer.Stale || answer.Verdict == response.Blocked {
		return nil // that says nothing of the values
	}
	lesson := matcher.Lesson{Form: h.form.Model, Query: formmodel.Query{}, Good: answer.Verdict == response.Results}
	if q.Page == 1 && q.Query != nil {
		lesson.Query = q.Query
	}
	for _, record := range fresh {
		lesson.Records = append(lesson.Records, record.Fields)
	}
	return h.values.Learn(ctx, lesson)
}

// Reload keeps the form that it has if the page has failed, or has lost the form.
func (h *harvest) Reload(ctx context.Context) (*formmodel.Form, error) {
	if h.scripted != nil {
		h.scripted.reload()
		return h.form.Model, nil
	}
	page := h.form.Model.Page
	resp, err := h.fetch(ctx, get(page), "", nil)
	if end := endsVisit(ctx, err); end != nil {
		return nil, end
	}
	if err == nil {
		for _, model := range h.parseForms(ctx, resp) {
			if formID(model) == h.form.ID {
				h.form.Model = model
				return model, nil
			}
		}
		err = errFormGone
	}
	h.problem(ctx, page, err)
	return h.form.Model, nil
}

func (h *harvest) Values(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
	return h.values.Values(ctx, h.form.Model, field)
}

func (h *harvest) Assignments(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
	return h.values.Assignments(ctx, h.form.Model)
}

func (h *harvest) Note(report probe.Report) { h.form.Report = report }
