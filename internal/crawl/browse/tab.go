// Package browse is a visit's use of the browser: its tab, whose every request goes through the
// site's client, and the few pages that are rendered in search of forms.
package browse

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// maxCalls is how many of one action's calls are kept. The first ones will do, since a search comes before the
// calls that its answer leads to.
const maxCalls = 24

// Tab is a visit's page in the browser. It is opened when it is first needed.
type Tab struct {
	Calls []Call // for documents and data, since they were last cleared

	browser render.Browser // nil if the job has none
	client  *client.Client
	cookies *scriptJar // nil if it has none
	page    render.Tab
	cache   *cache
	abort   context.CancelCauseFunc
}

// Call is a request that a page made, and what came of it.
type Call struct {
	render.Request
	Response *fetch.Response
	Err      error
}

// Action is something to do in a tab.
type Action func(context.Context, render.Tab) (*render.View, error)

// Load is the action that opens an address.
func Load(url string) Action {
	return func(ctx context.Context, page render.Tab) (*render.View, error) { return page.Load(ctx, url) }
}

// NewTab returns a tab of a browser, which may be nil. The client must not have been used yet.
func NewTab(browser render.Browser, c *client.Client) *Tab {
	t := &Tab{browser: browser, client: c, cache: newCache()}
	if browser != nil {
		t.cookies = newScriptJar(c.Jar)
		c.Jar = t.cookies
	}
	return t
}

// Available reports whether the job has a browser. Without one, no action may be done.
func (t *Tab) Available() bool { return t.browser != nil }

var errNeedsScripts = errors.New("it seems to need scripts: set Config.Browser")

// Advice is the problem to report where a browser would get more. In a cluster, the process that
// began the job may well have one.
func (t *Tab) Advice() error {
	if t.client.InCluster() {
		return fmt.Errorf("%w, on every worker too", errNeedsScripts)
	}
	return errNeedsScripts
}

// Close is due whenever a visit ends or waits. The tab can be used again.
func (t *Tab) Close(ctx context.Context) {
	if t.page != nil {
		if err := t.page.Close(); err != nil {
			t.client.Log.WarnContext(ctx, "tab not closed", "cause", err)
		}
	}
	t.page, t.Calls = nil, nil
	t.ClearCache()
	if t.cookies != nil {
		t.cookies.browser = newBrowserCookies()
	}
}

// Open loads a page that comes before a query, and is the same for all of them.
func (t *Tab) Open(ctx context.Context, url string) (*render.View, error) {
	t.cache.beginOpening()
	return t.do(ctx, Load(url))
}

// Ask does a part of a query: it fills in a form, sends it, or turns a page of its answer.
func (t *Tab) Ask(ctx context.Context, action Action) (*render.View, error) {
	t.cache.beginAsking()
	return t.do(ctx, action)
}

// do fails as a request does: [client.EndsVisit] tells whether the error costs more than the page.
func (t *Tab) do(ctx context.Context, action Action) (*render.View, error) {
	if t.page == nil {
		page, err := t.browser.NewTab(ctx, t.serve)
		if err != nil {
			return nil, fmt.Errorf("open a tab: %w", err)
		}
		t.page = page
	}
	t.cookies.browser.beginAction()
	ctx, t.abort = context.WithCancelCause(ctx)
	defer t.abort(nil)
	view, err := action(ctx, t.page)
	if cause := context.Cause(ctx); cause != nil {
		return nil, cause
	}
	return view, err
}

// serve is the tab's [render.Fetch]. It runs on the browser's goroutine, so it recovers for itself.
func (t *Tab) serve(ctx context.Context, req render.Request) (*render.Response, error) {
	req.Header = withFetchMetadata(req)
	resp := t.cache.answer(req)
	cached := resp != nil
	var header http.Header
	err := client.Recover(func() (err error) {
		defer t.cookies.followScripts(req)()
		if !cached {
			if resp, err = t.forward(ctx, req); err != nil {
				return err
			}
			t.cache.offer(req, resp)
		}
		header = t.cookies.headerFor(req, resp, cached)
		return nil
	})
	// A preflight has the address of the call that follows it, and stands for that only if it fails.
	preflight := client.Request{Request: req.Request, Header: req.Header}.IsPreflight()
	isCall := req.Kind != render.Asset && (!preflight || err != nil)
	if isCall && len(t.Calls) < maxCalls {
		t.Calls = append(t.Calls, Call{req, resp, err})
	}
	if client.IsFatal(err) {
		t.abort(err)
	}
	if err != nil {
		t.client.Log.DebugContext(ctx, "script's request failed", "cause", err)
		return nil, err
	}
	return &render.Response{Status: resp.Status, Header: header, Body: resp.Body}, nil
}

