package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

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
	if judgement.Verdict == response.Error && strings.Contains(judgement.Reason, dom.ErrTooLarge.Error()) {
		h.problem(ctx, h.safeURL(resp.URL), errors.New(judgement.Reason))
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
