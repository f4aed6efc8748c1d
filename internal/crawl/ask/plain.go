package ask

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/hypermedia"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// postTries is how often in all a search is sent by POST to a site that says to come back.
const postTries = 3

// plain sends the request that the form, or the page before, spells out.
type plain struct {
	reader *reader
	page   *fetch.Response // of the latest answer, until it is taken
	// listsPlainly says that an answer had its records outside any frame.
	listsPlainly bool
	// missed tells a person of choices from the form's lists that could not be made.
	missed string

	waiting     waiting
	ledToItself map[string]int // by key, how often a second form has only brought itself again
}

func (p *plain) ask(ctx context.Context, q question) (answer probe.Answer, ok bool, err error) {
	referer := p.reader.form.Model.Page
	if q.Page > 1 && p.reader.lastPage != "" {
		referer = p.reader.lastPage
	}
	if answer, err = p.get(ctx, q.Question, referer); err == nil && q.Page == 1 && !p.reader.form.IsList {
		answer, err = p.goOn(ctx, q.Question, answer)
	}
	private.Of(&answer).Withheld = cmp.Or(private.Of(&answer).Withheld, p.missed, p.waiting.withheld())
	return answer, true, err
}

// get sends a question's request, and reads the page that comes of it.
func (p *plain) get(ctx context.Context, q probe.Question, referer string) (_ probe.Answer, err error) {
	r := p.reader
	if p.page, err = p.waiting.await(ctx, r, q, client.Request{Request: q.Request, Purpose: client.Search, Referer: referer}); err != nil {
		return r.failure(ctx, q.Request.URL, err)
	}
	answer, err := r.read(ctx, q, p.page)
	if err != nil {
		return answer, err
	}
	return p.lookInFrame(ctx, q, p.page, answer)
}

// send repeats a POST that the site says to come back with. The client does so only for a GET.
func (r *reader) send(ctx context.Context, request client.Request) (*fetch.Response, error) {
	resp, err := r.Client.Follow(ctx, request)
	if request.Method != http.MethodPost {
		return resp, err
	}
	for try := 1; try < postTries && err == nil && saysComeBack(resp); try++ {
		resp, err = r.Client.Follow(ctx, request)
	}
	return resp, err
}

// lookInFrame returns the answer in a page's frame, if the page itself tells nothing, or outer.
func (p *plain) lookInFrame(ctx context.Context, q probe.Question, resp *fetch.Response, outer probe.Answer) (probe.Answer, error) {
	r := p.reader
	if speaksForItself(outer) || !client.Successful(resp.Status) || !mentionsFrame(resp.Body) {
		return outer, nil
	}
	doc, err := dom.Parse(resp.URL, resp.Header.Get("Content-Type"), resp.Body)
	if err != nil {
		return outer, nil //nolint:nilerr // the judge has said so
	}
	frame, sure := paging.Frame(outline.New(doc), paging.Answer{Form: r.form.Model, Query: q.Query, Request: q.Request})
	// A page that tells nothing is worth any frame. One that was understood is left only for a frame that surely
	// holds an answer, and only if this form's answers have never stood outside one.
	isWorthFetching := unrecognised(outer.Judgement) || sure && !p.listsPlainly
	if frame == nil || !isWorthFetching {
		p.listsPlainly = p.listsPlainly || len(outer.Records) > 0
		return outer, nil
	}
	framed, err := r.Client.Follow(ctx, client.Request{Request: *frame, Purpose: client.Search, Referer: resp.URL})
	if err != nil && unrecognised(outer.Judgement) {
		return r.failure(ctx, frame.URL, err)
	} else if err != nil {
		return outer, client.EndsVisit(ctx, err)
	}
	q.Request = *frame
	inner, err := r.read(ctx, q, framed)
	if err == nil && !isBetterAnswer(inner, outer) {
		p.listsPlainly, r.lastPage = len(outer.Records) > 0, resp.URL
		return outer, nil
	}
	p.page = framed
	return inner, err
}

// isBetterAnswer reports whether a frame's page is the answer, rather than the page around it. Where that has
// records too, the frame must have more of them or a total, since it may be an advertisement or a list of news.
func isBetterAnswer(inner, outer probe.Answer) bool {
	if unrecognised(inner.Judgement) {
		return false
	}
	return len(outer.Records) == 0 || len(inner.Records) > len(outer.Records) || inner.Total != 0
}

// speaksForItself reports whether a page has answered the query, so that a frame on it is something else.
func speaksForItself(a probe.Answer) bool {
	refuses := a.Verdict == response.Blocked || a.TooMany || a.Stale
	saysNoMatch := a.Verdict == response.Empty && !unrecognised(a.Judgement)
	countsItsRecords := a.Total > 0 && len(a.Records) > 0
	isResultList := countsItsRecords || a.Next != nil
	return refuses || saysNoMatch || isResultList
}

// mentionsFrame spares most pages a second parse.
func mentionsFrame(body []byte) bool {
	return hypermedia.Mentioned(body) || slices.ContainsFunc([]string{"<iframe", "<frame", "<IFRAME", "<FRAME"}, func(tag string) bool { return bytes.Contains(body, []byte(tag)) })
}

// takePage returns the page of the latest answer, once, or nil if there was none.
func (p *plain) takePage() *fetch.Response {
	page := p.page
	p.page = nil
	return page
}

// saysComeBack reports whether the site did not act on a request, and said when to repeat it.
func saysComeBack(resp *fetch.Response) bool {
	busy := resp.Status == http.StatusTooManyRequests || resp.Status == http.StatusServiceUnavailable
	return busy && resp.Header.Get("Retry-After") != ""
}
