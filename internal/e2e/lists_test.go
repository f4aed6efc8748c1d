package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

const wellsHead = `<thead><tr><th>Well</th><th>Parish</th><th>Depth</th><th>Owner</th></tr></thead>`

func wellRows(from, to int) string {
	var rows strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&rows, `<tr><td><a href="/well/%d">Spring %d</a></td><td>Parish %c</td><td>%d m</td><td>Farm %d</td></tr>`, i, i, 'A'+i%7, 20+i, i%11)
	}
	return rows.String()
}

func wellTable(from, to int) string { return "<table>" + wellsHead + wellRows(from, to) + "</table>" }

// pagedWells lists 47 wells, 20 to a page.
func pagedWells(rw http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	fmt.Fprint(rw, "<html><h1>Wells</h1><p>47 results</p>", wellTable(20*page, min(20*page+20, 47)))
	if page < 2 {
		fmt.Fprintf(rw, `<a href="/wells?page=%d">Next</a>`, page+1)
	}
}

func TestAListIsReadInPlaceOfTheBoxForHelpPages(t *testing.T) {
	w := newWeb(map[string]string{
		"/{$}": `<html><form action="/find"><input name="q" placeholder="Search this site"><button>Search</button></form><a href="/wells">Wells</a>`,
	})
	w.HandleFunc("/wells", pagedWells)
	w.HandleFunc("/find", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html><p>No results found.</p>")
			return
		}
		fmt.Fprint(rw, `<html><p>2 results</p><ul><li><a href="/h/1">Opening hours</a><p>When we are in.</p><li><a href="/h/2">Parking</a><p>Where to park.</p></ul>`)
	})
	config := hiddenweb.Config{Fetcher: w}
	results, summary := crawl(t, config, hiddenweb.Job{})
	if len(results) != 47 || summary.Completeness != probe.Proven {
		t.Fatalf("%d records, %s", len(results), summary.Completeness)
	}
	if again, _ := crawl(t, config, hiddenweb.Job{Seeds: []string{}, Recipe: learned(t, summary).Recipe}); len(again) != 47 {
		t.Errorf("%d records by the learned recipe", len(again))
	}
}

func TestARefreshKnowsWhatAFormStandsFor(t *testing.T) {
	inEachStore(t, map[string]func(*testing.T, *hiddenweb.Store){"a list by year": listGainsAYear, "a request": addressGainsARow})
}

func addressGainsARow(t *testing.T, store *hiddenweb.Store) {
	rows := `{"id": 1, "name": "Oak well", "depth": 21}, {"id": 2, "name": "Ash well", "depth": 34}, {"id": 3, "name": "Elm well", "depth": 18}`
	w := newWeb(nil)
	w.HandleFunc("/wells.json", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "application/json")
		fmt.Fprint(rw, "[", rows, "]")
	})
	config, job := hiddenweb.Config{Fetcher: w, Store: store}, hiddenweb.Job{Seeds: []string{"http://trees.test/wells.json"}}
	crawl(t, config, job)
	rows += `, {"id": 4, "name": "Yew well", "depth": 40}`
	if results, _ := crawl(t, config, refreshed(job)); len(results) != 1 {
		t.Errorf("%d new records", len(results))
	}
}

func listGainsAYear(t *testing.T, store *hiddenweb.Store) {
	years := 3
	w := newWeb(nil)
	w.HandleFunc("/{$}", func(rw http.ResponseWriter, _ *http.Request) {
		for year := 2020; year < 2020+years; year++ {
			fmt.Fprintf(rw, `<a href="/sunk/%d">Sunk in %d</a> `, year, year)
		}
	})
	w.HandleFunc("/sunk/{year}", func(rw http.ResponseWriter, r *http.Request) {
		year, _ := strconv.Atoi(r.PathValue("year"))
		fmt.Fprint(rw, "<html><h1>Wells</h1>", wellTable(10*(year-2020), 11*(year-2020)+4))
	})
	config := hiddenweb.Config{Fetcher: w, Store: store}
	if results, _ := crawl(t, config, hiddenweb.Job{}); len(results) != 4+5+6 {
		t.Fatalf("%d records", len(results))
	}
	years++
	if results, _ := crawl(t, config, hiddenweb.Job{Refresh: true}); len(results) != 7 {
		t.Errorf("%d new records", len(results))
	}
}

