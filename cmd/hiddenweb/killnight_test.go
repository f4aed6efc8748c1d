//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/filings"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

var nightSeed = flag.Uint64("night-seed", 1, "the seed of the changes and the kills in the tests of killed nights")

// killedNights is an incremental job on a register that changes, whose runs can be killed.
type killedNights struct {
	t           *testing.T
	site        *filings.Register
	random      *rand.Rand
	home, store string
	before      map[string]filings.Filing // the site when the last night ended
	printed     strings.Builder           // since then
	first       int                       // the requests of the first crawl

	mu        sync.Mutex
	onRequest func()
	outage    http.Handler // answers in place of the site, unless it is nil
}

func newKilledNights(t *testing.T, store string) *killedNights {
	t.Helper()
	limit := 16 + 3**kills // all that the nights add is filed today, and one day cannot be cut to fit under the cap
	n := &killedNights{t: t, site: filings.New(3*limit, *nightSeed, time.Now()), random: rand.New(rand.NewPCG(*nightSeed, 7)), store: store}
	n.site.Cap = limit
	n.home = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.onRequest != nil {
			n.onRequest()
		}
		if n.outage != nil && r.URL.Path != "/robots.txt" {
			n.outage.ServeHTTP(w, r)
			return
		}
		n.site.ServeHTTP(w, r)
	}))
	n.first = n.finish()
	n.before = n.site.Filings()
	n.printed.Reset()
	return n
}

func (n *killedNights) args(flags ...string) []string {
	return append(local("crawl", n.home, "--store", n.store, "--incremental", "--details"), flags...)
}

func (n *killedNights) setOutage(outage http.Handler) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.outage = outage
}

// change makes changes that the site's counts show.
func (n *killedNights) change() {
	n.site.Delete(1)
	n.site.Add(3, time.Now())
}

// A moment is when to kill a run. It goes by its requests or by its output.
type moment struct {
	request int           // once it has made so many requests
	delay   time.Duration // and this much later
	line    int           // once it has printed so many changes
}

func (n *killedNights) upTo(most time.Duration) time.Duration {
	return time.Duration(n.random.Int64N(int64(most)))
}

// kill runs the job until a moment. It reports false if the run has ended before that.
func (n *killedNights) kill(at moment, flags ...string) (wasKilled bool) {
	n.t.Helper()
	crawl := process(n.t, n.args(flags...)...)
	var stderr strings.Builder
	crawl.Stderr = &stderr
	stdout, err := crawl.StdoutPipe()
	if err != nil {
		n.t.Fatal(err)
	}
	timer := time.AfterFunc(time.Hour, func() { _ = crawl.Process.Kill() }) // it may just have ended
	defer timer.Stop()
	requests := 0
	n.mu.Lock()
	n.onRequest = func() {
		if requests++; requests == at.request {
			timer.Reset(at.delay)
		}
	}
	err = crawl.Start()
	n.mu.Unlock()
	if err != nil {
		n.t.Fatal(err)
	}
	for output, count := bufio.NewReader(stdout), 1; ; count++ {
		line, err := output.ReadString('\n')
		if err != nil {
			break // half a line does not count as printed
		}
		if n.printed.WriteString(line); count == at.line {
			timer.Reset(0)
		}
	}
	_ = crawl.Wait() // the status tells
	n.mu.Lock()
	n.onRequest = nil
	n.mu.Unlock()
	status := crawl.ProcessState.ExitCode()
	if status > 0 {
		n.t.Fatalf("exit status %d: %s", status, &stderr)
	}
	n.t.Logf("%+v: killed is %v", at, status < 0)
	return status < 0
}

// finish runs the job to its end, and returns the requests that this took.
func (n *killedNights) finish(flags ...string) (requests int) {
	n.t.Helper()
	before := n.site.Requests()
	o := command(n.t.Context(), n.args(flags...)...)
	if o.status != exitDone {
		n.t.Fatalf("exit status %d: %s", o.status, o.stderr)
	}
	n.printed.WriteString(o.stdout)
	return n.site.Requests() - before
}

// check ends a night. Just the site's changes must have been printed, each once or more, and the store must equal the site.
func (n *killedNights) check(night string) {
	n.t.Helper()
	site, got := n.site.Filings(), map[string]string{}
	for line := range strings.Lines(n.printed.String()) {
		var record hiddenweb.Result
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			n.t.Fatalf("%v in %s", err, line)
		}
		reference, reading := filings.ReadingOf(&record)
		if record.Change != hiddenweb.Gone && reading != site[reference].Reading() {
			n.t.Errorf("%s: %s is printed as %v, and the site has %v", night, reference, reading, site[reference].Reading())
		}
		if earlier, isRepeated := got[reference]; isRepeated && earlier != string(record.Change) {
			n.t.Errorf("%s: %s is printed as %q and as %q", night, reference, earlier, record.Change)
		}
		got[reference] = string(record.Change)
	}
	if want := changesBetween(n.before, site); !maps.Equal(got, want) {
		n.t.Errorf("%s: printed %v, want %v", night, got, want)
	}
	stored, exported := filings.Mirror{}, lines[hiddenweb.Result](n.t, command(n.t.Context(), "export", "--store", n.store))
	for _, record := range exported {
		reference, reading := filings.ReadingOf(&record)
		stored[reference] = reading
	}
	if differences := stored.Differences(site); len(differences) > 0 || len(exported) != len(site) {
		n.t.Fatalf("%s: the store has %d records of %d, and differs in %v", night, len(exported), len(site), differences)
	}
	n.before = site
	n.printed.Reset()
}

