package e2e

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/filings"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

var nightsSeed = flag.Uint64("nights-seed", 1, "the seed of the changes in TestThirtyNights")

const aDay = 24 * time.Hour

// nights runs one incremental job on a register. It needs a synctest bubble, in which a day passes at once.
type nights struct {
	t       testing.TB
	site    *filings.Register
	web     *web
	fetcher http.RoundTripper
	delay   time.Duration
	store   *hiddenweb.Store
	job     hiddenweb.Job
	mirror  filings.Mirror
	summary hiddenweb.Summary
}

func newNights(t testing.TB, site *filings.Register, entries string) *nights {
	t.Helper()
	n := &nights{t: t, site: site, web: newWeb(nil), mirror: filings.Mirror{}}
	n.job = hiddenweb.Job{Seeds: []string{"http://filings.test/"}, Details: true, Incremental: true}
	n.web.Handle("/", site)
	n.fetcher = n.web
	var err error
	if site.Front == filings.API {
		entries += "request: {url: /api/filings}\n"
	}
	if entries != "" {
		if n.job.Recipe, err = recipe.Parse([]byte("page: http://filings.test/\n" + entries)); err != nil {
			t.Fatal(err)
		}
	}
	if n.store, err = sqlite.Open(filepath.Join(t.TempDir(), "crawl.db")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = n.store.Close() })
	return n
}

// run reports every false or repeated change, and returns the requests that the site has had.
func (n *nights) run() (requests int, _ error) {
	before, truth := n.site.Requests(), n.site.Filings()
	n.web.log = nil
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: n.fetcher, Store: n.store, Delay: cmp.Or(n.delay, hiddenweb.NoDelay)})
	if err != nil {
		n.t.Fatal(err)
	}
	n.summary, err = engine.Crawl(n.t.Context(), n.job, func(_ context.Context, r *hiddenweb.Result) error {
		if err := n.mirror.Apply(r, truth); err != nil {
			n.t.Errorf("%s: %v", time.Now().Format(time.DateOnly), err)
		}
		return nil
	})
	return n.site.Requests() - before, err
}

func (n *nights) mustRun() (requests int) {
	n.t.Helper()
	requests, err := n.run()
	if err != nil {
		n.t.Fatal(err)
	}
	return requests
}

func (n *nights) differences() []string { return n.mirror.Differences(n.site.Filings()) }

func (n *nights) mustEqualTheSite() {
	n.t.Helper()
	stored := filings.Mirror{}
	for r, err := range archive.New(n.store).Records(n.t.Context(), archive.Filter{}) {
		if err != nil {
			n.t.Fatal(err)
		}
		reference, reading := filings.ReadingOf(r)
		stored[reference] = reading
	}
	if inStore := stored.Differences(n.site.Filings()); len(inStore)+len(n.differences()) > 0 {
		n.t.Fatalf("the store differs from the site in %v, and the delivered records in %v", inStore, n.differences())
	}
}

var registerKinds = map[string]struct {
	shape   func(*filings.Register)
	entries string
}{
	"a form":                        {shape: func(*filings.Register) {}},
	"a form with a cap":             {shape: func(r *filings.Register) { r.Cap = 40 }},
	"a form with a cap, no totals":  {shape: func(r *filings.Register) { r.Cap, r.HidesTotals = 40, true }},
	"a form with no totals":         {shape: func(r *filings.Register) { r.HidesTotals = true }},
	"a form with cursors":           {shape: func(r *filings.Register) { r.HasCursors = true }},
	"a list with the oldest first":  {shape: func(r *filings.Register) { r.Front, r.OldestFirst = filings.List, true }},
	"an API":                        {shape: func(r *filings.Register) { r.Front = filings.API }},
	"an API of cursors, no totals":  {shape: func(r *filings.Register) { r.Front, r.HasCursors, r.HidesTotals = filings.API, true, true }},
	"a backfill by a recipe's days": {shape: func(*filings.Register) {}, entries: backfill},
}

