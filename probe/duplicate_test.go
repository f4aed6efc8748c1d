package probe_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// twoForms serves a home page with a form for each of two searches.
func twoForms(first, second *simsite.Site) http.Handler {
	const form = `<form action="%s" role="search"><input type="search" name="q"><button>Search</button></form>`
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			w.Header().Set("Content-Type", "text/html")
			_, _ = fmt.Fprintf(w, "<title>Library</title>"+form+form, "/search", "/other/search")
		case strings.HasPrefix(r.URL.Path, "/other/"):
			http.StripPrefix("/other", second).ServeHTTP(w, r)
		default:
			first.ServeHTTP(w, r)
		}
	})
}

func TestSecondForm(t *testing.T) {
	const n = 150
	for name, tt := range map[string]struct {
		first, second     *simsite.Site
		records, requests int // the latter of the second form, at most
	}{
		"over the same words":  {library(n, 1, showsBest(50)), library(n, 1, showsBest(50)), n, 12},
		"over the same list":   {library(n, 1, listsAll, pagesOf(n)), library(n, 1, listsAll, pagesOf(n)), n, 6},
		"over further records": {library(n, 1, showsBest(50)), library(2*n, 1, showsBest(50)), 2 * n, 200},
		"over a few more":      {library(n, 1, showsBest(50)), library(n+n/10, 1, showsBest(50)), n + n/10, 200},
	} {
		t.Run(name, func(t *testing.T) {
			web := hiddenwebtest.Web{"site.example": twoForms(tt.first, tt.second)}
			engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: web, Delay: hiddenweb.NoDelay})
			if err != nil {
				t.Fatal(err)
			}
			job := hiddenweb.Job{Seeds: []string{"https://site.example/"}}
			summary, err := engine.Crawl(t.Context(), job, func(context.Context, *hiddenweb.Result) error { return nil })
			if asked := len(tt.second.Requests()); err != nil || summary.Records < tt.records*99/100 || asked == 0 || asked > tt.requests {
				t.Errorf("got %d records, %d requests of the second form and the error %v; want %d within %d", summary.Records, asked, err, tt.records, tt.requests)
			}
		})
	}
}
