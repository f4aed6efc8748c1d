package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// sayings are records of six words each, from a vocabulary in which some words are much commoner than others.
func sayings(n int) [][]string {
	random := rand.New(rand.NewPCG(7, 7))
	all := make([][]string, n)
	for i := range all {
		for range 6 {
			word := min(random.IntN(90), random.IntN(90))
			all[i] = append(all[i], "vo"+string(rune('a'+word/10))+"ra"+string(rune('k'+word%10)))
		}
	}
	return all
}

// writeSayings lists those that match, up to a cap, under their total.
func writeSayings(rw http.ResponseWriter, all [][]string, limit int, matches func(words []string) bool) {
	var rows []string
	for i, words := range all {
		if matches(words) {
			rows = append(rows, fmt.Sprintf(`<li><h3><a href="/saying/%d">Saying %d</a></h3><p>%s</p>`, i, i, strings.Join(words, " ")))
		}
	}
	if len(rows) == 0 {
		fmt.Fprint(rw, "<html>No results found.")
		return
	}
	fmt.Fprintf(rw, "<html><p>%d results</p><ol>%s</ol>", len(rows), strings.Join(rows[:min(len(rows), limit)], ""))
}

func TestACappedWildcardIsCutByRulingWordsOut(t *testing.T) {
	const form = `<form action=/search role=search><select name=how><option value=and>All<option value=or>Any<option value=expert>Expert</select>
		<input type=search name=q><button>Search</button></form>`
	all := sayings(313)
	w := answeredBy(form, func(rw http.ResponseWriter, r *http.Request) {
		terms := []string{r.FormValue("q")}
		if r.FormValue("how") == "expert" {
			terms = strings.Split(r.FormValue("q"), " NOT ")
		}
		writeSayings(rw, all, 40, func(words []string) bool {
			has := func(term string) bool { return term == "*" || slices.Contains(words, term) }
			return has(terms[0]) && !slices.ContainsFunc(terms[1:], has)
		})
	})
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if asked := len(w.hits("/search")); len(results) != len(all) || summary.Completeness != probe.Proven || asked > 50 {
		t.Errorf("%d of %d records in %d requests, %s: %v", len(results), len(all), asked, summary.Completeness, summary.Gaps)
	}
}

// fullerSearch has a box on its home page, which leads to a form that also has further controls.
func fullerSearch(controls string, all [][]string) *web {
	return answeredBy(searchBox+`<a href="/search">Search</a>`, func(rw http.ResponseWriter, r *http.Request) {
		if !r.URL.Query().Has("q") {
			fmt.Fprint(rw, `<html><form action=/search role=search><input type=search name=q><input type=hidden name=full value=1>`+controls+`<button>Search</button></form>`)
			return
		}
		terms := strings.Fields(r.FormValue("q"))
		takesAny := r.FormValue("full") != "" && r.FormValue("every") == ""
		if len(terms) == 0 {
			fmt.Fprint(rw, "<html>")
			return
		}
		writeSayings(rw, all, len(all), func(words []string) bool {
			has := func(term string) bool { return slices.Contains(words, term) }
			hasAll := !slices.ContainsFunc(terms, func(term string) bool { return !has(term) })
			return r.FormValue("in") != "files" && (hasAll || takesAny && slices.ContainsFunc(terms, has))
		})
	})
}

func TestTheFullerFormBehindABoxIsAskedFirst(t *testing.T) {
	all := sayings(313)
	for i := range all[:200] {
		all[i] = append(all[i], "the")
	}
	w := fullerSearch(`<label><input type=checkbox name=every value=1 checked> All words</label>
		<label><input type=radio name=in value=text checked> In texts</label><label><input type=radio name=in value=files> In files</label>`, all)
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if len(results) != len(all) || summary.Completeness != probe.Estimated {
		t.Fatalf("%d of %d records, %s: %v", len(results), len(all), summary.Completeness, summary.Gaps)
	}
	if last := results[len(results)-1].Query; len(strings.Fields(strings.Join(last["q"], ""))) < 2 {
		t.Errorf("the last record came from %v, and not from several words at once", last)
	}
}

func TestRowsThatRepeatOnEveryPassMayStillHideRecords(t *testing.T) {
	const size, overlap = 100, 30
	all := sayings(243)
	w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		var found []int
		for i, words := range all {
			if q := r.FormValue("q"); q == "" || slices.Contains(words, q) {
				found = append(found, i)
			}
		}
		page, _ := strconv.Atoi(r.FormValue("page"))
		from := page * size
		rows := min(size, len(found)-from)
		if page == 2 {
			from -= overlap // as when ties are broken anew for each length of list
		}
		fmt.Fprintf(rw, "<html><p>%d results</p><ol>", len(found))
		for _, i := range found[from : from+rows] {
			fmt.Fprintf(rw, `<li><h3><a href="/saying/%d">Saying %d</a></h3><p>%s</p>`, i, i, strings.Join(all[i], " "))
		}
		if fmt.Fprint(rw, "</ol>"); (page+1)*size < len(found) {
			fmt.Fprintf(rw, `<a rel=next href="/search?q=%s&page=%d">Next</a>`, r.FormValue("q"), page+1)
		}
	})
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if len(results) != len(all) {
		t.Errorf("%d of %d records, %s: %v", len(results), len(all), summary.Completeness, summary.Gaps)
	}
}
