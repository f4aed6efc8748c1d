package crawl

import (
	"context"
	"slices"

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
	answer.Fresh = len(fresh)
	if v.refreshing {
		v.refresh.changes.NotePage(h.form.ID, answer.Records)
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
	if h.files.fetcher != nil {
		defer h.files.fetcher.ForgetPages()
	}
	if v.run.plan.Details || h.files.fetcher != nil {
		if fresh, err = h.refresh.withoutUnchanged(ctx, fresh); err != nil {
			return answer, err
		}
		if len(fresh) > 0 {
			h.noteUnfinished(q, answer.Records)
		}
		return answer, h.details.addTo(ctx, q, answer, fresh)
	}
	source := h.output.source(q, answer)
	results := make([]store.Result, len(fresh))
	for i, record := range fresh {
		results[i] = h.output.result(record, q.Query, source)
	}
	h.output.deliver(results...)
	return answer, nil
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
