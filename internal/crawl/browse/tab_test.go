package browse

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// site sets the cookies that a request's query names, and notes the last request for a page.
type site struct{ last *http.Request }

func (s *site) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path != "/robots.txt" {
		s.last = r
	}
	w := httptest.NewRecorder()
	w.Header()["Set-Cookie"] = r.URL.Query()["set"]
	return w.Result(), nil
}

// tabOn is a tab whose requests the test makes in place of a browser.
func tabOn(s *site, allowPOST bool) *Tab {
	log := slog.New(slog.DiscardHandler)
	terms := &client.Terms{
		Fetcher: fetch.New(fetch.Options{Transport: s, UserAgent: "test", Timeout: time.Minute, MaxBytes: 1000, Logger: log}),
		Scope:   func(url string) bool { return weburl.Site(url) == "a.test" },
		Spend:   func(context.Context) error { return nil }, AllowPOST: allowPOST, Logger: log,
	}
	return NewTab(struct{ render.Browser }{}, client.New(terms, "a.test", true, new(store.Step)))
}

func TestAPreflightPassesOnlyIfItsRequestWould(t *testing.T) {
	const origin, api = "http://a.test", "http://api.a.test/find"
	for _, c := range []struct {
		method, url string
		allowPOST   bool
		want        error
	}{
		{"GET", api, false, nil},
		{"POST", api, true, nil},
		{"POST", api, false, client.ErrPOST},
		{"DELETE", api, true, client.ErrActs},
		{"OPTIONS", api, true, client.ErrActs},
		{"", api, true, client.ErrActs},
		{"GET", "http://api.a.test/logout", true, client.ErrActs},
		{"GET", "http://b.test/find", true, client.ErrScope},
	} {
		s := new(site)
		tab := tabOn(s, c.allowPOST)
		_, err := tab.serve(t.Context(), render.Request{
			Request: formmodel.Request{Method: http.MethodOptions, URL: c.url}, Kind: render.Data,
			Header: http.Header{"Access-Control-Request-Method": {c.method}, "Origin": {origin}},
		})
		if !errors.Is(err, c.want) || (s.last != nil) != (c.want == nil) {
			t.Errorf("%+v: got %v, and sent %v", c, err, s.last)
		} else if err == nil && (s.last.Method != http.MethodOptions || s.last.Header.Get("Origin") != origin || len(tab.Calls) > 0) {
			t.Errorf("%+v: sent %s with %v, and kept %d calls", c, s.last.Method, s.last.Header, len(tab.Calls))
		}
	}
}

func TestAPageIsToldOfThePlainRequestsCookies(t *testing.T) {
	const page = "http://a.test/app/find?set=token%3Dold"
	tab := tabOn(new(site), false)
	for _, url := range []string{page, "http://a.test/app/?set=token%3Dnew&set=session%3D1%3BHttpOnly", "http://a.test/other/?set=a%3D1"} {
		resp, err := tab.client.Do(t.Context(), client.Request{Request: client.Get(url), Purpose: client.Seed})
		if err != nil {
			t.Fatal(err)
		}
		tab.cache.keepPage(resp)
	}
	tab.cache.beginOpening()
	resp, err := tab.serve(t.Context(), render.Request{Request: client.Get(page), Kind: render.Document})
	if err != nil {
		t.Fatal(err)
	}
	if got := resp.Header.Values("Set-Cookie"); !slices.Equal(got, []string{"token=new; Path=/app"}) {
		t.Errorf("the page sets %s", strings.Join(got, " and "))
	}
}
