package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// FuzzCrawl holds that nothing a site sends can end a crawl. It reaches the parsers that have no
// target of their own: of ranges, dates, pagers, counts, records' pages, cookies and Retry-After.
func FuzzCrawl(f *testing.F) {
	const list = `<ul><li><a href=/a>Oak</a> $12<li><a href=/b>Elm</a> 2019-03-27<li><a href=/c>Ash</a> <b>Year:</b> 1987</ul>`
	f.Add(searchBox, `<p>1-3 of about 1,200</p>`+list+`1 <a href="?page=2">2</a> <a href="?size=50">50</a>`, "Set-Cookie: a=b; Path=/; Max-Age=9")
	f.Add(`<form action=/s>Price <input type=number name=min min=1 step=.5> to <input type=number name=max max=99><button>Search</button>`,
		`Showing the first 3 of 40 results`+list, "Retry-After: 3\nX-Robots-Tag: bot: noindex, none")
	f.Add(`<form action=/s>From <input name=from placeholder=dd/mm/yyyy> to <input type=date name=to><select name=k><option>All<option>1-5</select><button>Find</button>`,
		`<table><tr><th>a<th>b<tr><td>x<td>1<tr><td>y<td>2</table><form><input type=hidden name=p value=2><input type=submit value=Next></form>`,
		"Content-Type: text/html; charset=shift_jis\nRefresh: 9; url=/")
	f.Add(searchBox, `{"total":9,"offset":0,"items":[{"id":1,"url":"/a"},{"id":2}]}`, "Content-Encoding: gzip")
	f.Add(searchBox, list+`<script type="application/ld+json">{"@type":"Book","name":"Oak","offers":[{"price":1}]}</script>`, "")
	f.Fuzz(func(t *testing.T, home, answer, headers string) {
		site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RequestURI() == "/" || r.URL.Path == "/robots.txt" {
				fmt.Fprint(w, "<html>", home)
				return
			}
			for line := range strings.Lines(headers) {
				name, value, _ := strings.Cut(line, ":")
				w.Header().Add(name, strings.TrimSpace(value))
			}
			if w.Header().Get("Retry-After") != "" && len(r.URL.RawQuery)%2 == 0 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			fmt.Fprint(w, answer)
		})
		synctest.Test(t, func(t *testing.T) {
			job := hiddenweb.Job{Seeds: []string{"http://site.test/"}, MaxRequests: 20, AllowPOST: true, Details: true}
			summary, err := newEngine(t, hiddenweb.Config{Fetcher: hiddenwebtest.Web{"site.test": site}}).Crawl(t.Context(), job, discard)
			if err != nil && !strings.Contains(err.Error(), "no seed could be fetched") || summary.Requests > job.MaxRequests {
				t.Errorf("after %d requests: %v", summary.Requests, err)
			}
		})
	})
}