const backfill = `each: [{field: from, dates: {from: 1985-01-01, to: today, until-field: to, days: 366}}]
records: {key: [Reference]}
columns: {Reference: {}, Status: {}, Filed: {type: date}, Note: {}}
expect: {records: {min: 100}, filled: {Note: 0.9}}
`

func TestThirtyNights(t *testing.T) {
	for name, kind := range registerKinds {
		t.Run(name, func(t *testing.T) {
			if quick := "an API"; name != quick {
				testenv.Repeats(t, "the nights of "+quick)
			}
			testenv.Long(t)
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				site := filings.New(200, *nightsSeed, time.Now())
				kind.shape(site)
				newNights(t, site, kind.entries).runThirty(rand.New(rand.NewPCG(*nightsSeed, 2)))
			})
		})
	}
}

// runThirty changes the site on thirty nights, and has it fail on some. Quiet nights follow until every record has been rechecked.
func (n *nights) runThirty(random *rand.Rand) {
	const busyNights, recheck = 30, 10 * aDay
	n.job.Recheck = recheck
	n.mustRun()
	n.mustEqualTheSite()
	since, isDown := map[string]time.Time{}, false // when each record that the mirror has otherwise became so
	for night := range busyNights + int(recheck/aDay) {
		time.Sleep(time.Until(time.Now().Truncate(aDay).Add(aDay)))
		if night < busyNights {
			changeAtRandom(n.site, random)
		}
		n.site.Mend()
		if isDown = !isDown && night < busyNights && random.IntN(5) == 0; isDown {
			n.site.FailAfter(random.IntN(3) * random.IntN(20))
		}
		if _, err := n.run(); err != nil && !isDown {
			n.t.Fatal(err)
		}
		if n.summary.Completeness == probe.Proven {
			n.t.Errorf("night %d is called proven", night)
		}
		since = stillDiffering(since, n.differences())
		for reference, at := range since {
			if time.Since(at) > recheck {
				n.t.Fatalf("on night %d, a change to %s of %s is still not reported", night, reference, at.Format(time.DateOnly))
			}
		}
	}
	n.mustEqualTheSite()
}

func changeAtRandom(site *filings.Register, random *rand.Rand) {
	site.Add(random.IntN(5), time.Now())
	site.BackDate(random.IntN(3), time.Now())
	site.Delete(random.IntN(3))
	site.EditRows(random.IntN(2))
	site.EditNotes(random.IntN(2))
}

func stillDiffering(since map[string]time.Time, differences []string) map[string]time.Time {
	still := map[string]time.Time{}
	for _, reference := range differences {
		if still[reference] = since[reference]; still[reference].IsZero() {
			still[reference] = time.Now()
		}
	}
	return still
}

func TestANightCostsWhatChanged(t *testing.T) {
	testenv.Long(t)
	// One kind of each front always runs.
	quick := []string{"a form with a cap, no totals", "a list with the oldest first", "an API of cursors, no totals"}
	for name, kind := range registerKinds {
		t.Run(name, func(t *testing.T) {
			if !slices.Contains(quick, name) {
				testenv.Repeats(t, "the other kinds of register")
			}
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				site := filings.New(600, 3, time.Now())
				kind.shape(site)
				n := newNights(t, site, kind.entries)
				first := n.mustRun()
				site.Add(6, time.Now())
				busy := n.mustRun()
				n.mustEqualTheSite()
				quiet := n.mustRun()
				if busy > first/9 {
					t.Errorf("six new records took %d requests, and the first 600 took %d", busy, first)
				}
				if quiet > 20 || len(n.web.hits("/filing/")) > 0 {
					t.Errorf("a night with no change took %d requests, %d of them for records' pages", quiet, len(n.web.hits("/filing/")))
				}
				told := strings.Join(n.summary.Forms[0].Report.Assumptions, " ")
				if n.summary.Completeness == probe.Estimated && !strings.Contains(told, "oldest reading") {
					t.Errorf("the night assumes only %q", told)
				}
			})
		})
	}
}

