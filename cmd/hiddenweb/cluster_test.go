//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// hit is a request as its site saw it.
type hit struct {
	at         time.Time
	home, path string
	by         string // the first word of its user agent
}

// watchedWeb is sites on loopback addresses of their own, with one log.
type watchedWeb struct {
	homes []string
	mu    sync.Mutex
	log   []hit
}

func (w *watchedWeb) add(t *testing.T, site http.Handler) (home string) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", fmt.Sprintf("127.0.0.%d:0", len(w.homes)+2))
	if err != nil {
		t.Skipf("needs more loopback addresses than 127.0.0.1: %v", err)
	}
	home = "http://" + listener.Addr().String() + "/"
	server := &httptest.Server{Listener: listener, Config: &http.Server{
		Handler: http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			by, _, _ := strings.Cut(r.UserAgent(), " ")
			w.mu.Lock()
			w.log = append(w.log, hit{time.Now(), home, r.URL.RequestURI(), by})
			w.mu.Unlock()
			site.ServeHTTP(rw, r)
		}),
	}}
	server.Start()
	t.Cleanup(server.Close)
	w.homes = append(w.homes, home)
	return home
}

func (w *watchedWeb) hits(keep func(hit) bool) []hit {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.log), func(h hit) bool { return !keep(h) })
}

// await returns the nth request of a kind.
func (w *watchedWeb) await(t *testing.T, what string, n int, keep func(hit) bool) hit {
	t.Helper()
	eventually(t, what, func() bool { return len(w.hits(keep)) >= n })
	return w.hits(keep)[n-1]
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(45 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func (w *watchedWeb) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = nil
}

func by(name string) func(hit) bool { return func(h hit) bool { return h.by == name } }

// member is a process of a cluster. Its output may be read once it has ended.
type member struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func start(t *testing.T, args ...string) *member {
	t.Helper()
	m := &member{Cmd: process(t, args...)}
	m.Stdout, m.Stderr = &m.stdout, &m.stderr
	if err := m.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = m.Wait(); t.Failed() { // the test's context has killed it
			t.Logf("%q said:\n%s", args, &m.stderr)
		}
	})
	return m
}

func startWorker(t *testing.T, database, name string, flags ...string) *member {
	t.Helper()
	return start(t, append([]string{"worker", "--store", database, "--user-agent", name, "--until-done", "--concurrency", "1"}, flags...)...)
}

func (m *member) outcome() outcome {
	limit := time.AfterFunc(time.Minute, func() { _ = m.Process.Kill() })
	defer limit.Stop()
	_ = m.Wait() // the status tells
	return outcome{m.ProcessState.ExitCode(), m.stdout.String(), m.stderr.String()}
}

// contents lists the records of an output by what does not depend on who found them.
func contents(t *testing.T, o outcome) (records []string) {
	t.Helper()
	for _, r := range lines[hiddenweb.Result](t, o) {
		records = append(records, fmt.Sprint(r.ID, r.URL, r.Title, r.Text, r.Fields))
	}
	slices.Sort(records)
	return records
}

func sameLines(t *testing.T, what string, got, want []string) {
	t.Helper()
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%s: %d, of which %d distinct; one machine has %d", what, len(got), len(slices.Compact(got)), len(want))
	}
}

// handOut runs a job so that a worker does all of it but the first seed: that one keeps the only
// slot of the process that opens the job, until the worker has been at the others.
func handOut(t *testing.T, database string, web *watchedWeb, args []string, workerFlags ...string) outcome {
	t.Helper()
	released, release := context.WithCancel(t.Context())
	defer release()
	seeds := slices.Clone(web.homes)
	gate := web.add(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		<-released.Done()
		fmt.Fprint(w, "<html>")
	}))
	web.forget()
	opener := start(t, slices.Concat(args, []string{"--store", database, "--concurrency", "1", gate}, seeds)...)
	web.await(t, "the job to begin", 1, func(h hit) bool { return h.home == gate })
	worker := start(t, append([]string{"worker", "--store", database, "--until-done"}, workerFlags...)...)
	awaitSitesDone(t, database, len(seeds))
	release()
	if o := worker.outcome(); o.status != exitDone || o.stdout != "" {
		t.Errorf("the worker's status is %d, and it printed %q", o.status, o.stdout)
	}
	return opener.outcome()
}

func awaitSitesDone(t *testing.T, database string, n int) {
	t.Helper()
	handle, err := postgres.Open(t.Context(), database, postgres.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = handle.Close() }()
	eventually(t, "sites to be done", func() bool {
		jobs, err := store.Unwrap(handle).Jobs(t.Context())
		return err == nil && jobs[0].Progress.SitesDone >= n
	})
}

