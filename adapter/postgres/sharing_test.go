//go:build unix

package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

var (
	longLease  = postgres.Config{Lease: time.Hour} // so that a test cannot pass by waiting one out
	shortLease = postgres.Config{Lease: 500 * time.Millisecond}
)

func TestSharing(t *testing.T) {
	testenv.Slow(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	server := testenv.Postgres(t)
	for name, test := range map[string]func(*testing.T, string){
		"a worker that was cut off is fenced":             testFencing,
		"a commit whose reply is lost counts once":        testLostReply,
		"the budget is spent exactly":                     testBudget,
		"a site has one owner across jobs":                testOneOwner,
		"turns keep a host's pace across processes":       testTurns,
		"a job has one opener, until that dies":           testOneOpener,
		"a clean stop hands sites back":                   testCleanStop,
		"stopping a job ends its workers' visits":         testStoppedJob,
		"a worker's failure ends only its job":            testWorkerFailure,
		"a postponed site waits at its new rank":          testPostponed,
		"any text is kept as it is, however long":         testAnyText,
		"a site's entries are those that AddEntry allows": testEntries,
	} {
		t.Run(name, func(t *testing.T) { test(t, server.Database()) })
	}
}

func finish(context.Context, store.Job, store.SharedSite) error { return nil }

// linger is a visit that says when it has begun, and lasts until it is ended.
func linger(begun chan<- store.SharedSite) workerVisit {
	return func(ctx context.Context, _ store.Job, site store.SharedSite) error {
		begun <- site
		<-ctx.Done()
		return ctx.Err()
	}
}

func testFencing(t *testing.T, address string) {
	job, worker := newProcess(t, address, shortLease).open(jobOf("job", "a")), newProcess(t, address, shortLease)
	begun := make(chan store.SharedSite, 1)
	served, _ := start(t, func(ctx context.Context) error { return worker.serve(ctx, 1, linger(begun)) })
	stale := <-begun
	must(t, stale.Commit(t.Context(), recordStep("before")))
	worker.cut()
	must(t, job.Work(t.Context(), 1, func(ctx context.Context, site store.Site) error {
		worker.cutOff.Store(false)
		if stale.Turn(ctx, "a", 0) == nil || stale.Commit(ctx, recordStep("stale")) == nil {
			t.Error("the old owner could go on")
		}
		if got := site.(store.SharedSite).Epoch(); got != stale.Epoch()+1 {
			t.Errorf("epoch %d follows %d", got, stale.Epoch())
		}
		return site.Commit(ctx, recordStep("after"))
	}))
	must(t, served())
	if got := deliveredIDs(t, job); !slices.Equal(got, []string{"before", "after"}) {
		t.Errorf("records %q", got)
	}
}

func testLostReply(t *testing.T, address string) {
	p := newProcess(t, address, longLease)
	job := p.open(jobOf("job", "a"))
	p.loseReply.Store(true)
	must(t, job.Work(t.Context(), 1, func(ctx context.Context, site store.Site) error {
		return errors.Join(job.Spend(ctx), site.Commit(ctx, store.Step{Problems: []store.Problem{{Site: "a", Cause: lostReplyMark}}}))
	}))
	_, problems, err := job.Findings(t.Context())
	if must(t, err); p.loseReply.Load() || len(problems) != 1 || job.Progress().Requests != 1 {
		t.Errorf("problems %v, progress %+v, reply lost: %v", problems, job.Progress(), !p.loseReply.Load())
	}
}

func testBudget(t *testing.T, address string) {
	spec := jobOf("job", "modest", "b", "c", "d")
	spec.MaxRequests = 3000
	job := newProcess(t, address, longLease).open(spec)
	var spent atomic.Int64
	drawn, refused := make(chan struct{}), make(chan struct{})
	refuse := sync.OnceFunc(func() { close(refused) })
	visit := workerVisit(func(ctx context.Context, job store.Job, site store.SharedSite) error {
		for {
			if err := job.Spend(ctx); err != nil {
				refuse()
				return err
			}
			if spent.Add(1); site.Name() == "modest" { // it sits on what it has drawn until the rest is gone
				close(drawn)
				<-refused
				return nil
			}
		}
	})
	for range 3 {
		worker := newProcess(t, address, longLease)
		start(t, func(ctx context.Context) error { return worker.serve(ctx, 1, visit) })
		<-drawn
	}
	err := job.Work(t.Context(), 2, visit.of(job))
	if !errors.Is(err, store.ErrBudget) || spent.Load() != 3000 || job.Progress().Requests != 3000 {
		t.Errorf("%v after %d requests, progress %+v", err, spent.Load(), job.Progress())
	}
}

func testOneOwner(t *testing.T, address string) {
	var owners sync.Map
	var visits atomic.Int64
	visit := workerVisit(func(_ context.Context, _ store.Job, site store.SharedSite) error {
		if _, taken := owners.LoadOrStore(site.Name(), true); taken {
			return errors.New("two owners")
		}
		defer owners.Delete(site.Name())
		visits.Add(1)
		time.Sleep(50 * time.Millisecond)
		return nil
	})
	var jobs []store.Job
	for i := range 3 {
		jobs = append(jobs, newProcess(t, address, longLease).open(jobOf(fmt.Sprint(i), "a", "b", "c")))
	}
	worker := newProcess(t, address, longLease)
	served, _ := start(t, func(ctx context.Context) error { return worker.serve(ctx, 3, visit) })
	var all sync.WaitGroup
	for _, job := range jobs {
		all.Go(func() {
			if err := job.Work(t.Context(), 3, visit.of(job)); err != nil || job.Progress().SitesDone != 3 {
				t.Errorf("%v, progress %+v", err, job.Progress())
			}
		})
	}
	all.Wait()
	if must(t, served()); visits.Load() != 9 {
		t.Errorf("%d visits, want 9", visits.Load())
	}
}

func testTurns(t *testing.T, address string) {
	const gap = 40 * time.Millisecond
	var mu sync.Mutex
	var turns []time.Time
	var all sync.WaitGroup
	jobs := make([]store.Job, 3)
	for i := range jobs {
		jobs[i] = newProcess(t, address, longLease).open(jobOf(fmt.Sprint(i), fmt.Sprint("site", i)))
	}
	for _, job := range jobs {
		all.Go(func() {
			err := job.Work(t.Context(), 1, func(ctx context.Context, site store.Site) (err error) {
				for range 4 {
					err = errors.Join(err, site.(store.SharedSite).Turn(ctx, "shared.example", gap))
					mu.Lock()
					turns = append(turns, time.Now())
					mu.Unlock()
				}
				return err
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	for i := 1; i < len(turns); i++ {
		if got := turns[i].Sub(turns[i-1]); got < gap-time.Millisecond {
			t.Errorf("turn %d came after %v", i, got)
		}
	}
}

func testOneOpener(t *testing.T, address string) {
	spec := jobOf("job", "a", "b")
	dying, next := newProcess(t, address, longLease), newProcess(t, address, longLease)
	old := dying.open(spec)
	begun := make(chan store.SharedSite, 2)
	worked, _ := start(t, func(ctx context.Context) error { return old.Work(ctx, 1, linger(begun).of(old)) })
	must(t, (<-begun).Commit(t.Context(), recordStep("1")))
	if _, err := next.cluster.Open(t.Context(), spec); err == nil || !strings.Contains(err.Error(), "already running") {
		t.Fatalf("a second opener got %v", err)
	}

	dying.cut()
	visited := make(chan store.SharedSite, 2)
	served, stop := start(t, func(ctx context.Context) error { return next.serve(ctx, 1, linger(visited)) })
	<-visited // a worker goes on without the opener
	stop()
	_ = served()

	job := next.open(spec)
	dying.cutOff.Store(false)
	if err := worked(); err == nil || !strings.Contains(err.Error(), "another process") || deliveredIDs(t, old) != nil {
		t.Errorf("the old opener could go on: %v", err)
	}
	must(t, job.Work(t.Context(), 1, workerVisit(finish).of(job)))
	if got := deliveredIDs(t, job); len(got) != 1 || job.Progress().SitesDone != 2 {
		t.Errorf("records %q, progress %+v", got, job.Progress())
	}
}

func testCleanStop(t *testing.T, address string) {
	job, worker := newProcess(t, address, longLease).open(jobOf("job", "a")), newProcess(t, address, longLease)
	begun := make(chan store.SharedSite, 1)
	served, stop := start(t, func(ctx context.Context) error { return worker.serve(ctx, 1, linger(begun)) })
	<-begun
	stop()
	if err := served(); !errors.Is(err, context.Canceled) {
		t.Errorf("Serve returned %v", err)
	}
	worked, _ := start(t, func(ctx context.Context) error { return job.Work(ctx, 1, workerVisit(finish).of(job)) })
	must(t, worked())
}

func testStoppedJob(t *testing.T, address string) {
	job, worker := newProcess(t, address, longLease).open(jobOf("job", "a", "b", "c")), newProcess(t, address, longLease)
	begun := make(chan store.SharedSite, 10)
	served, _ := start(t, func(ctx context.Context) error { return worker.serve(ctx, 1, linger(begun)) })
	_, stop := start(t, func(ctx context.Context) error { return job.Work(ctx, 1, linger(begun).of(job)) })
	<-begun
	<-begun
	stop()
	if must(t, served()); len(begun) > 0 {
		t.Error("a site was visited after the job had stopped")
	}
}

func testWorkerFailure(t *testing.T, address string) {
	p := newProcess(t, address, longLease)
	bad, good := p.open(jobOf("bad", "a")), p.open(jobOf("good", "b"))
	must(t, newProcess(t, address, longLease).serve(t.Context(), 1, func(_ context.Context, _ store.Job, site store.SharedSite) error {
		if site.Name() == "a" {
			return errors.New("the judge broke")
		}
		return nil
	}))
	unwanted := func(context.Context, store.Site) error { return errors.New("visited again") }
	if err := bad.Work(t.Context(), 1, unwanted); err == nil || !strings.Contains(err.Error(), "the judge broke") {
		t.Errorf("the opener got %v", err)
	}
	must(t, good.Work(t.Context(), 1, unwanted))
}

func testPostponed(t *testing.T, address string) {
	job := newProcess(t, address, longLease).open(jobOf("job", "a", "b"))
	var visits []string
	must(t, job.Work(t.Context(), 1, func(_ context.Context, site store.Site) error {
		if visits = append(visits, fmt.Sprint(site.Name(), site.(store.SharedSite).Epoch())); len(visits) == 1 {
			return store.Postponed{Rank: 0.5}
		}
		return nil
	}))
	if !slices.Equal(visits, []string{"a1", "b1", "a2"}) {
		t.Errorf("visits %q", visits)
	}
}

func testAnyText(t *testing.T, address string) {
	var words strings.Builder
	for i := range 200_000 { // more than a tsvector holds, and too varied for an index to compress
		fmt.Fprintf(&words, "w%x ", i*2654435761)
	}
	job := newProcess(t, address, longLease).open(jobOf("job", "a"))
	must(t, job.Work(t.Context(), 1, func(ctx context.Context, held store.Site) error {
		site := held.(store.SharedSite)
		for _, text := range []string{"a\x00b", "a\xffb", "a\U0010FE00b", `'\ "`, strings.Repeat("é", 3000), strings.Repeat("x ", 20000), words.String()} {
			step := recordStep(text)
			step.Results[0].Title, step.Results[0].Text, step.Results[0].Fields = text, text, map[string]string{"\x00": "\x00"}
			step.Page, step.Queued = &store.Page{URL: text, Links: []string{text}}, []frontier.Link{{URL: text + "?", Anchor: text}}
			step.Journal, step.Problems = []store.Entry{{Form: "f", Key: text}}, []store.Problem{{Site: "a", URL: text, Cause: text}}
			step.Leads = []store.Lead{{Site: text, Link: frontier.Link{URL: text}}}
			if site.Name() != "a" {
				break
			}
			if err := errors.Join(site.Turn(ctx, text, time.Nanosecond), site.Commit(ctx, step)); err != nil {
				return err
			}
			stored, err := site.Stored(ctx, []string{text})
			past, failure := site.History(ctx)
			if err != nil || failure != nil || !reflect.DeepEqual(stored[text], &step.Results[0]) || !slices.Contains(past.Visited, text) {
				t.Errorf("%.20q did not come back: %v, %v", text, err, failure)
			}
		}
		return nil
	}))
}

func testEntries(t *testing.T, address string) {
	var step store.Step
	var want []frontier.Link
	for i := range 40 {
		link := frontier.Link{URL: fmt.Sprint("https://b/", i/2), From: "https://a/"}
		step.Leads, want = append(step.Leads, store.Lead{Site: "b", Link: link}), store.AddEntry(want, link)
	}
	var got []frontier.Link
	must(t, newProcess(t, address, longLease).open(jobOf("job", "a")).Work(t.Context(), 1, func(ctx context.Context, site store.Site) error {
		got = site.Entries()
		return site.Commit(ctx, step)
	}))
	if !slices.Equal(got, want) {
		t.Errorf("entries %v, want %v", got, want)
	}
}