func TestARecordThatMovesIsNotGone(t *testing.T) {
	testenv.Slow(t)
	for _, name := range []string{"a form", "a form with a cap", "a form with a cap, no totals", "a form with no totals"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				site := filings.New(300, *nightsSeed, time.Now())
				registerKinds[name].shape(site)
				n := newNights(t, site, "")
				n.mustRun()
				for range 15 {
					time.Sleep(aDay)
					site.Redate(2)
					site.Delete(2)
					n.mustRun()
				}
				n.job.Incremental, n.job.Refresh = false, true
				n.mustRun()
				n.mustEqualTheSite()
			})
		})
	}
}

func TestCountsShowABackDatedRecordAtOnce(t *testing.T) {
	testenv.Long(t)
	for _, name := range []string{"a form", "a form with a cap", "a backfill by a recipe's days"} {
		synctest.Test(t, func(t *testing.T) {
			site := filings.New(300, 1, time.Now())
			registerKinds[name].shape(site)
			n := newNights(t, site, registerKinds[name].entries)
			n.mustRun()
			site.BackDate(4, time.Now())
			n.mustRun()
			n.mustEqualTheSite()
		})
	}
}

func TestBusyDaysAreCutApart(t *testing.T) {
	testenv.Long(t)
	synctest.Test(t, func(t *testing.T) {
		site := filings.New(200, 1, time.Now())
		site.Cap = 40
		n := newNights(t, site, "")
		n.job.Details = false
		n.mustRun()
		for night := range 6 {
			time.Sleep(aDay)
			site.Add(27, time.Now())
			n.mustRun()
			if notes := strings.Join(n.summary.Forms[0].Report.Notes, " "); strings.Contains(notes, "every answer") || len(n.mirror) != len(site.Filings()) {
				t.Fatalf("night %d left %d of %d records: %s", night, len(n.mirror), len(site.Filings()), notes)
			}
		}
	})
}

func TestACorrectedDateIsNoLoss(t *testing.T) {
	testenv.Long(t)
	synctest.Test(t, func(t *testing.T) {
		site := filings.New(300, 1, time.Now())
		site.Cap, site.HidesTotals = 40, true
		site.Add(1, time.Now())
		n := newNights(t, site, "")
		n.job.Details = false
		n.mustRun()
		for range 3 {
			site.RedateLatest()
			n.mustRun() // which reports a record that is called gone
			site.Add(1, time.Now())
			n.mustRun()
		}
	})
}

func TestChangesThatFailedTheirExpectationsComeTheNextNight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := filings.New(30, 1, time.Now())
		n := newNights(t, site, "expect: {records: {max: 30}}")
		n.delay = time.Minute
		n.mustRun()
		site.Add(1, time.Now())
		site.EditRows(30)
		if _, err := n.run(); !errors.Is(err, hiddenweb.ErrExpectation) {
			t.Fatalf("a record too many gave the error %v", err)
		}
		site.Delete(1)
		n.mustRun()
		n.mustEqualTheSite()
	})
}

func TestARecipesOldWindowsAreNotAskedForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := filings.New(0, 1, time.Now())
		n := newNights(t, site, "each: [{field: from, dates: {from: today-7, to: today, until-field: to}}]\n")
		n.job.Incremental, n.job.Refresh, n.job.Details = false, true, false
		var costs []int
		for range 30 {
			site.Add(1, time.Now())
			costs = append(costs, n.mustRun())
			time.Sleep(aDay)
		}
		if slices.Max(costs) > 2*costs[0] || len(n.mirror) != 30 {
			t.Errorf("the nights took %v requests, and left %d of 30 records", costs, len(n.mirror))
		}
	})
}
