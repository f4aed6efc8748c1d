package crawl

import (
	"context"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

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
