package browse

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
)

func TestWhatTheCacheAnswers(t *testing.T) {
	now := time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC)
	file := http.Header{"Last-Modified": {now.AddDate(0, 0, -1).Format(http.TimeFormat)}}
	noCache := http.Header{"Cache-Control": {"private", "No-Cache"}}
	// Each case begins by opening a page that gets the address. At "get" the site must be asked
	// again, and at "reuse" it must not.
	for name, c := range map[string]struct {
		kind   render.Kind
		header http.Header
		steps  string
	}{
		"a form's page":          {render.Document, noCache, "ask get open reuse ask post get open reuse"},
		"one that is not stored": {render.Document, http.Header{"Cache-Control": {"no-store"}}, "open get"},
		"one that reloads":       {render.Document, nil, "open reuse get"},
		"data":                   {render.Data, nil, "open reuse ask get get open post get"},
		"data to ask for again":  {render.Data, noCache, "open get ask get"},
		"a file":                 {render.Data, file, "ask reuse reuse post get open reuse cookie get"},
		"data with a date":       {render.Data, http.Header{"Last-Modified": {now.Format(http.TimeFormat)}}, "ask get"},
		"a script":               {render.Asset, nil, "ask post reuse"},
		"a generated script":     {render.Asset, noCache, "open reuse ask get"},
	} {
		cache := newCache()
		req := render.Request{Request: client.Get("http://a.test/a"), Kind: c.kind, Header: http.Header{}}
		for i, step := range strings.Fields("open get " + c.steps) {
			switch step {
			case "open":
				cache.beginOpening()
			case "ask":
				cache.beginAsking()
			case "cookie":
				req.Header.Set("Cookie", "q=red")
			case "post":
				post := req
				post.Method = http.MethodPost
				cache.offer(post, &fetch.Response{URL: req.URL, Status: http.StatusSeeOther})
			default:
				if reused := cache.answer(req) != nil; reused != (step == "reuse") {
					t.Errorf("%s: at step %d, %s, the answer was reused: %t", name, i, step, reused)
				} else if !reused {
					cache.offer(req, &fetch.Response{URL: req.URL, Status: http.StatusOK, Header: c.header, Time: now})
				}
			}
		}
	}
}

func TestScriptsChangeTheSitesCookies(t *testing.T) {
	// A step is a request of the page that carries the cookies in browser, or else a plain one.
	type step struct {
		plain, newAction   bool
		browser, set, want string
	}
	for name, steps := range map[string][]step{
		"overwritten":          {{set: "q=a"}, {browser: "q=b", want: "q=b"}, {plain: true, want: "q=b"}, {browser: "q=a", want: "q=a"}},
		"set on a wider path":  {{set: "q=a; Path=/"}, {browser: "q=b; q=a", want: "q=b"}},
		"renewed without it":   {{set: "q=a"}, {plain: true, set: "q=b", want: "q=a"}, {newAction: true, browser: "q=a", want: "q=b"}},
		"renewed as it waited": {{set: "q=a"}, {browser: "q=a", set: "q=b", want: "q=a"}, {browser: "q=a", want: "q=b"}},
		"put back later":       {{set: "q=a"}, {browser: "q=a", set: "q=b", want: "q=a"}, {newAction: true, browser: "q=a", want: "q=a"}},
		"deleted":              {{set: "q=a"}, {browser: "q=a", want: "q=a"}, {}, {plain: true, want: "q=a"}},
		"never accepted":       {{set: "q=a"}, {want: "q=a"}},
		"HttpOnly":             {{set: "q=a; HttpOnly"}, {browser: "q=b; own=1", want: "own=1; q=a"}},
	} {
		s := new(site)
		tab := tabOn(s, false)
		for i, step := range steps {
			if step.newAction {
				tab.cookies.browser.beginAction()
			}
			request := client.Get("http://a.test/app/find?set=" + url.QueryEscape(step.set))
			var err error
			if step.plain {
				_, err = tab.client.Do(t.Context(), client.Request{Request: request, Purpose: client.Seed})
			} else {
				_, err = tab.serve(t.Context(), render.Request{Request: request, Kind: render.Data, Header: http.Header{"Cookie": {step.browser}}})
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := s.last.Header.Get("Cookie"); got != step.want {
				t.Errorf("%s: step %d sent %q, want %q", name, i, got, step.want)
			}
		}
	}
}
