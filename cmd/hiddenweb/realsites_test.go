package main

import (
	"flag"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

var marker = regexp.MustCompile(`rk[0-9a-f]{8}`)

var slowSites = flag.Bool("slowsites", false, "also crawl the slowest real site with a browser, and look names up in Turba")

func TestRealSites(t *testing.T) {
	for name, want := range map[string]struct {
		requestsTo95 int
		fields       []string
		slow         bool
	}{
		"omega":     {requestsTo95: 250},
		"mediawiki": {requestsTo95: 40, slow: true},
		"datasette": {requestsTo95: 125, fields: []string{"word", "part_of_speech", "topic", "definition"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := testenv.Real(t, name)
			o := command(t.Context(), local("crawl", "--max-requests", "2500", site.URL)...)
			results := lines[hiddenweb.Result](t, o)
			right, log := countRight(site, results), site.Log(t)
			to95 := requestsToServe(log, len(site.Records)*95/100)
			t.Logf("%d of %d records with their titles in %d lines; 95%% after %d of %d requests", right, len(site.Records), len(results), to95, len(log))

			if right*100 < len(site.Records)*98 || right*100 < len(results)*99 {
				t.Error("too few records, or too many other lines")
			}
			if to95 > want.requestsTo95 || !strings.Contains(o.stderr, "Finished") {
				t.Errorf("too many requests:\n%s", o.stderr)
			}
			for _, field := range want.fields {
				if i := slices.IndexFunc(results, func(r hiddenweb.Result) bool { return r.Fields[field] == "" }); i >= 0 {
					t.Errorf("%s lacks %s among %v", results[i].URL, field, slices.Sorted(maps.Keys(results[i].Fields)))
				}
			}
			checkPromises(t, log)

			t.Run("with a browser", func(t *testing.T) {
				if want.slow && !*slowSites {
					t.Skip("this site takes minutes to answer: pass -slowsites to crawl it a second time")
				}
				chromium, site := testenv.Chromium(t), testenv.Real(t, name)
				o := command(t.Context(), local("crawl", "--max-requests", "2500", "--browser-path", chromium, site.URL)...)
				again, browserLog := lines[hiddenweb.Result](t, o), site.Log(t)
				t.Logf("%d records in %d requests, against %d in %d", len(again), len(browserLog), len(results), len(log))
				if !slices.Equal(sortedIDs(again), sortedIDs(results)) {
					t.Error("the records differ from the plain crawl's")
				}
				if len(browserLog)*100 > len(log)*110 {
					t.Error("it took over a tenth more requests")
				}
				checkPromises(t, browserLog)
			})
		})
	}
}

func checkPromises(t *testing.T, log []testenv.RealRequest) {
	t.Helper()
	for _, request := range log {
		if !request.Allowed || request.Method != http.MethodGet {
			t.Errorf("broke a promise with %s %s", request.Method, request.Path)
		}
	}
}

func sortedIDs(results []hiddenweb.Result) []string {
	ids := make([]string, len(results))
	for i, result := range results {
		ids[i] = result.ID
	}
	slices.Sort(ids)
	return ids
}

// countRight counts the site's records that have a line with their title. A wiki's titles begin
// with a capital and end in the marker.
func countRight(site testenv.RealSite, results []hiddenweb.Result) (right int) {
	titles := map[string]string{}
	for _, record := range site.Records {
		titles[record.Marker] = record.Title
	}
	for _, result := range results {
		m := marker.FindString(strings.ToLower(result.URL))
		if title, ok := titles[m]; ok && strings.EqualFold(strings.TrimSuffix(result.Title, " ("+m+")"), title) {
			delete(titles, m)
			right++
		}
	}
	return right
}

// requestsToServe is how many requests it took until the site had shown n distinct records.
func requestsToServe(log []testenv.RealRequest, n int) int {
	served := map[string]bool{}
	for i, request := range log {
		for _, m := range request.Markers {
			served[m] = true
		}
		if len(served) >= n {
			return i + 1
		}
	}
	return len(log) + 1
}
