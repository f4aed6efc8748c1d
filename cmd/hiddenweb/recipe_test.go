package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestASavedRecipeGivesTheRecordsForLessUntilTheSiteShrinks(t *testing.T) {
	site, saved := hiddenwebtest.Register(230, 1), filepath.Join(t.TempDir(), "site.yaml")
	home := serve(t, site)
	first := command(t.Context(), local("crawl", home, "--save-recipe", saved)...)
	cost := len(site.Requests())
	second := command(t.Context(), local("crawl", "--recipe", saved)...)
	sameLines(t, "by the recipe", ids(t, second), ids(t, first))
	if again := len(site.Requests()) - cost; again >= cost {
		t.Errorf("%d requests, and %d by the recipe", cost, again)
	}

	text, err := os.ReadFile(saved)
	if err != nil {
		t.Fatal(err)
	}
	smaller := file(t, "smaller.yaml", strings.ReplaceAll(string(text), home, serve(t, hiddenwebtest.Register(101, 1))))
	if o := command(t.Context(), local("crawl", "--recipe", smaller, "--save-recipe", smaller)...); o.status != exitUnmet || !strings.Contains(o.stderr, "got 101 records, and expected at least 184") {
		t.Errorf("status %d: %s", o.status, o.stderr)
	}
}

func TestASavedRecipeCoversEachFormWithRecordsOfItsOwn(t *testing.T) {
	mux, requests := http.NewServeMux(), atomic.Int64{}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<html><a href="/about">About</a> <a href="/boats/">Boats</a> <a href="/berths/">Berths</a>`)
	})
	for register, size := range map[string]int{"boats": 43, "berths": 27} {
		mux.HandleFunc("/"+register+"/{$}", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<html><form action="find"><input name="q"><button>Search</button></form>`)
		})
		mux.HandleFunc("/"+register+"/find", func(w http.ResponseWriter, r *http.Request) {
			var rows []string
			for i := range size {
				if name := []string{"heron", "otter", "curlew"}[i%3]; strings.Contains(name, r.FormValue("q")) {
					rows = append(rows, fmt.Sprintf(`<li><h3><a href="/%s/%d">%s %d</a></h3><p>Entered in book %d.</p>`, register, i, name, i, i%5))
				}
			}
			fmt.Fprintf(w, `<html><p>%d results</p><ul class="results">%s</ul>`, len(rows), strings.Join(rows, ""))
		})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		mux.ServeHTTP(w, r)
	}))
	defer server.Close()
	saved := filepath.Join(t.TempDir(), "site.yaml")
	first := ids(t, command(t.Context(), local("crawl", server.URL, "--save-recipe", saved)...))
	cost := requests.Swap(0)
	for range 2 { // the second time by the recipe that the first has saved
		again := ids(t, command(t.Context(), local("crawl", "--recipe", saved, "--save-recipe", saved)...))
		if spent := requests.Swap(0); len(first) != 70 || len(again) != 70 || spent >= cost {
			t.Fatalf("%d records in %d requests, and %d in %d by the recipe", len(first), cost, len(again), spent)
		}
	}
}

func ids(t *testing.T, o outcome) (ids []string) {
	t.Helper()
	for _, r := range lines[hiddenweb.Result](t, o) {
		ids = append(ids, r.ID)
	}
	slices.Sort(ids)
	return ids
}

func TestARecipeCanBeTriedWithoutSubmitting(t *testing.T) {
	site := hiddenwebtest.Register(30, 1)
	home := serve(t, site)
	known := file(t, "site.yaml", "page: "+home+"\nfixed: {Profession: Nurse}\neach: [{field: Last name, values: [sm]}]\n")
	planned := lines[plannedJSON](t, command(t.Context(), local("crawl", "--recipe", known, "--dry-run")...))
	seen := command(t.Context(), "inspect", home, "--allow-private", "--recipe", known)
	if len(planned) != 1 || !strings.Contains(planned[0].URL, "=sm") || len(planned[0].Query) != 2 || !strings.Contains(seen.stdout, "=sm") || len(site.Requests()) != 4 {
		t.Errorf("planned %v, and inspect gave %.300s%s after %d requests", planned, seen.stdout, seen.stderr, len(site.Requests()))
	}
	wrong := file(t, "wrong.yaml", "page: "+home+"\nfixed: {Job: Nurse}\n")
	if o := command(t.Context(), "inspect", home, "--allow-private", "--recipe", wrong); o.status == exitDone || !strings.Contains(o.stderr, "wrong.yaml, line 2") {
		t.Errorf("status %d: %s", o.status, o.stderr)
	}
}

func TestARecipeReachesWorkers(t *testing.T) {
	testenv.Slow(t) // it waits for a lease to run out
	database := testenv.Postgres(t).Database()
	site, begun := hiddenwebtest.Register(60, 1), make(chan struct{})
	var first atomic.Bool
	home := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if first.CompareAndSwap(false, true) {
			close(begun)
			<-r.Context().Done()
		}
		site.ServeHTTP(w, r)
	}))
	known := file(t, "site.yaml", "page: "+home+"\nfixed: {Profession: Nurse}\ncolumns: {since: {from: Issued, type: date}}\nexpect: {records: {min: 60}}\n")
	args := local("crawl", "--recipe", known)
	opener := start(t, append(args, "--store", database)...)
	<-begun
	if err := opener.Process.Kill(); err != nil { // which leaves all of the job to the worker
		t.Fatal(err)
	}
	if o := command(t.Context(), "worker", "--store", database, "--until-done", "--allow-private"); o.status != exitDone {
		t.Fatal(o.stderr)
	}
	before := len(site.Requests())
	got := command(t.Context(), append(args, "--store", database)...)
	if len(site.Requests()) > before {
		t.Errorf("the worker left some of the job: %v", site.Requests()[before:])
	}
	if want := strings.Count(command(t.Context(), args...).stdout, `"since"`); got.status != exitUnmet || want == 0 || strings.Count(got.stdout, `"since"`) != want {
		t.Errorf("status %d: %.300s %s", got.status, got.stdout, got.stderr)
	}
}
