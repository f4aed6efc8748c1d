package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	nethtml "golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/roughsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// reported reports whether a page is among the problems, with that in its cause.
func reported(summary hiddenweb.Summary, path, cause string) bool {
	return slices.ContainsFunc(summary.Problems, func(p hiddenweb.Problem) bool {
		return strings.Contains(p.URL, path) && strings.Contains(p.Cause, cause)
	})
}

func TestTheRoughSiteGivesEveryRecord(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	site := roughsite.New(roughsite.Hazards())
	server := httptest.NewServer(site)
	defer server.Close()
	config := hiddenweb.Config{AllowPrivate: true, Limits: hiddenweb.Limits{Timeout: 10 * time.Second}}
	results, summary := crawl(t, config, hiddenweb.Job{Seeds: []string{server.URL}, SitePages: 100, AllowPOST: true})

	var got, want []string
	for _, r := range results {
		got = append(got, r.Title)
	}
	for _, record := range site.Books.Records {
		want = append(want, record[0])
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("%d records of %d", len(got), len(want))
	}
	for _, fault := range site.Faults() {
		t.Error(fault)
	}
	for _, h := range roughsite.Hazards() {
		if reported(summary, h.Path, h.Problem) != (h.Problem != "") {
			t.Errorf("%s: want the problem %q in %v", h.Path, h.Problem, summary.Problems)
		}
	}
}

func TestAnAnswerPastALimitCostsOnlyItself(t *testing.T) {
	for cause, body := range map[string]string{
		"500000 elements": "<html>" + strings.Repeat("<br>", 500_000),
		"500000 values":   "[" + strings.Repeat("0,", 500_000) + "0]",
	} {
		w := newWeb(map[string]string{"/{$}": "<html><title>Every tree of the forest</title>" + searchBox})
		w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
			if r.FormValue("q") == "" {
				fmt.Fprint(rw, body)
			} else {
				listTrees(rw, r)
			}
		})
		if results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != len(trees) || !reported(summary, "/search", cause) {
			t.Errorf("%s: %d records, and problems %v", cause, len(results), summary.Problems)
		}
	}
}

func TestARecordOutlivesItsRoughPage(t *testing.T) {
	w := treeSite(searchBox)
	for tree, page := range map[string]struct{ contentType, body string }{
		"oak": {"text/html", strings.Repeat("<br>", 500_001)},
		"elm": {"text/plain", "<?xml version='1.0'?><tree/>"},
		"ash": {"text/plain", "<html><h1>ash</h1><p>" + strings.Repeat("Its wood makes handles. ", 9)},
	} {
		w.HandleFunc("/tree/"+tree, func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header().Set("Content-Type", page.contentType)
			fmt.Fprint(rw, page.body)
		})
	}
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Details: true})
	read := slices.ContainsFunc(results, func(r *hiddenweb.Result) bool { return strings.Contains(r.Text, "handles") })
	if len(results) != len(trees) || !read || !reported(summary, "/oak", "too much markup") || !reported(summary, "/elm", "not HTML") {
		t.Errorf("%d records, the mislabelled page read: %t, and problems %v", len(results), read, summary.Problems)
	}
}

func TestASiteHasRoomForOnlySoManyForms(t *testing.T) {
	testenv.Long(t)
	for cause, tc := range map[string]struct{ forms, options, want int }{
		"limit of 1000 forms":                {1001, 0, 1000},
		"limit of 300000 fields and options": {4, 90_000, 3},
	} {
		var page strings.Builder
		for i := range tc.forms {
			fmt.Fprintf(&page, `<form role=search action=/search><input type=search name=q%d><select name=in>%s</select><button>Search</button></form>`,
				i, strings.Repeat("<option>", tc.options))
		}
		w := newWeb(map[string]string{"/{$}": "<html>" + page.String()})
		summary, err := newEngine(t, hiddenweb.Config{Fetcher: w}).Locate(t.Context(), hiddenweb.Job{Seeds: []string{"http://trees.test/"}},
			func(context.Context, *hiddenweb.Form) error { return nil })
		if err != nil || len(summary.Forms) != tc.want || !reported(summary, "trees.test", cause) {
			t.Errorf("%s: %d forms, and problems %v: %v", cause, len(summary.Forms), summary.Problems, err)
		}
	}
}

func TestNotEveryOneOfManyCheckboxesIsTried(t *testing.T) {
	var boxes strings.Builder
	for i := range 300 {
		fmt.Fprintf(&boxes, "<input type=checkbox name=shelf%d>", i)
	}
	w := treeSite(strings.Replace(searchBox, "<button>", boxes.String()+"<button>", 1))
	if results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != len(trees) || summary.Requests > 150 {
		t.Errorf("%d records in %d requests", len(results), summary.Requests)
	}
}

func TestAFullQueueTakesOnlyAPagesFirstLinks(t *testing.T) {
	testenv.Long(t)
	w, pages := newWeb(nil), 0
	w.HandleFunc("/", func(rw http.ResponseWriter, r *http.Request) {
		if pages++; r.URL.Path != "/robots.txt" {
			for i := range 40_000 {
				fmt.Fprintf(rw, `<a href="/p%d-%d">Page %[1]d</a>`, pages, i)
			}
		}
	})
	ranked := 0
	ranker := frontier.RankerFunc(func(frontier.Link) float64 { ranked++; return 0.5 })
	crawl(t, hiddenweb.Config{Fetcher: w, Ranker: ranker}, hiddenweb.Job{SitePages: 5})
	if ranked < 100_000 || ranked > 100_500 {
		t.Errorf("%d of 200,000 links were queued", ranked)
	}
}

func TestAnAnswerThatTheParserRefusesGivesItsRecords(t *testing.T) {
	const records = 600
	for _, record := range []string{
		`<font size=2><p><a href="/tree/%d">Tree number %[1]d</a><br>A tree of the northern forest.</p>`,
		`<div class=hit><h3><a href="/tree/%d">Tree number %[1]d</a></h3>A tree of the northern forest.`,
		`<table><tr><td><a href="/tree/%d">Tree number %[1]d</a><td>A tree of the northern forest.`,
	} {
		var answer strings.Builder
		for i := range records {
			fmt.Fprintf(&answer, record+"<font color=green>", i)
		}
		if _, err := nethtml.Parse(strings.NewReader(answer.String())); err == nil {
			t.Errorf("%s: the parser takes it", record)
		}
		w := newWeb(map[string]string{"/{$}": "<html>" + searchBox, "/search": "<html>" + answer.String()})
		if results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{FormRequests: 2}); len(results) != records {
			t.Errorf("%s: %d records of %d", record, len(results), records)
		}
	}
}
