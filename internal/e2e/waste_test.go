package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func TestAfterAProofOnlyUnknownPagesAreExplored(t *testing.T) {
	const signIn = `<html><form method=post action="/login"><input name=user><input type=password name=password><button>Sign in</button></form>`
	var home strings.Builder
	for i, tree := range trees {
		fmt.Fprintf(&home, `<a href="/tree/%s">%[1]s</a> <a href="/members?from=/page%d">Members</a>`, tree, i)
	}
	w := treeSite(searchBox + home.String() + `<a href="/members?area=shrubs">Shrubs</a>`)
	w.HandleFunc("/members", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("area") == "" {
			fmt.Fprint(rw, signIn)
			return
		}
		fmt.Fprint(rw, `<html><form action="/shrubs" role="search"><input type="search" name="name"><button>Search</button></form>`)
	})
	w.HandleFunc("/shrubs", func(rw http.ResponseWriter, _ *http.Request) { writeTrees(rw, 0, 7) })
	results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if len(results) != len(trees)+7 {
		t.Errorf("got %d records, want those of both forms", len(results))
	}
	if own, variants := len(w.hits("/tree/oak"))+len(w.hits("/tree/elm")), len(w.hits("from=")); own > 0 || variants > 1 {
		t.Errorf("read %d pages of known records, and the page for signing in %d times", own, variants)
	}
}

// withMenu adds a page that lists nine trees, and has a menu to jump to one.
func withMenu(w *web) *web {
	w.HandleFunc("/kinds", func(rw http.ResponseWriter, r *http.Request) {
		from, to := 0, 9
		if _, err := fmt.Sscanf(r.FormValue("kind"), "kind%d", &from); err == nil {
			to = from + 1
		}
		writeTrees(rw, from, to)
		fmt.Fprint(rw, `<form action="/kinds"><label>Category <select name=kind><option value="">All`)
		for i := range 9 {
			fmt.Fprintf(rw, "<option>kind%d", i)
		}
		fmt.Fprint(rw, `</select></label><button>Go</button></form>`)
	})
	return w
}

func TestAMenuOverItsPagesOwnListIsAskedOnlyAsALastResort(t *testing.T) {
	const menu = `<a href="/kinds">Kinds</a>`
	w := withMenu(treeSite(searchBox + menu))
	path, job := storePath(t), hiddenweb.Job{Seeds: []string{"http://trees.test/kinds", "http://trees.test/"}}
	if results, _, _ := storedRun(t, path, w, job, 0); len(results) != len(trees) || len(w.hits("kind=")) != 1 {
		t.Errorf("beside a search: got %d records, and the menu was sent %d times; want %d, and once", len(results), len(w.hits("kind=")), len(trees))
	}
	job.Refresh = true
	if results, _, _ := storedRun(t, path, w, job, 0); len(results) > 0 {
		t.Errorf("a refresh delivered %d records", len(results))
	}
	w, path = withMenu(treeSite(menu)), storePath(t)
	if results, _, _ := storedRun(t, path, w, hiddenweb.Job{}, 0); len(results) != 9 {
		t.Errorf("alone: got %d records, want 9", len(results))
	}
	before := len(w.hits("kind=kind"))
	if results, _, _ := storedRun(t, path, w, hiddenweb.Job{Refresh: true}, 0); len(results) > 0 || len(w.hits("kind=kind")) == before {
		t.Errorf("alone: a refresh did not ask the menu, or found %d changes", len(results))
	}
}

func TestAFormThatWasSetAsideIsNotAskedTheSameAgain(t *testing.T) {
	w := newWeb(map[string]string{"/{$}": "<html>Every tree of the northern forest" + searchBox, "/search": "<html>No results found."})
	crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	asked := map[string]bool{}
	for _, h := range w.hits("/search") {
		if asked[h.url] {
			t.Errorf("%s was asked twice", h.url)
		}
		asked[h.url] = true
	}
	if len(asked) <= 8 {
		t.Errorf("the site's only form got %d queries, and so no last chance", len(asked))
	}
}

func TestDatesAreNotBlamedForAMissingWord(t *testing.T) {
	w := newWeb(map[string]string{"/{$}": `<html><form action="/search"><input type=search name=q>
		<label>From <input type=date name=date_from value="2020-01-01"></label> <label>To <input type=date name=date_to value="2020-01-31"></label>
		<button>Search</button></form>`})
	w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
		switch from := r.FormValue("date_from"); {
		case r.FormValue("q") == "":
			fmt.Fprint(rw, `<html><p class=error>Please enter a search term.`)
		case r.FormValue("q") != "*":
			fmt.Fprint(rw, "<html>No results found.")
		case from < "2019":
			writeTrees(rw, 0, 17)
		default:
			writeTrees(rw, 0, 7)
		}
	})
	// With no total and no word that matches, nothing can show that the list is whole.
	if results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != 17 || summary.Completeness != probe.Unknown {
		t.Errorf("got %d records of 17, %s, in %d requests", len(results), summary.Completeness, summary.Requests)
	}
}

func TestASampleWhoseTotalCountsARecordTwiceIsNoGap(t *testing.T) {
	w := newWeb(map[string]string{"/{$}": "<html>Every tree of the northern forest" + searchBox})
	w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("q") == "northern":
			writeTrees(rw, 12, 19)
		case r.FormValue("q") != "forest":
			fmt.Fprint(rw, "<html>No results found.")
		case r.FormValue("page") == "":
			writeTrees(rw, 0, 9)
			fmt.Fprint(rw, `<p>Results 1 - 9 of 16</p><a rel=next href="/search?q=forest&page=2">Next</a>`)
		default:
			writeTrees(rw, 7, 14)
			fmt.Fprint(rw, "<p>Results 10 - 16 of 16</p>")
		}
	})
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if len(results) != 19 || len(summary.Gaps) > 0 || summary.Completeness == probe.Proven {
		t.Errorf("got %d records of 19, %s, with gaps %v", len(results), summary.Completeness, summary.Gaps)
	}
}
