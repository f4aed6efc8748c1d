package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

type fetcherFunc func(*http.Request) (*http.Response, error)

func (f fetcherFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// storedRun is one process's run of a job: a new engine and a newly opened store. It is stopped at
// its request number stopAt, if that is not 0.
func storedRun(t *testing.T, path string, site http.RoundTripper, job hiddenweb.Job, stopAt int) (results []*hiddenweb.Result, requests int, done bool) {
	t.Helper()
	store, err := sqlite.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	}()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var sent atomic.Int64
	fetcher := fetcherFunc(func(r *http.Request) (*http.Response, error) {
		if int(sent.Add(1)) == stopAt {
			stop()
			return nil, ctx.Err()
		}
		return site.RoundTrip(r)
	})
	if job.Seeds == nil {
		job.Seeds = []string{"http://site.test/"}
	}
	_, err = newEngine(t, hiddenweb.Config{Fetcher: fetcher, Store: store}).Crawl(ctx, job, func(_ context.Context, r *hiddenweb.Result) error {
		results = append(results, r)
		return nil
	})
	if err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	return results, int(sent.Load()), err == nil
}

func ids(results []*hiddenweb.Result) []string {
	var ids []string
	for _, r := range results {
		ids = append(ids, r.ID)
	}
	slices.Sort(ids)
	return ids
}

func storePath(t *testing.T) string { return filepath.Join(t.TempDir(), "crawl.db") }

func TestAnInterruptedCrawlEndsAsAnUnbrokenOne(t *testing.T) {
	const allowance = 8 // repeated requests for each stop
	for name, tc := range map[string]struct {
		change    func(*simsite.Site)
		cars      bool
		details   bool
		allowance int
	}{
		"keywords":       {change: func(s *simsite.Site) { s.Ranked, s.Cap = true, 40 }},
		"one long query": {change: func(s *simsite.Site) { s.MatchAll, s.PageSize = true, 4 }},
		"larger pages":   {change: func(s *simsite.Site) { s.PageSize, s.PageSizes = 5, []int{15} }},
		"cursors":        {change: func(s *simsite.Site) { s.MatchAll, s.PageSize, s.Paging = true, 4, simsite.Cursor }},
		"buttons by POST": {change: func(s *simsite.Site) {
			s.MatchAll, s.PageSize, s.POST, s.Paging = true, 4, true, simsite.PageButtons
		}},
		"splitting":      {cars: true, change: func(s *simsite.Site) { s.Cap, s.PageSize = 20, 5 }},
		"details":        {details: true, change: func(s *simsite.Site) { s.MatchAll, s.PageSize = true, 50 }},
		"tokens, by GET": {cars: true, change: func(s *simsite.Site) { s.Cap, s.PageSize, s.Tokens = 20, 5, true }},
		"token-bound buttons": {cars: true, allowance: 12, change: func(s *simsite.Site) {
			s.Cap, s.PageSize, s.POST, s.Tokens, s.Paging = 20, 5, true, true, simsite.PageButtons
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name != "splitting" {
				testenv.Long(t)
			}
			if !slices.Contains([]string{"splitting", "keywords", "cursors", "token-bound buttons", "details"}, name) {
				testenv.Repeats(t, "the other kinds of site")
			}
			site := simsite.Cars(150, 1)
			if !tc.cars {
				site = simsite.Books(150, 1)
			}
			tc.change(site)
			job := hiddenweb.Job{AllowPOST: true, Details: tc.details}
			want, unbroken, _ := storedRun(t, storePath(t), site, job, 0)

			var got []*hiddenweb.Result
			path, random, total, stops := storePath(t), rand.New(rand.NewPCG(1, 2)), 0, 0
			for done := false; !done; stops++ {
				results, requests, finished := storedRun(t, path, site, job, 3+random.IntN(max(15, unbroken/4)))
				if got, total, done = append(got, results...), total+requests, finished; stops > 100 {
					t.Fatal("it makes no progress")
				}
			}
			if !slices.Equal(ids(got), ids(want)) || len(want) < 145 {
				t.Errorf("delivered %d results, and an unbroken crawl %d", len(got), len(want))
			}
			if stops--; stops < 2 || total > unbroken+stops*max(allowance, tc.allowance) {
				t.Errorf("%d requests with %d stops, and %d with none", total, stops, unbroken)
			}
			if results, requests, _ := storedRun(t, path, site, job, 0); len(results) > 0 || requests > 0 {
				t.Errorf("a finished job gave %d results for %d requests", len(results), requests)
			}
			assertNoTokens(t, path, site)
		})
	}
}

