package ask

import (
	"context"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// postTries is how often in all a search is sent by POST to a site that says to come back.
const postTries = 3

// plain sends the request that the form, or the page before, spells out.
type plain struct {
	reader *reader
	page   *fetch.Response // of the latest answer, until it is taken
}

func (p *plain) ask(ctx context.Context, q question) (answer probe.Answer, ok bool, err error) {
	r := p.reader
	request := client.Request{Request: q.Request, Purpose: client.Search, Referer: r.form.Model.Page}
	if q.Page > 1 && r.lastPage != "" {
		request.Referer = r.lastPage
	}
	resp, err := r.Client.Do(ctx, request)
	for try := 1; err == nil && try < postTries && request.Method == http.MethodPost && saysComeBack(resp); try++ {
		resp, err = r.Client.Do(ctx, request)
	}
	if err != nil {
		answer, err = r.failure(ctx, request.URL, err)
		return answer, true, err
	}
	p.page = resp
	answer, err = r.read(ctx, q.Question, resp)
	return answer, true, err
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