func TestADatabaseReadsLikeAFile(t *testing.T) {
	var web watchedWeb
	home := web.add(t, hiddenwebtest.Books(250, 1))
	path, database := filepath.Join(t.TempDir(), "crawl.db"), testenv.Postgres(t).Database()
	var books []hiddenweb.Result
	for _, place := range []string{path, database} {
		books = lines[hiddenweb.Result](t, command(t.Context(), local("crawl", home, "--store", place)...))
	}
	title := books[0].Title
	for _, args := range [][]string{{"export"}, {"search", `"` + title + `"`}, {"search", title[:1] + "*", "--limit", "250"}} {
		read := func(place string) []string {
			return contents(t, command(t.Context(), append(args, "--store", place)...))
		}
		sameLines(t, fmt.Sprint(args), read(database), read(path))
	}
	if report := command(t.Context(), "report", "--store", database, "-o", "-"); !strings.Contains(report.stdout, "/search</span>") {
		t.Errorf("the report lacks the form: %s", report.stderr)
	}
}

var fetchedAt = regexp.MustCompile(`"fetched_at":"[^"]*"`)

func TestWorkersDoAsTheJobSays(t *testing.T) {
	testenv.Slow(t)
	server := testenv.Postgres(t)
	table := file(t, "cars.csv", "attribute,values\nMake,Ford|Honda\n")
	for name, args := range map[string][]string{
		"a table's task": {"crawl", "--table", table, "--task"},
		"selectors":      {"crawl", "--form-requests", "5", "--field", "link=a@href", "--pattern", `year=(\d{4})`},
		"details":        {"crawl", "--form-requests", "15", "--details"},
		"a ranker":       {"locate", "--ranker", "breadth-first", "--site-pages", "3"},
		"locating":       {"locate", "--table", table},
	} {
		t.Run(name, func(t *testing.T) {
			var web watchedWeb
			home := web.add(t, hiddenwebtest.Cars(60, 1))
			args := local(append(args, "--user-agent", "ours")...)
			asked := func() (paths []string) {
				for _, h := range web.hits(func(h hit) bool { return h.home == home }) {
					paths = append(paths, h.by+h.path)
				}
				return paths
			}
			alone := command(t.Context(), append(args, home)...)
			want := asked()
			got := handOut(t, server.Database(), &web, args, "--allow-private")
			if got.status != exitDone || got.stdout == "" || fetchedAt.ReplaceAllString(got.stdout, "") != fetchedAt.ReplaceAllString(alone.stdout, "") {
				t.Errorf("status %d; printed\n%.600s\nand alone\n%.600s", got.status, got.stdout, alone.stdout)
			}
			sameLines(t, "requests", asked(), want)
		})
	}

	t.Run("but for the browser", func(t *testing.T) {
		var web watchedWeb
		web.add(t, page(`<input type="search"><script src="/app.js"></script>`))
		if got := handOut(t, server.Database(), &web, local("crawl"), "--allow-private"); !strings.Contains(got.stderr, "--browser, on every worker") {
			t.Errorf("the crawl said: %s", got.stderr)
		}
	})

	t.Run("but for private addresses", func(t *testing.T) {
		var web watchedWeb
		home := web.add(t, hiddenwebtest.Books(20, 1))
		got := handOut(t, server.Database(), &web, local("crawl"))
		if hits := web.hits(func(h hit) bool { return h.home == home }); len(hits) > 0 || !strings.Contains(got.stderr, "--allow-private") {
			t.Errorf("the site had %d requests, and the crawl said: %s", len(hits), got.stderr)
		}
	})
}

func TestAFormOnTwoWorkersSitesIsAskedOnce(t *testing.T) {
	database := testenv.Postgres(t).Database()
	var web watchedWeb
	books := hiddenwebtest.Books(40, 1)
	catalogue := web.add(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, "<html>")
		} else {
			books.ServeHTTP(w, r)
		}
	}))
	// Neither branch answers before the other is asked, so they are in different processes.
	var both sync.WaitGroup
	both.Add(2)
	for range 2 {
		arrive := sync.OnceFunc(both.Done)
		web.add(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			arrive()
			both.Wait()
			page(`<p>Garden history, river and night.<form action="`+catalogue+`search"><input name=q><button>Search</button></form>`).ServeHTTP(w, r)
		}))
	}
	worker := startWorker(t, database, "worker", "--allow-private")
	found := contents(t, start(t, local(append([]string{"crawl", "--store", database, "--concurrency", "1"}, web.homes...)...)...).outcome())
	worker.outcome()

	askers := map[string]bool{}
	for _, h := range web.hits(func(h hit) bool { return strings.HasPrefix(h.path, "/search") }) {
		askers[h.by] = true
	}
	if len(askers) != 1 || len(found) == 0 {
		t.Errorf("%d records; the form was asked by %q", len(found), slices.Collect(maps.Keys(askers)))
	}
	sameLines(t, "stored records", contents(t, command(t.Context(), "export", "--store", database)), slices.Compact(found))
}
