package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
)

func TestRetryAfterHoldsAcrossAResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, path := treeSite(searchBox), storePath(t)
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		busy := fetcherFunc(func(r *http.Request) (*http.Response, error) {
			if r.URL.Path != "/search" {
				return w.RoundTrip(r)
			}
			interrupt()
			return &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"300"}}}, nil
		})
		store, err := sqlite.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		job := hiddenweb.Job{Seeds: []string{"http://trees.test/"}}
		_, err = newEngine(t, hiddenweb.Config{Fetcher: busy, Store: store}).Crawl(ctx, job, discard)
		if err := errors.Join(err, store.Close()); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		refused, before := time.Now(), len(w.hits(""))
		if results, _, _ := storedRun(t, path, w, job, 0); len(results) != len(trees) {
			t.Fatalf("%d records", len(results))
		}
		if waited := w.hits("")[before].at.Sub(refused); waited != 300*time.Second {
			t.Errorf("the resumed crawl waited %v", waited)
		}
	})
}

func TestAnXHTMLPageShowsItsForm(t *testing.T) {
	w := treeSite(`<a href="/inner">Catalogue</a>`)
	w.HandleFunc("/inner", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "application/xhtml+xml")
		fmt.Fprint(rw, `<html><head><script src="/a.js"/></head><body>tree `, searchBox)
	})
	if results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != len(trees) {
		t.Errorf("%d records", len(results))
	}
}

func TestSitemapsThatLeadToAForm(t *testing.T) {
	const urlset = `<urlset><url><loc>http://trees.test/unlinked</loc></url></urlset>`
	index := func(url string) string { return `<sitemapindex><loc>` + url + `</loc></sitemapindex>` }
	for name, c := range map[string]struct {
		named string
		files map[string]string
		want  int
	}{
		"larger than a page": {"http://trees.test/map", map[string]string{"/map": strings.Repeat("<!-- -->", 2000) + urlset}, 1},
		"on another host":    {"http://cdn.test/map", map[string]string{"cdn.test/map": index("http://cdn.test/part"), "cdn.test/part": urlset}, 1},
		"on a host that robots.txt does not name": {
			"http://cdn.test/map", map[string]string{"cdn.test/map": index("http://other.test/part"), "other.test/part": urlset}, 0,
		},
	} {
		c.files["trees.test/robots.txt"], c.files["/{$}"], c.files["/unlinked"] = "Sitemap: "+c.named, "<html>Trees", "<html>"+searchBox
		config := hiddenweb.Config{Fetcher: newWeb(c.files), Limits: hiddenweb.Limits{PageBytes: 10_000}}
		if got := locate(t, config, hiddenweb.Job{Seeds: []string{"http://trees.test/"}}); len(got) != c.want {
			t.Errorf("%s: found %q", name, got)
		}
	}
}
