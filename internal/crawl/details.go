package crawl

import (
	"context"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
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
			if spent = errors.Is(err, store.ErrBudget) && h.journal == nil; err != nil && !spent {
				return err
			}
		}
		h.visit.step.Results = append(h.visit.step.Results, h.result(record, q.Query))
		if err := h.Commit(ctx); err != nil {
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
	c, r, request := h.visit.client, h.visit.run, client.Get(page)
	resp, err := c.Read(ctx, client.Request{Request: request, Referer: answerURL})
	switch {
	case client.Refused(err):
		return record, client.EndsVisit(ctx, err)
	case err != nil:
		return record, c.Survive(ctx, page, err)
	case !client.MayBeHTML(resp):
		return record, nil
	case c.Scan(resp).NoIndex:
		c.Problem(ctx, page, errors.New("it says noindex, so its details were left out"))
		return record, nil
	}
	defer r.terms.Parsing.Enter(ctx, resp.Body)()
	full, err := r.parts.ReadDetails(ctx, record, h.asker.Exchange(request, resp))
	if errors.Is(err, dom.ErrTooLarge) || errors.Is(err, dom.ErrNotHTML) {
		c.Problem(ctx, page, err)
		return record, nil
	}
	if err != nil {
		return record, fmt.Errorf("read the details at %s: %w", weburl.Redact(page), err)
	}
	return full, nil
}
