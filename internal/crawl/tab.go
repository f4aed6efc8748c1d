package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	maxCached = 32 << 20 // bytes, for one visit
	maxCalls  = 8        // kept of one action: the search comes before what its answer leads to
)

// tab is a visit's page in the browser. All that the page asks for is fetched on the visit's terms.
type tab struct {
	*visit
	page   render.Tab // nil until it is needed
	cache  map[string]*fetch.Response
	cached int // bytes

	asking bool   // the action in hand sends a query, so what it fetches may depend on that
	calls  []call // for documents and data, since they were last cleared
	abort  context.CancelCauseFunc
}

// call is a request that a page made, and what came of it.
type call struct {
	render.Request
	resp *fetch.Response
	err  error
}

func (v *visit) browse() *tab {
	if v.tab == nil {
		v.tab = &tab{visit: v, cache: map[string]*fetch.Response{}}
	}
	return v.tab
}

// closeTab is due whenever a visit ends or waits.
func (v *visit) closeTab(ctx context.Context) {
	if v.tab != nil && v.tab.page != nil {
		if err := v.tab.page.Close(); err != nil {
			v.log.WarnContext(ctx, "tab not closed", "cause", err)
		}
	}
	v.tab = nil
}

// prepare does something that comes before a query, and is the same for all of them.
func (t *tab) prepare(ctx context.Context, action func(context.Context, render.Tab) (*render.View, error)) (*render.View, error) {
	t.asking = false
	return t.do(ctx, action)
}

// ask does something that brings results.
func (t *tab) ask(ctx context.Context, action func(context.Context, render.Tab) (*render.View, error)) (*render.View, error) {
	t.asking = true
	return t.do(ctx, action)
}

func loading(url string) func(context.Context, render.Tab) (*render.View, error) {
	return func(ctx context.Context, page render.Tab) (*render.View, error) { return page.Load(ctx, url) }
}

// do fails as a fetch does: [endsVisit] tells whether the error costs more than the page.
func (t *tab) do(ctx context.Context, action func(context.Context, render.Tab) (*render.View, error)) (*render.View, error) {
	if t.page == nil {
		page, err := t.Browser.NewTab(ctx, t.serve)
		if err != nil {
			return nil, fmt.Errorf("open a tab: %w", err)
		}
		t.page = page
	}
	ctx, t.abort = context.WithCancelCause(ctx)
	defer t.abort(nil)
	view, err := action(ctx, t.page)
	if cause := context.Cause(ctx); cause != nil {
		return nil, cause
	}
	return view, err
}

// serve is the tab's [render.Fetch]. It runs on the browser's goroutine, outside the visit's guard.
func (t *tab) serve(ctx context.Context, req render.Request) (resp *render.Response, err error) {
	err = guard(func() (err error) {
		resp, err = t.answer(ctx, req)
		return err
	})
	if _, ends := errors.AsType[fatal](err); ends {
		t.abort(err)
	}
	return resp, err
}

func (t *tab) answer(ctx context.Context, req render.Request) (*render.Response, error) {
	resp, err := t.forward(ctx, req)
	if req.Kind != render.Asset && len(t.calls) < maxCalls {
		t.calls = append(t.calls, call{req, resp, err})
	}
	if err != nil {
		t.log.DebugContext(ctx, "script's request failed", "cause", err)
		return nil, err
	}
	if t.lasts(req, resp) {
		t.keep(resp)
	}
	return &render.Response{Status: resp.Status, Header: resp.Header, Body: resp.Body}, nil
}

// forward sends a page's request, if a crawl may. Only scripts and styles may be out of scope.
func (t *tab) forward(ctx context.Context, req render.Request) (*fetch.Response, error) {
	switch {
	case req.Method == http.MethodGet && t.cache[req.URL] != nil:
		return t.cache[req.URL], nil
	case req.Method == http.MethodPost && !t.AllowPOST:
		return nil, errPOST
	case !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodPost}, req.Method):
		return nil, fmt.Errorf("%s %s: %w", req.Method, weburl.Redact(req.URL), errActs)
	}
	r := t.request(req.Request, req.Header.Get("Referer"), refuseActs)
	r.Header, r.NoRedirect, r.Binary = t.ownHeaders(req.URL, req.Header), true, req.Kind != render.Document
	if req.Kind == render.Asset && req.Method == http.MethodGet && !t.Within(req.URL) && (t.Allow == nil || t.Allow(req.URL)) {
		r.Admit, r.Patient = refuseActs, false
	}
	return t.Client.Do(ctx, r)
}

// ownHeaders are those of a page's request that the client would not send by itself. The jar has
// the last word on cookies, and the browser adds those that scripts have set.
func (v *visit) ownHeaders(url string, sent http.Header) http.Header {
	header := sent.Clone()
	for _, name := range []string{"Cookie", "Referer", "Origin", "If-None-Match", "If-Modified-Since"} {
		header.Del(name)
	}
	inJar := v.jar.Cookies(weburl.NetURL(url))
	for _, cookie := range (&http.Request{Header: sent}).Cookies() {
		if !slices.ContainsFunc(inJar, func(c *http.Cookie) bool { return c.Name == cookie.Name }) {
			(&http.Request{Header: header}).AddCookie(cookie)
		}
	}
	return header
}

// lasts reports whether an answer will do again, whatever the query.
func (t *tab) lasts(req render.Request, resp *fetch.Response) bool {
	if req.Method != http.MethodGet || resp.Status != http.StatusOK && resp.Status != http.StatusNotFound {
		return false
	}
	control := resp.Header.Get("Cache-Control")
	isFile := resp.Header.Get("Last-Modified") != "" && weburl.Split(req.URL).Query == "" && !strings.Contains(control, "no-cache")
	return req.Kind == render.Asset || !strings.Contains(control, "no-store") && (!t.asking || isFile)
}

func (t *tab) keep(resp *fetch.Response) {
	if t.cache[resp.URL] == nil && t.cached+len(resp.Body) <= maxCached {
		t.cache[resp.URL] = resp
		t.cached += len(resp.Body)
	}
}

// forget has the next load fetch everything afresh, for new tokens.
func (t *tab) forget() {
	clear(t.cache)
	t.cached = 0
}

// shown is a view as a page to read.
func shown(view *render.View) *fetch.Response {
	return &fetch.Response{
		URL: weburl.WithoutFragment(view.URL), Status: view.Status, Body: view.HTML,
		Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}},
	}
}
