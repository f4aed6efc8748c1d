package crawl

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Keep puts an answer's new records in the step.
func (h *harvest) Keep(ctx context.Context, q probe.Question, answer probe.Answer) (probe.Answer, error) {
	v := h.visit
	fresh, err := v.freshRecords(ctx, answer.Records)
	if err != nil {
		return answer, err
	}
	fresh = slices.DeleteFunc(fresh, func(r response.Record) bool {
		return slices.ContainsFunc(h.output.held, func(held store.Result) bool { return held.ID == r.ID })
	})
	if answer.Fresh = len(fresh); v.refreshing {
		v.changes.NotePage(h.form.ID, answer.Records)
	}
	v.client.Log.DebugContext(ctx, "answer", "form", h.form.ID, "query", q.Query, "page", q.Page,
		"verdict", answer.Verdict, "records", len(answer.Records), "fresh", answer.Fresh, "total", answer.Total)
	if trace := v.run.parts.Trace.Answer; trace != nil {
		trace(ctx, h.form.ID, q, answer)
	}
	if err := h.teach(ctx, q, answer, fresh); err != nil {
		return answer, err
	}
	v.step.Forms = append(v.step.Forms, h.form)
	if h.files != nil {
		defer h.files.ForgetPages()
	}
	if v.run.plan.Details || h.files != nil {
		if fresh, err = h.withoutUnchanged(ctx, fresh); err != nil {
			return answer, err
		}
		return answer, h.addDetails(ctx, q, answer, fresh)
	}
	source := h.source(q, answer)
	results := make([]store.Result, len(fresh))
	for i, record := range fresh {
		results[i] = h.result(record, q.Query, source)
	}
	h.deliver(results...)
	return answer, nil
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

// source names the page of an answer that has just come.
func (h *harvest) source(q probe.Question, answer probe.Answer) store.Source {
	c := h.visit.client
	return store.Source{URL: c.SafeURL(answer.URL, h.form.Model), Page: q.Page, FetchedAt: c.Fetched().UTC().Truncate(time.Second)}
}

// result shares no map with the crawl, so the handler may keep it or change it.
func (h *harvest) result(record response.Record, query formmodel.Query, source store.Source) store.Result {
	result := store.Result{Record: record, Site: h.form.Site, Form: h.form.ID, Query: formmodel.Query{}, Source: source}
	result.Fields = make(map[string]string, len(record.Fields))
	maps.Copy(result.Fields, record.Fields)
	result.Links, result.Implied = slices.Clone(record.Links), nil
	if form := h.form.Model; form.Method == http.MethodPost && record.URL == form.Action && record.URL == source.URL {
		result.URL = "" // the site showed its only match in answer to a POST, which no address repeats
	}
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
	return h.visit.run.values.Learn(ctx, lesson)
}