func TestAListBesideASearchIsAGapUnlessItIsACopy(t *testing.T) {
	for from, want := range map[int]probe.Completeness{0: probe.Estimated, 100: probe.Incomplete} {
		w := newWeb(map[string]string{
			"/{$}": `<html><form action="/find"><input name="q"><button>Search</button></form><a href="/wells">Wells</a>`,
		})
		w.HandleFunc("/wells", pagedWells)
		w.HandleFunc("GET /find", func(rw http.ResponseWriter, r *http.Request) {
			if r.FormValue("q") != "" {
				fmt.Fprint(rw, "<html><p>No results found.</p>")
				return
			}
			fmt.Fprint(rw, "<html><p>47 results</p>", wellTable(from, from+47))
		})
		results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
		isNamed := strings.Contains(fmt.Sprint(summary.Gaps, summary.Assumptions), "/wells")
		if len(results) != 47 || summary.Completeness != want || isNamed != (want == probe.Incomplete) {
			t.Errorf("from %d: %d records, %s, %v %v", from, len(results), summary.Completeness, summary.Gaps, summary.Assumptions)
		}
	}
}

func TestMenusAndTeasersAreNoRegisters(t *testing.T) {
	var menu, teasers string
	for i := range 15 {
		menu += fmt.Sprintf(`<li><a href="/topic/%d">Topic %d</a></li>`, i, i)
		teasers += fmt.Sprintf(`<article><h2><a href="/story/%d">Story %d</a></h2><time>2024-03-%02d</time><p>What happened on day %d of the fair.</p></article>`, i, i, i+1, i)
	}
	w := newWeb(map[string]string{"/{$}": `<html><a href="/latest">Latest</a> <a href="/help">Help</a><ul>` + menu, "/latest": "<html>" + teasers, "/help": wellTable(0, 15)})
	if results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != 0 {
		t.Errorf("%d records, such as %q", len(results), results[0].Title)
	}
}

func TestRequestsThatMarkupStatesAreFollowed(t *testing.T) {
	const box = `<input type="search" name="q" placeholder="Search wells" hx-target="#rows" `
	const button = `<tr><td colspan="4"><button %s>Load more</button></td></tr>`
	for name, c := range map[string]struct {
		search, more string
		want         int
	}{
		"a box and a button": {box + `hx-post="/rows">`, fmt.Sprintf(button, `hx-get="/rows?page=NEXT"`), 47},
		"a form and a POST":  {`<form data-hx-post="/rows">` + box + `></form>`, fmt.Sprintf(button, `hx-post="/rows" hx-vals='{"page": NEXT}'`), 47},
		"scrolling":          {box + `hx-get="/rows">`, `<tr hx-get="/rows?page=NEXT" hx-trigger="revealed"></tr>`, 47},
		"a lazy frame":       {`<turbo-frame id="f" src="/box"></turbo-frame>`, "", 20},
		"a lazy part":        {`<div hx-get="/box" hx-trigger="load"></div>`, "", 20},
		"a button that asks": {box + `hx-get="/rows">`, fmt.Sprintf(button, `hx-get="/rows?page=NEXT" hx-confirm="Sure?"`), 20},
		"a box that asks":    {`<div hx-confirm="Sure?"><div></div>` + box + `hx-post="/rows"></div>`, "", 0},
		"a box that deletes": {box + `hx-delete="/rows">`, "", 0},
	} {
		t.Run(name, func(t *testing.T) {
			table := "<table>" + wellsHead + `<tbody id="rows"></tbody></table>`
			w := newWeb(map[string]string{"/{$}": "<html><h1>Wells</h1>" + c.search + table, "/box": box + `hx-get="/rows">` + table})
			w.HandleFunc("/rows", func(rw http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Hx-Request") != "true" || c.want == 0 {
					t.Errorf("%s %s was sent with %v", r.Method, r.URL, r.Header)
				}
				if page, _ := strconv.Atoi(r.FormValue("page")); r.FormValue("q") == "" {
					fmt.Fprint(rw, wellRows(20*page, min(20*page+20, 47)))
					if page < 2 {
						fmt.Fprint(rw, strings.ReplaceAll(c.more, "NEXT", strconv.Itoa(page+1)))
					}
				}
			})
			results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true})
			if len(results) != c.want || c.want > 0 && results[c.want-1].Fields["Parish"] == "" {
				t.Errorf("%d records, want %d with their columns", len(results), c.want)
			}
		})
	}
}
