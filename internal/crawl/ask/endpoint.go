package ask

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// endpoint asks without the browser, by the plain requests that a form's scripts were seen to make.
// It believes one only if its answer, judged alone, has the very records that the page then showed.
type endpoint struct {
	reader     *reader
	beforeSend func()

	templates map[string]template   // by the fields that a query sets
	empties   map[string]emptyReply // likewise; nil once a query has had records
	links     linker                // the latest that fitted
	paging    *paging.Learned       // nil until a second page has been seen
	first     firstPage
	unpaged   unpagedAnswer

	longestSingle int // the most records of a first page that had no second
	cutThere      int // how often a page of that size had none, though it did not say that it was all
}

// firstPage is the one that the tab showed last.
type firstPage struct {
	call *browse.Call       // nil if it is not known what brought it
	next *formmodel.Request // as the judge reads it
	size int
}

// unpagedAnswer is the latest first page that was had from the endpoint, with no known way to a second.
type unpagedAnswer struct {
	query string
	ids   []string
}

func newEndpoint(r *reader, beforeSend func()) *endpoint {
	return &endpoint{reader: r, beforeSend: beforeSend, templates: map[string]template{}, empties: map[string]emptyReply{}}
}

// forget drops the requests that were learned, whose keys may have lapsed.
func (e *endpoint) forget() {
	clear(e.templates)
	clear(e.empties)
}

// learn looks for the request behind a page that the tab has shown.
func (e *endpoint) learn(ctx context.Context, q question, answer probe.Answer) {
	switch {
	case q.Page == 1 && len(answer.Records) > 0:
		call, judgement := e.source(ctx, q.Question, answer.Records)
		e.first, e.empties = firstPage{call, judgement.Next, listedIn(answer)}, nil
		if t, ok := newTemplate(call, q.choices); ok {
			t.links = e.links
			e.templates[fieldSet(q.choices)] = t
		}
		if answer.Next == nil {
			e.noteSingle(holdsAll(answer, e.first.size))
		}
	case q.Page == 1 && answer.Verdict == response.Empty:
		e.learnEmpty(ctx, q, answer)
	case q.Page != 2, answer.Verdict == response.Error:
	case len(answer.Records) == 0:
		e.noteSingle(false)
	case e.first.call != nil:
		if second, _ := e.source(ctx, q.Question, answer.Records); second != nil {
			first := paging.Page{URL: e.first.call.URL, Body: e.first.call.Response.Body}
			e.paging = cmp.Or(paging.Learn(first, second.URL, e.first.next, e.first.size), e.paging)
		}
	}
}

// noteSingle notes that the first page in the tab has no second. stated says that it told so.
func (e *endpoint) noteSingle(stated bool) {
	if e.first.size > e.longestSingle {
		e.longestSingle, e.cutThere = e.first.size, 0
	}
	if e.first.size == e.longestSingle && !stated {
		e.cutThere++
	}
}

// isSingle reports whether a first page of so many records can be taken to have no second. One as
// long as any so far may be full, unless it has become plain that the site shows no more.
func (e *endpoint) isSingle(records int) bool {
	const cutsToBelieve = 3
	if records == 0 || records < e.longestSingle {
		return true
	}
	return records == e.longestSingle && e.cutThere >= cutsToBelieve
}

// source is the call whose answer has these records and no others, if there is one.
func (e *endpoint) source(ctx context.Context, q probe.Question, records []response.Record) (*browse.Call, response.Judgement) {
	for _, call := range e.reader.Tab.Calls {
		if call.Err != nil || call.Method != http.MethodGet || !client.Successful(call.Response.Status) {
			continue
		}
		guesses := []linker{nil}
		if e.links != nil {
			guesses = append(guesses, e.links)
		}
		for i := 0; i < len(guesses); i++ {
			judgement := e.judgeAlone(ctx, q, call, guesses[i])
			if slices.Equal(sortedIDs(judgement.Records), sortedIDs(records)) {
				e.links = guesses[i]
				return &call, judgement
			}
			if i == 0 && len(judgement.Records) == len(records) && len(records) >= minToLink {
				for _, address := range api.GuessAddresses(records[0].URL, judgement.Records[0].Fields) {
					guesses = append(guesses, linker(address))
				}
			}
		}
	}
	return nil, response.Judgement{}
}

// judgeAlone judges a call's answer as if no browser had been there. It has no verdict if that fails.
func (e *endpoint) judgeAlone(ctx context.Context, q probe.Question, call browse.Call, links linker) response.Judgement {
	resp, _ := links.apply(call.Response)
	exchange := e.reader.exchange(q, resp)
	exchange.Request, exchange.Memory = call.Request.Request, nil
	judgement, err := e.reader.Judge(ctx, exchange)
	if err != nil {
		return response.Judgement{}
	}
	return judgement
}

func sortedIDs(records []response.Record) []string {
	ids := make([]string, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	slices.Sort(ids)
	return ids
}

func (e *endpoint) ask(ctx context.Context, q question) (_ probe.Answer, ok bool, err error) {
	t, ok := e.templates[fieldSet(q.choices)]
	if !ok {
		return e.askIfEmpty(ctx, q)
	}
	first, fits := t.address(q.choices)
	pager := e.paging
	if pager != nil && pager.HasOwnPath() && len(t.segments) > 0 {
		pager = nil // that path holds another query's values
	}
	switch {
	case !fits:
		return probe.Answer{}, false, nil
	case q.Page == 1:
		q.Request = client.Get(first)
	case pager == nil, q.Request.URL == "" && !pager.Counts():
		return probe.Answer{}, false, nil
	case q.Request.URL == "":
		q.Request = client.Get(pager.Address(first, q.Page))
	}
	resp, err := e.send(ctx, t, q.Request)
	if err != nil {
		answer, err := e.reader.failure(ctx, q.Request.URL, err)
		return answer, true, err
	}
	resp, sure := t.links.apply(resp)
	if !sure {
		return probe.Answer{}, false, nil
	}
	answer, err := e.reader.read(ctx, q.Question, resp)
	answer.Larger = nil
	switch {
	case answer.Verdict == response.Error, resp.Status == http.StatusUnauthorized, resp.Status == http.StatusForbidden:
		return answer, false, err // the page may know how to renew a key
	case pager != nil && holdsAll(answer, (q.Page-1)*pager.Size+answer.Rows):
		answer.Next = nil
	case pager != nil:
		answer.Next = pager.Next(paging.Page{URL: answer.URL, Body: resp.Body}, q.Page, answer.Rows, answer.Total > 0, answer.Next)
	case e.isSingle(listedIn(answer)) || holdsAll(answer, answer.Rows):
		answer.Next = nil
	default: // only the browser can tell, if the strategy wants to know
		answer.Next, e.unpaged = Unaddressed(), unpagedAnswer{queryText(q.Query), sortedIDs(answer.Records)}
	}
	return answer, true, err
}

// send makes a request with the headers that the page gave a template's.
func (e *endpoint) send(ctx context.Context, t template, req formmodel.Request) (*fetch.Response, error) {
	e.beforeSend()
	request := client.Request{Request: req, Referer: e.reader.form.Model.Page}
	if weburl.Split(req.URL).Origin() == weburl.Split(t.url).Origin() {
		request.Header = e.reader.Tab.OwnHeaders(t.url, t.header)
	}
	return e.reader.Client.Do(ctx, request)
}
