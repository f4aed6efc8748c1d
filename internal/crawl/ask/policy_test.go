package ask

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/browse"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const searchForm = `<form action="/search" role="search"><input type="search" name="q"><button>Search</button></form>`

// fakeBrowser has one script: on a search it fetches /api, and lists the records of its answer.
type fakeBrowser struct {
	render.Tab // what the script has no use for
	fetch      render.Fetch
	word       string
	searches   int
}

func (b *fakeBrowser) NewTab(_ context.Context, fetch render.Fetch) (render.Tab, error) {
	b.fetch = fetch
	return b, nil
}

func (b *fakeBrowser) Close() error { return nil }

func (b *fakeBrowser) Load(_ context.Context, url string) (*render.View, error) {
	return &render.View{URL: url, Status: http.StatusOK, HTML: []byte(searchForm)}, nil
}

func (b *fakeBrowser) Fill(ctx context.Context, form *formmodel.Form, q formmodel.Query) (*render.View, error) {
	b.word = q["q"][0]
	return b.Load(ctx, form.Page)
}

func (b *fakeBrowser) Submit(ctx context.Context, form *formmodel.Form, _ int) (*render.View, error) {
	b.searches++
	_, err := b.fetch(ctx, render.Request{Request: client.Get("http://site.test/api?q=" + b.word), Header: http.Header{}, Kind: render.Data})
	return &render.View{URL: form.Page, Status: http.StatusOK, HTML: []byte(listOf(b.word))}, err
}

func listOf(word string) string {
	item := `<li><h3><a href="/` + word + `/#">The ` + word + ` #</a></h3><p>All that is known of this ` + word + `.</p></li>`
	return "<h1>3 results</h1><ul>" + strings.ReplaceAll(item, "#", "1") + strings.ReplaceAll(item, "#", "2") + strings.ReplaceAll(item, "#", "3") + "</ul>"
}

func TestAFormMovesToTheCheapestWayThatWorks(t *testing.T) {
	for _, tt := range []struct {
		name           string
		shell, browser bool
		apiFailsFor    string
		records        int // of three queries
		searches       int // in the browser
		advised        bool
	}{
		{name: "plain answers", browser: true, records: 9},
		{name: "a shell, and its endpoint", shell: true, browser: true, records: 9, searches: 1},
		{name: "an endpoint that fails", shell: true, browser: true, apiFailsFor: "elm", records: 9, searches: 2},
		{name: "a shell, and no browser", shell: true, advised: true},
	} {
		site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch word := r.FormValue("q"); {
			case r.URL.Path == "/api" && word == tt.apiFailsFor:
				w.WriteHeader(http.StatusUnauthorized)
			case r.URL.Path == "/api":
				fmt.Fprint(w, strings.ReplaceAll(`{"total": 3, "hits": [{"url": "/#/1"}, {"url": "/#/2"}, {"url": "/#/3"}]}`, "#", word))
			case tt.shell:
				fmt.Fprint(w, `<div id="app"></div><script src="app.js"></script>`)
			default:
				fmt.Fprint(w, listOf(word))
			}
		})
		logger := slog.New(slog.DiscardHandler)
		c := client.New(&client.Terms{
			Fetcher: fetch.New(fetch.Options{Transport: handler{site}, UserAgent: "test", Timeout: time.Minute, MaxBytes: 1 << 20, Logger: logger}),
			Scope:   func(string) bool { return true }, Spend: func(context.Context) error { return nil }, Logger: logger,
		}, "site.test", true, &store.Step{})
		fake, tab, advised := &fakeBrowser{}, browse.NewTab(nil, c), false
		if tt.browser {
			tab = browse.NewTab(fake, c)
		}
		forms, _ := formmodel.Parse("http://site.test/", "", []byte(searchForm))
		asker := New(Site{
			Client: c, Tab: tab, Judge: response.Judge{}.Judge,
			Results: func(*fetch.Response, []response.Record) {}, AdviseBrowser: func(context.Context, string) { advised = true },
		}, &store.Form{Model: forms[0], Class: formmodel.Class{Kind: formmodel.Search, Confidence: 1}})
		records := 0
		for _, word := range []string{"oak", "elm", "ash"} {
			q := probe.Question{Query: formmodel.Query{"q": {word}}, Page: 1, Request: client.Get("http://site.test/search?q=" + word)}
			answer, err := asker.Ask(t.Context(), q)
			if err != nil {
				t.Fatal(err)
			}
			records += len(answer.Records)
		}
		if records != tt.records || fake.searches != tt.searches || advised != tt.advised {
			t.Errorf("%s: %d records, %d searches in the browser, advised %t", tt.name, records, fake.searches, advised)
		}
	}
}

type handler struct{ http.Handler }

func (h handler) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}
