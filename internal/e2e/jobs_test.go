//go:build unix

package e2e

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// licences is a host with several registers, each of which numbers its holders from 1. A search is
// in the register that its path names, or else its parameter "kind", or else its user name.
type licences map[string][]string

func newLicences() licences {
	l := licences{}
	for _, register := range []string{"nurses", "doctors", "north", "south", "guides"} {
		for _, name := range []string{"Abara", "Brandt", "Chen", "Dumas"} {
			l[register] = append(l[register], name+" of the "+register)
		}
	}
	return l
}

func (l licences) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "text/html")
	user, _, _ := r.BasicAuth()
	folder, isSearch := strings.CutSuffix(r.URL.Path, "/search")
	switch {
	case isSearch:
		_, _ = fmt.Fprint(w, `<table><tr><th>Licence</th><th>Holder</th><th>Town</th></tr>`)
		for i, holder := range l[cmp.Or(strings.Trim(folder, "/"), r.FormValue("kind"), user)] {
			_, _ = fmt.Fprintf(w, `<tr><td>L%03d</td><td>%s</td><td>Leeds</td></tr>`, i+1, holder)
		}
		_, _ = fmt.Fprint(w, `</table>`)
	case strings.HasSuffix(r.URL.Path, "/"):
		_, _ = fmt.Fprintf(w, `<form action="search" role="search"><input type="search" name="q"><input type="hidden" name="kind" value="%s"><button>Search</button></form>`, r.FormValue("kind"))
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return w.Result(), nil
}

// run returns how many records the job delivered.
func (l licences) run(t *testing.T, store *hiddenweb.Store, job hiddenweb.Job) int {
	t.Helper()
	results, _ := crawl(t, hiddenweb.Config{Fetcher: l, Store: store}, job)
	return len(results)
}

func byLicence(path string) hiddenweb.Job {
	page := "http://licences.test" + path
	return hiddenweb.Job{Seeds: []string{page}, Recipe: &recipe.Recipe{Page: page, Records: recipe.Records{Key: recipe.Values{"Licence"}}}}
}

func asAccount(login string) hiddenweb.Job {
	return hiddenweb.Job{Seeds: []string{"http://" + login + "@licences.test/"}}
}

func refreshed(job hiddenweb.Job) hiddenweb.Job {
	job.Refresh = true
	return job
}

var holderField = regexp.MustCompile(`"Holder":"([^"]*)"`)

// assertHolders checks that the export has these registers as they stand, and nothing else.
func (l licences) assertHolders(t *testing.T, a *archive.Archive, registers ...string) {
	t.Helper()
	var export bytes.Buffer
	if _, err := a.WriteJSONLines(t.Context(), &export, archive.Filter{}); err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, match := range holderField.FindAllStringSubmatch(export.String(), -1) {
		got = append(got, match[1])
	}
	for _, register := range registers {
		want = append(want, l[register]...)
	}
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the export has\n%q, want\n%q", got, want)
	}
}

// inEachStore runs tests on a new store of each kind.
func inEachStore(t *testing.T, tests map[string]func(*testing.T, *hiddenweb.Store)) {
	runAll := func(t *testing.T, open func(*testing.T) (*hiddenweb.Store, error)) {
		for name, test := range tests {
			t.Run(name, func(t *testing.T) {
				store, err := open(t)
				if err != nil {
					t.Fatal(err)
				}
				defer func() { _ = store.Close() }()
				test(t, store)
			})
		}
	}
	t.Run("SQLite", func(t *testing.T) {
		runAll(t, func(t *testing.T) (*hiddenweb.Store, error) { return sqlite.Open(storePath(t)) })
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		server := testenv.Postgres(t)
		runAll(t, func(t *testing.T) (*hiddenweb.Store, error) {
			return postgres.Open(t.Context(), server.Database(), postgres.Config{})
		})
	})
}

func TestJobsStayApartAndTheLatestReadingWins(t *testing.T) {
	inEachStore(t, map[string]func(*testing.T, *hiddenweb.Store){
		"two registers with the same keys": twoRegisters,
		"two registers behind one form":    twoRegistersBehindOneForm,
		"two learned recipes":              twoLearnedRecipes,
		"two pages with the same form":     twoPagesWithTheSameForm,
		"the older job is refreshed":       olderJobRefreshed,
		"two accounts":                     twoAccounts,
	})
}