// assertNoTokens looks for every long value that the site was sent but no query held.
func assertNoTokens(t *testing.T, path string, site *simsite.Site) {
	t.Helper()
	if !site.Tokens {
		return
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	tokens := 0
	for _, request := range site.Requests() {
		for name, values := range request.Values {
			if strings.Contains(name, "token") || strings.Contains(name, "csrf") {
				if tokens++; bytes.Contains(file, []byte(values[0])) {
					t.Fatalf("the store holds %s=%s", name, values[0])
				}
			}
		}
	}
	if tokens == 0 {
		t.Error("the site was sent no token")
	}
}

// The site keeps the search in the visitor's session, which a restart loses.
func TestPagingBoundToASessionBeginsAgain(t *testing.T) {
	w := newWeb(map[string]string{"/{$}": "<html>tree" + searchBox})
	list := func(rw http.ResponseWriter, page int) {
		fmt.Fprint(rw, "<html><ul>")
		for i := range 5 {
			fmt.Fprintf(rw, `<li><a href="/tree/%d">Tree number %[1]d</a><p>A tree of the northern forest.</p>`, page*5+i)
		}
		if fmt.Fprint(rw, "</ul>"); page < 9 {
			fmt.Fprintf(rw, `<a rel="next" href="/more?page=%d">Next</a>`, page+1)
		}
	}
	w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		http.SetCookie(rw, &http.Cookie{Name: "search", Value: "1"})
		list(rw, 0)
	})
	w.HandleFunc("/more", func(rw http.ResponseWriter, r *http.Request) {
		var page int
		if _, err := fmt.Sscan(r.FormValue("page"), &page); err != nil || len(r.Cookies()) == 0 {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		list(rw, page)
	})
	path := storePath(t)
	before, _, _ := storedRun(t, path, w, hiddenweb.Job{}, 8)
	after, _, _ := storedRun(t, path, w, hiddenweb.Job{}, 0)
	if len(before) == 0 || len(after) == 0 || len(before)+len(after) != 50 {
		t.Errorf("%d records before the stop and %d after, want 50 in all", len(before), len(after))
	}
}

func TestASpentBudgetIsRenewedByTheNextRun(t *testing.T) {
	site, path := simsite.Cars(500, 1), storePath(t)
	var got []*hiddenweb.Result
	for range 4 {
		results, requests, _ := storedRun(t, path, site, hiddenweb.Job{MaxRequests: 12}, 0)
		if got = append(got, results...); requests > 12 {
			t.Errorf("made %d requests", requests)
		}
	}
	if len(got) != 500 {
		t.Errorf("got %d records, want 500", len(got))
	}
}

func TestASeedThatFailedIsTriedAgain(t *testing.T) {
	path := storePath(t)
	store, err := sqlite.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = newEngine(t, hiddenweb.Config{Fetcher: newWeb(nil), Store: store}).Crawl(t.Context(), hiddenweb.Job{Seeds: []string{"http://site.test/"}}, discard)
	if closeErr := store.Close(); err == nil || closeErr != nil {
		t.Fatalf("the crawl's error is %v, and closing's %v", err, closeErr)
	}
	if results, _, _ := storedRun(t, path, treeSite(searchBox), hiddenweb.Job{}, 0); len(results) != len(trees) {
		t.Errorf("got %d records, want %d", len(results), len(trees))
	}
}

// shelf is a site whose records keep their links while others come and go.
func shelf(books map[string]string, failing string) *web {
	w := newWeb(map[string]string{"/{$}": "<html>Poems and novels" + searchBox})
	w.HandleFunc("/search", func(rw http.ResponseWriter, r *http.Request) {
		word := r.FormValue("q")
		if word == failing {
			http.Error(rw, "not now", http.StatusNotImplemented)
			return
		}
		var items strings.Builder
		for _, title := range slices.Sorted(maps.Keys(books)) {
			if slices.Contains(strings.Fields(books[title]), word) {
				fmt.Fprintf(&items, `<li><h3><a href="/book/%s">%[1]s</a></h3><p>%s</p></li>`, title, books[title])
			}
		}
		if items.Len() == 0 {
			fmt.Fprint(rw, "<html><p>No results found.</p>")
			return
		}
		fmt.Fprintf(rw, "<html><h1>Results</h1><ul>%s</ul>", &items)
	})
	return w
}

