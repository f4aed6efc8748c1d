package e2e

import (
	"errors"
	"net/http"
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