func twoRegisters(t *testing.T, store *hiddenweb.Store) {
	l, a := newLicences(), archive.New(store)
	for _, path := range []string{"/nurses/", "/doctors/"} {
		job := byLicence(path)
		job.Name = "health"
		l.run(t, store, job)
	}
	l.assertHolders(t, a, "nurses", "doctors")
	l.assertHolders(t, a.Named("health"), "nurses", "doctors")

	get := func(query string) string {
		w := httptest.NewRecorder()
		a.Handler().ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/"+query, nil))
		return w.Body.String()
	}
	for _, holder := range []string{"Chen of the nurses", "Chen of the doctors"} {
		link := regexp.MustCompile(`href="(\?[^"]*record=[^"]*)"`).FindStringSubmatch(get("?q=" + strings.ReplaceAll(holder, " ", "+")))
		if link == nil || !strings.Contains(get(strings.NewReplacer("&amp;", "&", "&#43;", "+").Replace(link[1])), ">"+holder+"<") {
			t.Errorf("%q does not lead to the page of %s", link, holder)
		}
	}
}

func twoRegistersBehindOneForm(t *testing.T, store *hiddenweb.Store) {
	l := newLicences()
	for _, kind := range []string{"nurses", "doctors"} {
		job := byLicence("/")
		job.Recipe.Fixed = map[string]recipe.Values{"kind": {kind}}
		l.run(t, store, job)
	}
	l.assertHolders(t, archive.New(store), "nurses", "doctors")
}

func twoLearnedRecipes(t *testing.T, store *hiddenweb.Store) {
	l := newLicences()
	for _, want := range []int{4, 0} { // records, and then changes
		for _, path := range []string{"/nurses/", "/doctors/", "/guides/"} {
			job := refreshed(byLicence(path))
			job.Recipe.Learned = []string{"page"}
			if got := l.run(t, store, job); got != want {
				t.Errorf("%s gave %d results, want %d", path, got, want)
			}
		}
	}
	l.assertHolders(t, archive.New(store), "nurses", "doctors", "guides")
}

func twoPagesWithTheSameForm(t *testing.T, store *hiddenweb.Store) {
	l := newLicences()
	l.run(t, store, byLicence("/?kind=nurses"))
	l.run(t, store, byLicence("/?kind=doctors"))
	l.assertHolders(t, archive.New(store), "nurses", "doctors")
}

func olderJobRefreshed(t *testing.T, store *hiddenweb.Store) {
	l, older, newer := newLicences(), byLicence("/guides/"), byLicence("/guides/")
	newer.AllowPOST = true
	l.run(t, store, older)
	l.run(t, store, newer)
	before := l["guides"]
	l["guides"] = []string{before[0], "Brandt, revoked", before[2]}
	l.run(t, store, refreshed(older))
	l.assertHolders(t, archive.New(store), "guides")
	var report strings.Builder
	if err := archive.New(store).WriteReport(t.Context(), &report); err != nil || !strings.Contains(report.String(), "3 records from") {
		t.Errorf("the report has another count than 3 (%v)", err)
	}

	// To the newer job nothing has changed, yet its reading is now the latest.
	l["guides"] = before
	l.run(t, store, refreshed(newer))
	l.assertHolders(t, archive.New(store), "guides")
}

func twoAccounts(t *testing.T, store *hiddenweb.Store) {
	l := newLicences()
	l.run(t, store, hiddenweb.Job{Seeds: []string{"http://licences.test/"}})
	// Some sites have one user name for all, and a token as the password.
	for _, login := range []string{"north:one", "south:one", "south:two"} {
		if got := l.run(t, store, asAccount(login)); got != 4 {
			t.Errorf("%s got %d records, want its 4", login, got)
		}
	}
	if got := l.run(t, store, refreshed(asAccount("north:one"))); got != 0 {
		t.Errorf("a refresh of the first account found %d changes", got)
	}
}

func TestAStoredJobThatSignsInNeedsAName(t *testing.T) {
	jar, _ := cookiejar.New(nil) // it never fails
	for name, config := range map[string]hiddenweb.Config{
		"Jar":     {Jar: jar},
		"Prepare": {Prepare: func(context.Context, *hiddenweb.Visit) error { return nil }},
	} {
		store, err := sqlite.Open(storePath(t))
		if err != nil {
			t.Fatal(err)
		}
		config.Store, config.Fetcher = store, newLicences()
		engine, job := newEngine(t, config), byLicence("/nurses/")
		if _, err := engine.Crawl(t.Context(), job, discard); err == nil || !strings.Contains(err.Error(), "Job.Name") {
			t.Errorf("%s: got %v, want to be asked for a name", name, err)
		}
		job.Name = "ann"
		if _, err := engine.Crawl(t.Context(), job, discard); err != nil {
			t.Errorf("%s, with a name: %v", name, err)
		}
		_ = store.Close()
	}
}