func TestRefreshReportsWhatIsNewChangedOrGone(t *testing.T) {
	books := map[string]string{
		"Alder": "poems about rivers and rain", "Bramble": "poems about hedges and rain", "Clover": "poems about meadows and bees",
		"Dock": "novels about ships and rain", "Elder": "novels about witches and bees", "Fern": "novels about forests and shade",
	}
	path := storePath(t)
	_, first, _ := storedRun(t, path, shelf(books, "-"), hiddenweb.Job{}, 0)
	refresh := func(failing string) (map[string]hiddenweb.Change, int) {
		results, requests, _ := storedRun(t, path, shelf(books, failing), hiddenweb.Job{Refresh: true}, 0)
		changes := map[string]hiddenweb.Change{}
		for _, r := range results {
			changes[r.Title] = r.Change
		}
		return changes, requests
	}

	delete(books, "Clover")
	books["Dock"], books["Gorse"] = "novels about ships and rain and fog", "poems about heaths and fire"
	want := map[string]hiddenweb.Change{"Clover": hiddenweb.Gone, "Dock": hiddenweb.Changed, "Gorse": hiddenweb.Added}
	if got, _ := refresh("-"); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, requests := refresh("-"); len(got) > 0 || requests >= first/2 {
		t.Errorf("with nothing changed, got %v for %d requests, after a crawl of %d", got, requests, first)
	}
}

func TestARecordIsNotGoneWhileOneOfItsQueriesFails(t *testing.T) {
	books := map[string]string{"Alder": "poems about rain", "Bramble": "poems about hedges", "Clover": "poems about bees", "Dock": "novels about ships"}
	path := storePath(t)
	results, _, _ := storedRun(t, path, shelf(books, "-"), hiddenweb.Job{}, 0)
	finder := results[slices.IndexFunc(results, func(r *hiddenweb.Result) bool { return r.Title == "Clover" })].Query["q"][0]
	delete(books, "Clover")
	if results, _, _ := storedRun(t, path, shelf(books, finder), hiddenweb.Job{Refresh: true}, 0); len(results) > 0 {
		t.Errorf("%s is %s, though %q was not answered", results[0].Title, results[0].Change, finder)
	}
}

func TestAResumedLocateReportsEachFormOnce(t *testing.T) {
	world, path := hiddenwebtest.NewWorld(1), storePath(t)
	world.Job.MaxRequests = 150
	reports := map[string]int{}
	for run := range 4 {
		store, err := sqlite.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		_, err = newEngine(t, hiddenweb.Config{Fetcher: world.Web, Store: store, Concurrency: 1}).Locate(t.Context(), world.Job,
			func(_ context.Context, form *hiddenweb.Form) error {
				if reports[form.Model.Action]++; reports[form.Model.Action] > 1 {
					t.Errorf("%s was reported again in run %d", form.Model.Action, run)
				}
				return nil
			})
		if err := errors.Join(err, store.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if len(reports) < 8 {
		t.Errorf("found only %d forms", len(reports))
	}
}

func TestRefreshGoesOnWithAFormThatWasCutOff(t *testing.T) {
	testenv.Slow(t)
	for _, status := range []int{http.StatusNotImplemented, http.StatusForbidden} {
		site := simsite.Books(60, 1)
		site.MatchAll, site.PageSize = true, 5
		sent := 0
		failing := fetcherFunc(func(r *http.Request) (*http.Response, error) {
			if sent++; sent > 8 {
				return &http.Response{StatusCode: status, Header: http.Header{}, Body: http.NoBody}, nil
			}
			return site.RoundTrip(r)
		})
		path := storePath(t)
		first, _, _ := storedRun(t, path, failing, hiddenweb.Job{}, 0)
		rest, _, _ := storedRun(t, path, site, hiddenweb.Job{Refresh: true}, 0)
		if len(first) == 0 || len(rest) == 0 || len(first)+len(rest) != 60 {
			t.Errorf("HTTP %d: %d records and then %d, of 60", status, len(first), len(rest))
		}
	}
}

func TestAFallbackFormSurvivesAResume(t *testing.T) {
	newJob := func(budget int) hiddenweb.Job {
		table, err := matcher.Read(strings.NewReader("attribute,weight,values\nMake,0.1,Ford\nYear,0.1,2015\nEngine,1,V8\n"))
		if err != nil {
			t.Fatal(err)
		}
		return hiddenweb.Job{Seeds: []string{"http://cars.test/"}, Table: table, MaxRequests: budget}
	}
	site := simsite.Cars(60, 1)
	site.Fields = site.Fields[:2]
	unbroken, summary := crawl(t, hiddenweb.Config{Fetcher: site}, newJob(0))
	if len(unbroken) != 60 || summary.Forms[0].Match.Relevant {
		t.Fatalf("%d records, from a form that should be a fallback: %+v", len(unbroken), summary.Forms[0].Match)
	}
	path := storePath(t)
	early, _, _ := storedRun(t, path, site, newJob(3), 0)
	if late, _, _ := storedRun(t, path, site, newJob(0), 0); len(early) != 0 || len(late) != 60 {
		t.Errorf("%d records before the budget ended and %d after, want 0 and 60", len(early), len(late))
	}
}
