// Package ask gets the pages of a form's answers. There are three ways to do so: a plain request
// (plain.go), the browser (browser.go), and a request that the form's scripts were seen to make
// (endpoint.go). One policy moves a form between them (policy.go).
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/judging"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/handoff"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// ErrFormGone says that a form's page no longer has it.
var ErrFormGone = errors.New("its search form is gone: the site may be down for maintenance")

// Site is what asking needs of the visit.
type Site struct {
	Client     *client.Client
	Tab        *browse.Tab
	Judge      judging.Judge // which gives every record an ID
	Match      func(*formmodel.Form) matcher.Match
	Attributes [][]string        // for [response.Exchange]
	LeftOut    func(note string) // for [handoff.Guide]
	Shared     *handoff.Site     // by the site's forms; may be nil
	Key        []string          // the fields that identify a record, if the recipe names any
	// Results is shown each page that has records.
	Results func(*fetch.Response, []response.Record)
	// Intercept, if not nil, may give what stands for a page that is no answer, whatever the judge made of it.
	Intercept func(context.Context, *fetch.Response, response.Judgement) *probe.Answer
	// Forms returns a page's forms as the job would send them, and IsKnown whether exploring has met one.
	Forms   func(context.Context, *fetch.Response) []*formmodel.Form
	IsKnown func(*formmodel.Form) bool
	// Reload fetches the form afresh, and Pause waits. Their errors are like the client's.
	Reload func(context.Context) error
	Pause  func(context.Context, time.Duration) error
	// AdviseBrowser says that the job has no browser, and that one would get more from this page.
	AdviseBrowser func(ctx context.Context, page string)
}

// way is one means of getting a page of an answer. ok is false if the next way is to be tried.
type way interface {
	ask(context.Context, question) (answer probe.Answer, ok bool, err error)
}

// question is a strategy's question, with all that must be chosen in the form to ask it.
type question struct {
	probe.Question
	choices formmodel.Query
}

// ways are tried in order. The last one always answers.
type ways struct {
	list    []way
	implied implications
}

func (w ways) ask(ctx context.Context, q probe.Question) (answer probe.Answer, err error) {
	choices, possible := w.implied.choices(q.Query)
	if !possible {
		return emptyAnswer("the form does not offer these choices together"), nil
	}
	for _, way := range w.list {
		var ok bool
		if answer, ok, err = way.ask(ctx, question{q, choices}); ok || err != nil {
			break
		}
	}
	return answer, err
}

func emptyAnswer(reason string) probe.Answer {
	return probe.Answer{Judgement: response.Judgement{Verdict: response.Empty, Reason: reason}}
}

// Unaddressed stands for a page that exists, but that no request leads to by itself: its query must
// be paged up to it. It is the request with no URL.
func Unaddressed() *formmodel.Request { return &formmodel.Request{} }

// Asker asks one form. It is not safe for concurrent use.
type Asker struct {
	reader  *reader
	ways    ways
	plain   *plain
	browser *browser // nil until the form has moved there
	signs   scriptSigns
	whole   *formmodel.Form // with the options of its dependent lists; nil unless plain requests have filled any
}

// New returns an asker that begins with plain requests. It replaces the form's model with the one
// that the browser shows, if it comes to that.
func New(site Site, form *store.Form) *Asker {
	r := &reader{Site: site, form: form}
	private.Of(&r.memory).Site = site.Shared
	a := &Asker{reader: r, plain: &plain{reader: r, ledToItself: map[string]int{}}}
	a.ways.list = []way{a.plain}
	return a
}

// Ask gets and judges one page of an answer. An error ends the visit.
func (a *Asker) Ask(ctx context.Context, q probe.Question) (probe.Answer, error) {
	before := a.reader.Client.Requests()
	answer, err := a.ways.ask(ctx, q)
	// A form whose dependent lists plain requests have filled has shown that it needs no scripts.
	mayNeedScripts := q.Page == 1 && a.whole == nil
	if page := a.plain.takePage(); err == nil && page != nil && mayNeedScripts {
		answer, err = a.reconsider(ctx, q, page, answer)
	}
	if a.InBrowser() {
		private.Of(&answer).Offers = nil // a link means nothing apart from the state of its page's scripts
	}
	answer.Requests = a.reader.Client.Requests() - before
	return answer, err
}

// Form is the form as a strategy is to see it.
func (a *Asker) Form() *formmodel.Form { return cmp.Or(a.whole, a.reader.form.Model) }

// Rows is a selector for the records that the answers have listed, or empty.
func (a *Asker) Rows() string { return private.Of(&a.reader.memory).RowSelector }

// InBrowser reports whether the form has moved to the browser.
func (a *Asker) InBrowser() bool { return a.browser != nil }

// UseBrowser moves a form that was found in the browser there, and reports whether it can be asked.
func (a *Asker) UseBrowser(ctx context.Context) (bool, error) {
	page := a.reader.form.Model.Page
	if !a.reader.Tab.Available() {
		return false, fmt.Errorf("the form on %s was found in a browser: to go on, set Config.Browser", a.reader.safeURL(page))
	}
	return a.tryBrowser(ctx, func(*browser) (bool, error) { return true, nil })
}

// ReloadBrowser has the page and its tokens fetched afresh for the next query.
func (a *Asker) ReloadBrowser() {
	a.reader.Tab.ClearCache()
	a.browser.forgetAnswer()
	a.browser.endpoint.forget()
}

// Finish ends the asking.
func (a *Asker) Finish(ctx context.Context) {
	if !a.reader.Tab.Available() && a.signs.neverRecognised() {
		a.reader.AdviseBrowser(ctx, a.reader.form.Model.Page)
	}
}

// Exchange is a page of the site, such as a record's own, as a judge takes it.
func (a *Asker) Exchange(request formmodel.Request, resp *fetch.Response) *response.Exchange {
	return a.reader.exchange(probe.Question{Request: request}, resp)
}
