package crawl

import (
	"context"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// addDetails reads each record's own page into it, and commits them one by one, so that a crawl
// that is cut short repeats none of those requests. When the budget ends, the rest wait for the
// next run if there can be one, and are otherwise delivered as the answer listed them.
func (h *harvest) addDetails(ctx context.Context, q probe.Question, answerURL string, records []response.Record) error {
	spent := false
	for _, record := range records {
		if !spent {
			var err error
			record, err = h.detailed(ctx, record, answerURL)
			if spent = errors.Is(err, store.ErrBudget) && h.durable == nil; err != nil && !spent {
				return err
			}
		}
		h.step.Results = append(h.step.Results, h.result(record, q.Query))
		if err := h.commit(ctx); err != nil {
			return err
		}
	}
	return nil
}

// detailed returns the record as it is if its page may not be read, or fails.
func (h *harvest) detailed(ctx context.Context, record response.Record, answerURL string) (response.Record, error) {
	page := weburl.WithoutFragment(record.URL)
	if page == "" || page == answerURL || frontier.Acts(frontier.Link{URL: page, Anchor: record.Title}) {
		return record, nil
	}
	resp, err := h.fetch(ctx, get(page), answerURL, refuseActs)
	if end := endsVisit(ctx, err); end != nil || refused(err) {
		return record, end
	}
	if err == nil && !successful(resp.Status) {
		err = statusError(resp.Status)
	}
	if err != nil {
		h.problem(ctx, page, err)
		return record, nil
	}
	if !mayBeHTML(resp) {
		return record, nil
	}
	metas := scan.Read(resp.URL, resp.Header.Get("Content-Type"), resp.Body).Metas
	if robots.PageDirectives(resp.Header, metas, h.UserAgent).NoIndex {
		h.problem(ctx, page, errors.New("it says noindex, so its details were left out"))
		return record, nil
	}
	full, err := h.ReadDetails(ctx, record, h.exchange(probe.Question{Request: get(page)}, resp))
	if errors.Is(err, dom.ErrTooLarge) || errors.Is(err, dom.ErrNotHTML) {
		h.problem(ctx, page, err)
		return record, nil
	}
	if err != nil {
		return record, fmt.Errorf("read the details at %s: %w", weburl.Redact(page), err)
	}
	return full, nil
}