func changesBetween(before, after map[string]filings.Filing) map[string]string {
	changes := map[string]string{}
	for reference := range before {
		if _, isKept := after[reference]; !isKept {
			changes[reference] = "gone"
		}
	}
	for reference, filing := range after {
		if old, wasThere := before[reference]; !wasThere {
			changes[reference] = "new"
		} else if old != filing {
			changes[reference] = "changed"
		}
	}
	return changes
}

// checkNextNight shows that the killed runs have left what a later one needs to be cheap.
func (n *killedNights) checkNextNight() {
	n.t.Helper()
	n.site.Add(2, time.Now())
	requests := n.finish()
	n.check("the night after")
	n.t.Logf("the night after took %d requests, and the first crawl %d", requests, n.first)
	if requests > n.first/6 {
		n.t.Error("the night after took too many requests")
	}
}

// inEachStore runs a test on SQLite and on PostgreSQL.
func inEachStore(t *testing.T, test func(*testing.T, *killedNights)) {
	t.Helper()
	testenv.Long(t)
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		test(t, newKilledNights(t, filepath.Join(t.TempDir(), "nights.db")))
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		testenv.Slow(t)
		t.Parallel()
		test(t, newKilledNights(t, testenv.Postgres(t).Database()))
	})
}

func TestKilledNights(t *testing.T) {
	inEachStore(t, func(t *testing.T, n *killedNights) {
		// A twin of the job, which is never killed, tells how many requests each night takes.
		twin := local("crawl", n.home, "--store", filepath.Join(t.TempDir(), "twin.db"), "--incremental", "--details")
		lines[hiddenweb.Result](t, command(t.Context(), twin...))
		killed := 0
		for night := range *kills {
			n.change()
			before := n.site.Requests()
			changes := len(lines[hiddenweb.Result](t, command(t.Context(), twin...)))
			requests := n.site.Requests() - before
			at := []moment{
				{request: 1 + n.random.IntN(requests), delay: n.upTo(3 * time.Millisecond)},
				{request: requests, delay: n.upTo(5 * time.Millisecond)}, // while it writes its listings
				{request: requests, delay: n.upTo(25 * time.Millisecond)},
				{line: 1 + n.random.IntN(changes)},
			}[night%4]
			if n.kill(at) {
				killed++
			}
			n.finish()
			n.check(fmt.Sprintf("killed at %+v", at))
		}
		if killed == 0 {
			t.Error("every run ended before its kill")
		}
		n.checkNextNight()

		// No count shows an edit, so this night has every record due.
		n.change()
		n.site.EditRows(3)
		n.site.EditNotes(3)
		n.kill(moment{request: 20 + n.random.IntN(60)}, "--recheck", "1s")
		n.kill(moment{line: 2}, "--recheck", "1s")
		n.finish("--recheck", "1s")
		n.check("killed twice in a recheck")
		n.checkNextNight()
	})
}

func TestAKilledNightResumesAtAMaintenancePage(t *testing.T) {
	resumeInAnOutage(t, page("<h1>Down for maintenance</h1><p>We will be back soon.</p>"))
}

func TestAKilledNightResumesAtServerErrors(t *testing.T) {
	testenv.Slow(t) // it waits between its retries
	resumeInAnOutage(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Something went wrong.", http.StatusInternalServerError)
	}))
}

// resumeInAnOutage has the run after a kill find the site down, and the next one find it mended.
func resumeInAnOutage(t *testing.T, outage http.Handler) {
	t.Helper()
	inEachStore(t, func(t *testing.T, n *killedNights) {
		n.change()
		if !n.kill(moment{request: 4 + n.random.IntN(3)}) {
			t.Fatal("the run ended before its kill")
		}
		n.setOutage(outage)
		o := command(t.Context(), n.args("--strict")...)
		if o.status == exitDone {
			t.Errorf("a night on which the site is down passes --strict:\n%s", o.stderr)
		}
		n.printed.WriteString(o.stdout)
		n.setOutage(nil)
		n.finish()
		n.check("mended")
		n.checkNextNight()
	})
}