// withFetchMetadata is a request's header with what it is for, which a browser adds only as it sends.
func withFetchMetadata(req render.Request) http.Header {
	header := http.Header{}
	switch {
	case req.Kind == render.Data:
		header = http.Header{"Sec-Fetch-Mode": {"cors"}, "Sec-Fetch-Dest": {"empty"}}
	case req.Kind == render.Asset && strings.HasPrefix(req.Header.Get("Accept"), "text/css"):
		header = http.Header{"Sec-Fetch-Mode": {"no-cors"}, "Sec-Fetch-Dest": {"style"}}
	case req.Kind == render.Asset:
		header = http.Header{"Sec-Fetch-Mode": {"no-cors"}, "Sec-Fetch-Dest": {"script"}}
	}
	maps.Copy(header, req.Header)
	return header
}

func (t *Tab) forward(ctx context.Context, req render.Request) (*fetch.Response, error) {
	r := client.Request{
		Request: req.Request, Referer: req.Header.Get("Referer"), Header: t.OwnHeaders(req.URL, req.Header),
		NoRedirect: true, Binary: req.Kind != render.Document,
	}
	if req.Kind == render.Asset {
		r.Purpose = client.Asset
	}
	return t.client.Do(ctx, r)
}

// OwnHeaders are those of a page's request that the client would not send by itself. Of its cookies,
// those are the ones that only scripts have set: the jar has the rest, with any value that a script gave them.
func (t *Tab) OwnHeaders(url string, sent http.Header) http.Header {
	header := sent.Clone()
	for _, name := range []string{"Cookie", "Referer", "If-None-Match", "If-Modified-Since"} {
		header.Del(name)
	}
	inJar := t.client.Jar.Cookies(weburl.NetURL(url))
	for _, cookie := range fetch.SentCookies(sent) {
		if !slices.ContainsFunc(inJar, named(cookie.Name)) {
			fetch.AddCookies(header, []*http.Cookie{cookie})
		}
	}
	return header
}

// ClearCache has the next load fetch everything afresh, for new tokens.
func (t *Tab) ClearCache() { t.cache.clear() }

// Page is a view as a page to read.
func Page(view *render.View) *fetch.Response {
	return &fetch.Response{
		URL: weburl.WithoutFragment(view.URL), Status: view.Status, Body: view.HTML,
		Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}},
	}
}

// Forms are those of a view. One that calls a script counts as sent to its page.
func (t *Tab) Forms(ctx context.Context, view *render.View) []*formmodel.Form {
	forms := t.client.Forms(ctx, Page(view))
	for _, form := range forms {
		if weburl.IsScript(form.Action) {
			form.Action = form.Page
		}
	}
	return forms
}

// FindForm picks a known search out of a view, or nil: the one that has the most of its fields. Scripts add fields
// and take them away, so it may not be quite the same.
func (t *Tab) FindForm(ctx context.Context, view *render.View, known *formmodel.Form, class formmodel.Class) *formmodel.Form {
	var best *formmodel.Form
	most := 0
	for _, form := range t.Forms(ctx, view) {
		likeness := 0
		for _, field := range known.Fields {
			if field.Type != "hidden" && form.Field(field.Name) != nil {
				likeness += 2
			}
		}
		if form.Action == known.Action {
			likeness++
		}
		if likeness > max(most, 1) && form.Method == known.Method && form.Refusal(class) == "" {
			best, most = form, likeness
		}
	}
	return best
}

// Scripts are the files of script that the tab has kept, in the order of their addresses.
func (t *Tab) Scripts() (scripts []Call) {
	for _, url := range slices.Sorted(maps.Keys(t.cache.entries)) {
		if resp := t.cache.entries[url].Response; strings.Contains(resp.Header.Get("Content-Type"), "script") {
			scripts = append(scripts, Call{Request: render.Request{Request: client.Get(url), Kind: render.Asset}, Response: resp})
		}
	}
	return scripts
}
