package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
)

func writeTrees(rw http.ResponseWriter, from, to int) {
	fmt.Fprint(rw, "<html><ul>")
	for i := from; i < to; i++ {
		fmt.Fprintf(rw, `<li><a href="/tree/%d">Tree number %[1]d</a><p>A tree of the northern forest.</p>`, i)
	}
	fmt.Fprint(rw, "</ul>")
}

func TestAQueryWithTooManyMatchesIsSplit(t *testing.T) {
	const trees, most = 300, 40
	for _, message := range []string{"Too many results, please refine your search.", "Found 300 records. Please narrow your search."} {
		w := newWeb(map[string]string{"/{$}": `<html><form action="/search">Price from <input type=number name=min> to
			<input type=number name=max><button>Search</button></form>`})
		w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
			from, _ := strconv.Atoi(r.FormValue("min"))
			to, err := strconv.Atoi(r.FormValue("max"))
			if err != nil || to >= trees {
				to = trees - 1
			}
			switch {
			case to < from:
				fmt.Fprint(rw, "<html>No results found.")
			case to-from >= most:
				fmt.Fprint(rw, "<html><p>", message)
			default:
				writeTrees(rw, from, to+1)
			}
		})
		if results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != trees || len(w.hits("/search")) > 40 {
			t.Errorf("%q: %d records in %d requests", message, len(results), summary.Requests)
		}
	}
}

func TestPagingOutlastsASetback(t *testing.T) {
	const link = `<a rel="next" href="/search?page=%d">Next</a>`
	const button = `<form method=post action="/search"><input type=hidden name=page value=%d><input type=submit value="Next"></form>`
	busy := func(status int) http.HandlerFunc {
		return func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header().Set("Retry-After", "5")
			rw.WriteHeader(status)
		}
	}
	for name, tc := range map[string]struct {
		pager   string
		setback http.Handler
	}{
		"a session that ends": {link, http.RedirectHandler("/", http.StatusFound)},
		"429 to a POST":       {button, busy(http.StatusTooManyRequests)},
		"503 to a POST":       {button, busy(http.StatusServiceUnavailable)},
	} {
		synctest.Test(t, func(t *testing.T) {
			w, struck := newWeb(map[string]string{"/{$}": "<html>" + searchBox}), false
			w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
				switch page, _ := strconv.Atoi(r.FormValue("page")); {
				case r.FormValue("q") != "":
					fmt.Fprint(rw, "<html>No results found.")
				case page == 3 && !struck:
					struck = true
					tc.setback.ServeHTTP(rw, r)
				default:
					if writeTrees(rw, 7*page, 7*page+7); page < 5 {
						fmt.Fprintf(rw, tc.pager, page+1)
					}
				}
			})
			if results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true}); len(results) != 42 || !struck {
				t.Errorf("%s: %d records of 42", name, len(results))
			}
		})
	}
}
