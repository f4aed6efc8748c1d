package e2e

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// storedJob runs one job again and again in one store.
type storedJob struct {
	t     *testing.T
	path  string
	judge hiddenweb.ResponseJudge
	runs  int
}

// run crawls the site the first time, and refreshes it after that. It counts the results by their change.
func (j *storedJob) run(site http.RoundTripper) (map[hiddenweb.Change]int, hiddenweb.Summary) {
	t := j.t
	t.Helper()
	store, err := sqlite.Open(j.path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	}()
	changes, job := map[hiddenweb.Change]int{}, hiddenweb.Job{Seeds: []string{"http://trees.test/"}, Refresh: j.runs > 0}
	j.runs++
	engine := newEngine(t, hiddenweb.Config{Fetcher: site, Store: store, Judge: j.judge})
	summary, err := engine.Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
		changes[r.Change]++
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return changes, summary
}

func answeredBy(home string, search http.HandlerFunc) *web {
	w := newWeb(map[string]string{"/{$}": "<html><title>Every tree of the forest</title>" + home})
	w.HandleFunc("/search", search)
	return w
}

// firstTrees lists so many trees for the empty query, and none for a word.
func firstTrees(n int) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" || n == 0 {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		writeTrees(rw, 0, n)
		fmt.Fprintf(rw, "<p>%d results</p>", n)
	}
}

func TestARefreshThatIsNotAnsweredMarksNothingGone(t *testing.T) {
	page := func(text string) http.HandlerFunc {
		return func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "<html>", text) }
	}
	for name, tc := range map[string]struct {
		answer http.HandlerFunc
		judge  hiddenweb.ResponseJudge
	}{
		"a maintenance page":           {answer: page("<h1>Down for maintenance</h1><p>We will be back soon.")},
		"one in an unknown language":   {answer: page("<h1>Huoltokatko</h1><p>Palaamme pian asiaan.")},
		"a consent page":               {answer: page("<h1>Your privacy</h1><p>We use cookies.<form method=post action=/consent><button>Accept all</button></form>")},
		"a redirect home":              {answer: http.RedirectHandler("/", http.StatusFound).ServeHTTP},
		"a selector that fits no more": {answer: page(`<div><a href="/tree/1">Tree number 1</a></div>`), judge: response.Judge{Records: "ul > li"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				job := &storedJob{t: t, path: storePath(t), judge: tc.judge}
				if _, summary := job.run(answeredBy(searchBox, firstTrees(13))); summary.Distinct != 13 || summary.Err() != nil {
					t.Fatalf("the crawl has %d records: %v", summary.Distinct, summary.Err())
				}
				if changes, summary := job.run(answeredBy(searchBox, tc.answer)); len(changes) > 0 || summary.Distinct != 13 || summary.Err() == nil {
					t.Errorf("got the changes %v, %d records, and %s", changes, summary.Distinct, summary.Completeness)
				}
				// What has really gone is still noticed, once the site answers.
				if changes, summary := job.run(answeredBy(searchBox, firstTrees(11))); !maps.Equal(changes, map[hiddenweb.Change]int{hiddenweb.Gone: 2}) || summary.Err() != nil {
					t.Errorf("afterwards, got the changes %v: %v", changes, summary.Err())
				}
			})
		})
	}
}

func TestARefreshFindsWhatTheCrawlHadNoSignOf(t *testing.T) {
	byKind := func(shrubs int) *web {
		const form = `<form action="/search" role="search"><label>Kind <select name=kind><option>tree<option>shrub</select></label><input type=search name=q><button>Search</button></form>`
		return answeredBy(form, func(rw http.ResponseWriter, r *http.Request) {
			if r.FormValue("kind") == "tree" || shrubs == 0 || r.FormValue("q") != "" {
				firstTrees(map[string]int{"tree": 13}[r.FormValue("kind")])(rw, r)
				return
			}
			writeTrees(rw, 100, 100+shrubs)
		})
	}
	twoForms := answeredBy(searchBox+`<form action="/shrubs" role="search"><input type=search name=name><button>Search</button></form>`, firstTrees(13))
	twoForms.HandleFunc("/shrubs", func(rw http.ResponseWriter, _ *http.Request) { writeTrees(rw, 100, 107) })
	for name, sites := range map[string][2]*web{
		"records under an option that had none": {byKind(0), byKind(7)},
		"records behind a form that had none":   {answeredBy(searchBox, firstTrees(0)), answeredBy(searchBox, firstTrees(7))},
		"a new form on a known page":            {answeredBy(searchBox, firstTrees(13)), twoForms},
	} {
		job := &storedJob{t: t, path: storePath(t)}
		_, first := job.run(sites[0])
		if changes, summary := job.run(sites[1]); !maps.Equal(changes, map[hiddenweb.Change]int{hiddenweb.Added: 7}) || summary.Distinct != first.Distinct+7 {
			t.Errorf("%s: got the changes %v, and %d records after %d; want 7 new ones", name, changes, summary.Distinct, first.Distinct)
		}
	}
}

func TestARowWithoutLinksChangesWhenItGainsAnIcon(t *testing.T) {
	icon := ""
	site := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		fmt.Fprint(rw, "<html><p>8 results</p><table><tr><th>Name<th>Number<th>Town<th>Status")
		for n := range 8 {
			fmt.Fprintf(rw, "<tr><td>%s<td>P-%d<td>%s<td>", newPermit(n).name, 1000+n, newPermit(n).town)
			if n == 3 {
				fmt.Fprint(rw, icon)
			}
		}
		fmt.Fprint(rw, "</table>")
	})
	f := newFeed(t, newPermitSite(0), "records: {key: [Number]}")
	f.serves = site
	f.expect("the first crawl", changeCounts{"": 8})
	f.expect("a quiet night", changeCounts{})
	icon = `<img src="/revoked.png" alt="Revoked">`
	f.expect("a permit is revoked", changeCounts{hiddenweb.Changed: 1})
}
