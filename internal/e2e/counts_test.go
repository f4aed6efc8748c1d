package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// wellSearch answers for the wells from one number to another, whose names have the query.
func wellSearch(from, to int) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		var rows []string
		for i := from; i < to; i++ {
			row := strings.Replace(wellRows(i, i+1), "Spring", []string{"Alder", "Birch", "Hazel"}[i%3], 1)
			if strings.Contains(strings.ToLower(row), strings.ToLower(r.FormValue("q"))) {
				rows = append(rows, row)
			}
		}
		fmt.Fprintf(rw, "<html><p>%d results</p><table>%s%s</table>", len(rows), wellsHead, strings.Join(rows, ""))
	}
}

func boxFor(action string) string {
	return `<form action="` + action + `"><input name="q"><button>Search</button></form>`
}

func TestALinkWithACountIsFollowedOrIsAGap(t *testing.T) {
	// These rank above the link with the count, and outlast the patience of exploring.
	var distractions strings.Builder
	for i := range 40 {
		name := string(rune('a'+i/20)) + string(rune('a'+i%20))
		fmt.Fprintf(&distractions, `<p><a href="/%s/catalogue">Catalogue database %s</a></p>`, name, name)
	}
	for _, test := range []struct {
		name, link, page string
		records          int
		isGap            bool
	}{
		{"a list", `<a href="/z/all">Boreholes (142)</a>`, wellTable(100, 242), 154, false},
		{"a search", `<a href="/z/all">Boreholes</a> (142)`, boxFor("/deep"), 154, false},
		{"a number that may be a count", `<a href="/z/all">All 142 boreholes</a>`, boxFor("/deep"), 154, false},
		{"nothing that can be read", `<a href="/z/all">Boreholes (142)</a>`, "<p>Ask at the desk.</p>", 12, true},
		{"a year", `<a href="/z/all">Boreholes (1998)</a>`, "<p>Ask at the desk.</p>", 12, false},
		{"an address", `<a href="/z/all">142 Mill Lane</a>`, "<p>Ask at the desk.</p>", 12, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := newWeb(map[string]string{
				"/{$}":              "<html>" + boxFor("/side") + distractions.String() + "<p>" + test.link + "</p>",
				"/{name}/catalogue": "<html><p>Closed for now.</p>",
				"/z/all":            "<html><h1>Boreholes</h1>" + test.page,
			})
			w.Handle("/side", wellSearch(0, 12))
			w.Handle("/deep", wellSearch(100, 242))
			results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
			isGap := slices.ContainsFunc(summary.Gaps, func(g probe.Gap) bool { return g.Cause == probe.GapCount && g.Stated == 142 })
			if len(results) != test.records || isGap != test.isGap || isGap != (summary.Completeness == probe.Incomplete) {
				t.Errorf("%d records, %s: %+v", len(results), summary.Completeness, summary.Gaps)
			}
		})
	}
}

func TestALoneBoxWaitsForTheSitesOtherSearch(t *testing.T) {
	w := newWeb(map[string]string{
		"/{$}":    `<html><a href="/search">Search the staff</a> <a href="/w">Search wells</a>`,
		"/search": `<html><form action="/staff"><label>Name <input name="q"></label><button>Search</button></form>`,
		"/w":      `<html><form action="/deep"><input name="q"><label>Owner <input name="owner"></label><button>Search</button></form>`,
	})
	w.Handle("/deep", wellSearch(0, 142))
	w.HandleFunc("/staff", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "maria" {
			fmt.Fprint(rw, "<html><p>No results found.</p>")
			return
		}
		fmt.Fprint(rw, `<html><p>1 result</p><ul class="results"><li><h3><a href="/staff/1">Maria</a></h3><p>Keeps the keys.</p></ul>`)
	})
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if len(results) != 143 || results[142].Title != "Maria" {
		t.Fatalf("%d records, the first of them %s", len(results), strconv.Quote(results[0].Title))
	}
	// The side search cannot be listed, which is an assumption and does not make the whole site unknown.
	if summary.Completeness != probe.Estimated {
		t.Errorf("the job is %s", summary.Completeness)
	}
}
