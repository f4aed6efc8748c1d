package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// listing is a site whose empty search has one answer, and whose other searches find nothing.
func listing(answer http.HandlerFunc) http.RoundTripper {
	return answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		answer(rw, r)
	})
}

func TestTheCharsetMayBeInEitherOfTwoHeaders(t *testing.T) {
	const plain, cyrillic = "text/html", "text/html; charset=windows-1251"
	for _, types := range [][]string{{plain, cyrillic}, {cyrillic, plain}, {"text/html; charset=koi8-r", cyrillic}} {
		site := answeredBy(searchBox, func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header()["Content-Type"] = types
			fmt.Fprint(rw, "<html><p>3 results</p><ul>")
			for i := range 3 {
				fmt.Fprintf(rw, "<li><a href=/person/%d>\xC8\xE2\xE0\xED\xEE\xE2 %[1]d</a>, engineer", i)
			}
		})
		if results, _ := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{}); len(results) == 0 || results[0].Title != "Иванов 0" {
			t.Errorf("%q: got %+v", types, results[:min(len(results), 1)])
		}
	}
}

// inAuckland is a fetcher whose clock shows 5 March, while it is still the 4th in UTC.
type inAuckland struct{ http.RoundTripper }

func (inAuckland) ReplayTime() time.Time {
	return time.Date(2024, time.March, 5, 8, 0, 0, 0, time.FixedZone("", 13*60*60))
}

func TestTodayIsTheLocalDay(t *testing.T) {
	var asked []string
	site := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.FormValue("q"))
		writeTrees(rw, 0, 3)
	})
	crawl(t, hiddenweb.Config{Fetcher: inAuckland{site}}, hiddenweb.Job{Recipe: &recipe.Recipe{
		Page: "http://trees.test/", Each: []recipe.Each{{Field: "q", Dates: &recipe.Dates{From: "today"}}},
	}})
	if got := strings.Join(asked, " "); !strings.Contains(got, "2024-03-05") || strings.Contains(got, "2024-03-04") {
		t.Errorf("asked for %s", got)
	}
}

func TestALimitThatDropsFieldsMakesANote(t *testing.T) {
	table := func(columns, rows int) string {
		var out strings.Builder
		out.WriteString("<table><tr>")
		for x := range columns {
			fmt.Fprintf(&out, "<th>Name %d", x)
		}
		for y := range rows {
			fmt.Fprintf(&out, "<tr><td><a href=/search?tree=%d>Tree %[1]d</a>%s", y, strings.Repeat("<td>tall", columns-1))
		}
		return out.String() + "</table>"
	}
	var terms strings.Builder
	for i := range 300 {
		fmt.Fprintf(&terms, "<dt>Name %d<dd>tall", i)
	}
	deep := strings.Repeat(`{"branches":`, 30) + "1" + strings.Repeat("}", 30)
	for _, c := range []struct{ answer, own, want string }{
		{answer: table(256, 3)},
		{answer: table(300, 3), want: "256 fields"},
		{answer: table(3, 3), own: "<dl>" + terms.String(), want: "256 fields"},
		{answer: table(3, 3), own: table(300, 2), want: "256 fields"},
		{answer: table(3, 1), own: table(200, 260), want: "50,000 cells"},
		{answer: `{"results": [{"id": 1, "title": "Oak", "a": ` + deep + `}, {"id": 2, "title": "Elm", "a": 1}]}`, want: "200 bytes"},
	} {
		site := listing(func(rw http.ResponseWriter, r *http.Request) {
			switch {
			case r.FormValue("tree") != "":
				fmt.Fprint(rw, "<html><h1>Tree</h1>", c.own)
			case c.answer[0] == '{':
				rw.Header().Set("Content-Type", "application/json")
				fmt.Fprint(rw, c.answer)
			default:
				fmt.Fprintf(rw, "<html><p>%d results</p>%s", strings.Count(c.answer, "<tr>")-1, c.answer)
			}
		})
		results, summary := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{Details: c.own != ""})
		notes := strings.Join(summary.Forms[0].Report.Notes, "; ")
		if len(results) == 0 || !strings.Contains(notes, c.want) || c.want == "" && strings.Contains(notes, "limit") {
			t.Errorf("%d records, and the notes %q, want %q", len(results), notes, c.want)
		}
	}
}

func TestListsPastTheLimitAreAGap(t *testing.T) {
	const lists, each = 14, 3
	site := listing(func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, "<html>")
		for i := range lists {
			// Each list has markup of its own, so that they are not read as one.
			fmt.Fprintf(rw, "<h2>Wood %c</h2><p>%d results</p>%s<ul class=list%c>", 'A'+i, each, strings.Repeat("<div>", i), 'a'+i)
			for n := range each {
				fmt.Fprintf(rw, "<li><a href=/tree/%d>Tree %[1]d</a>, which is tall", i*each+n)
			}
			fmt.Fprint(rw, "</ul>", strings.Repeat("</div>", i))
		}
	})
	results, summary := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{})
	if len(results) < lists*each && summary.Completeness != probe.Incomplete {
		t.Errorf("%d of %d records, and %s", len(results), lists*each, summary.Completeness)
	}
}

func TestCheckboxesPastTheLimitMakeANote(t *testing.T) {
	var boxes strings.Builder
	for i := range 101 {
		fmt.Fprintf(&boxes, "<label><input type=checkbox name=wood%d> Wood %[1]d</label>", i)
	}
	site := answeredBy(strings.Replace(searchBox, "<button>", boxes.String()+"<button>", 1), firstTrees(3))
	_, summary := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{})
	if notes := strings.Join(summary.Forms[0].Report.Notes, "; "); !strings.Contains(notes, "101 lone checkboxes") {
		t.Errorf("the notes are %q", notes)
	}
}
