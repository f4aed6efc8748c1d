package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

func TestFurtherRecipesAreFollowedAndRefreshed(t *testing.T) {
	inEachStore(t, map[string]func(*testing.T, *hiddenweb.Store){"two searches": func(t *testing.T, store *hiddenweb.Store) {
		deep := 131
		w := newWeb(map[string]string{"/a": "<html>" + boxFor("/side"), "/b": "<html>" + boxFor("/deep")})
		w.Handle("/side", wellSearch(0, 43))
		w.HandleFunc("/deep", func(rw http.ResponseWriter, r *http.Request) { wellSearch(100, deep)(rw, r) })
		both, err := recipe.Parse([]byte("page: http://trees.test/a\nalso:\n  - page: http://trees.test/b\n    columns: {place: {from: Parish}}\n"))
		if err != nil {
			t.Fatal(err)
		}
		config, job := hiddenweb.Config{Fetcher: w, Store: store}, hiddenweb.Job{Seeds: []string{}, Recipe: both}
		results, summary := crawl(t, config, job)
		if len(results) != 74 || summary.Completeness != probe.Proven {
			t.Fatalf("%d records, %s", len(results), summary.Completeness)
		}
		if first, last := results[0].Fields, results[73].Fields; first["place"] != "" || last["place"] == "" {
			t.Errorf("the columns are those of the second recipe alone, but the fields are %v and %v", first, last)
		}
		deep, job.Refresh = deep+1, true
		if results, summary = crawl(t, config, job); len(results) != 1 || summary.Completeness != probe.Proven {
			t.Errorf("the refresh has %d changes, and is %s", len(results), summary.Completeness)
		}
	}})
}

func TestAnErrorInAFurtherRecipeHasItsLine(t *testing.T) {
	for text, line := range map[string]int{
		"page: http://trees.test/a\nalso:\n  - page: http://trees.test/b\n    cap: -1\n":                           4,
		"page: http://trees.test/a\nalso:\n  - form: '0'\n":                                                        3,
		"page: http://trees.test/a\nalso:\n  - page: http://trees.test/b\n    also: {page: http://trees.test/c}\n": 4,
	} {
		_, err := recipe.Parse([]byte(text))
		if misfit, ok := errors.AsType[*recipe.Error](err); !ok || misfit.Line != line {
			t.Errorf("%q: %v, want line %d", text, err, line)
		}
	}
}

func TestAFurtherRecipeWhosePageFailsIsAGap(t *testing.T) {
	inEachStore(t, map[string]func(*testing.T, *hiddenweb.Store){"and is tried again": func(t *testing.T, store *hiddenweb.Store) {
		isDown := true
		w := newWeb(map[string]string{"/a": "<html>" + boxFor("/side")})
		w.Handle("/side", wellSearch(0, 43))
		w.Handle("/deep", wellSearch(100, 131))
		w.HandleFunc("/b", func(rw http.ResponseWriter, _ *http.Request) {
			if isDown {
				rw.WriteHeader(http.StatusForbidden)
				return
			}
			fmt.Fprint(rw, "<html>"+boxFor("/deep"))
		})
		both, err := recipe.Parse([]byte("page: http://trees.test/a\nalso:\n  - page: http://trees.test/b\n"))
		if err != nil {
			t.Fatal(err)
		}
		config, job := hiddenweb.Config{Fetcher: w, Store: store}, hiddenweb.Job{Seeds: []string{}, Recipe: both}
		if _, summary := crawl(t, config, job); summary.Completeness != probe.Incomplete || len(summary.Gaps) != 1 {
			t.Errorf("the job is %s, with the gaps %v", summary.Completeness, summary.Gaps)
		}
		isDown = false
		if _, summary := crawl(t, config, job); summary.Completeness != probe.Proven || summary.Records != 74 {
			t.Errorf("once the page is back the job is %s, with %d records and the gaps %v", summary.Completeness, summary.Records, summary.Gaps)
		}
	}})
}

func TestAPasswordInAFurtherRecipeIsRefusedUnprinted(t *testing.T) {
	w := newWeb(map[string]string{"/a": "<html>" + boxFor("/side")})
	w.Handle("/side", wellSearch(0, 43))
	both := &recipe.Recipe{Page: "http://trees.test/a", Also: []recipe.Recipe{{Page: "http://ann:sesame@trees.test/gone"}}}
	_, err := newEngine(t, hiddenweb.Config{Fetcher: w}).Crawl(t.Context(), hiddenweb.Job{Recipe: both}, discard)
	if err == nil || !strings.Contains(err.Error(), "no user name or password") || strings.Contains(err.Error(), "sesame") {
		t.Errorf("the error is %v", err)
	}
}
