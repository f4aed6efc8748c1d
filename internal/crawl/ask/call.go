package ask

import (
	"context"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// call asks a search that is a request to an API.
type call struct {
	reader *reader
	caller *calls.Caller
	// A page that is shorter than an earlier one is likely the last.
	longest, latest int
}

// NewCaller returns an asker of a form that stands for a request. The caller must have studied that.
func NewCaller(site Site, form *store.Form, caller *calls.Caller) *Asker {
	a := New(site, form)
	a.ways.list = []way{&call{reader: a.reader, caller: caller}}
	return a
}

func (c *call) ask(ctx context.Context, q question) (answer probe.Answer, ok bool, err error) {
	search := c.caller.Search
	if q.Page == 1 {
		q.Request = search.First(q.Query)
	}
	resp, err := c.caller.DoOnce(ctx, q.Request)
	if err != nil {
		answer, err = c.reader.failure(ctx, q.Request.URL, err)
		return answer, true, err
	}
	if q.Page > 1 && c.isPastTheEnd(resp.Status) {
		return emptyAnswer("there is no further page"), true, nil
	}
	if answer, err = c.reader.read(ctx, q.Question, resp); err != nil {
		return answer, true, err
	}
	if answer.Verdict == response.Results {
		c.latest = answer.Rows
		c.longest = max(c.longest, c.latest)
	}
	page := api.Page{Judgement: answer.Judgement, Body: resp.Body}
	answer.Next = search.Next(q.Request, page)
	answer.Stuck = answer.Next == nil && search.IsStuck(page)
	answer.Larger, private.Of(&answer).Offers = nil, nil // a link means nothing apart from the page's script
	c.link(&answer)
	return answer, true, nil
}

// isPastTheEnd reports whether a later page's status only says that there is no such page. Where the pages are
// asked for by number, some APIs answer 404 or 416 after the last. That is believed only if the page before was short.
func (c *call) isPastTheEnd(status int) bool {
	refusesPage := status == http.StatusNotFound || status == http.StatusRequestedRangeNotSatisfiable
	return refusesPage && c.latest < c.longest && c.caller.Search.IsCounted()
}

// link gives records the addresses that the site's script would. Each then has the ID that it has on the site's pages.
func (c *call) link(answer *probe.Answer) {
	address := api.Address(c.caller.Source().Records.Address)
	for i := range answer.Records {
		if record := &answer.Records[i]; record.URL == "" && !private.Of(answer).IsAdded(record.ID) {
			if record.URL = address.Of(record.Fields); record.URL != "" && len(c.reader.Key) == 0 {
				record.ID = response.Identify(response.Record{URL: record.URL, Title: record.Title})
			}
		}
	}
}
