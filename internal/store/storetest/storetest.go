// Package storetest holds stores to the contract of package store.
package storetest

import (
	"context"
	"errors"
	"iter"
	"reflect"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// NewJob returns a new job in an empty store, and closes both when the test ends.
type NewJob func(t *testing.T, spec store.Spec) store.Job

// NewPlace makes an empty place for a store, such as a file or a database. Each call of connect opens
// the store there, as a new process would. The suite closes it before it connects again.
type NewPlace func(t *testing.T) (connect func() (store.Backend, error))

// TestJob checks what every store does.
func TestJob(t *testing.T, newJob NewJob) {
	for name, test := range jobTests {
		t.Run(name, func(t *testing.T) { test(t, newJob) })
	}
}

// TestBackend checks all that a durable store does, [TestJob] included.
func TestBackend(t *testing.T, newPlace NewPlace) {
	t.Run("job", func(t *testing.T) {
		TestJob(t, func(t *testing.T, spec store.Spec) store.Job { return newHarness(t, newPlace).open(spec) })
	})
	for group, tests := range map[string]map[string]func(*harness){
		"resume": resumeTests, "refresh": refreshTests, "read": readTests, "search": searchTests, "jobs": jobsTests,
		"changes": changesTests,
	} {
		for name, test := range tests {
			t.Run(group+"/"+name, func(t *testing.T) { test(newHarness(t, newPlace)) })
		}
	}
}

// harness is a store under test, with at most one job open.
type harness struct {
	*testing.T
	connect func() (store.Backend, error)
	backend store.Backend
	job     store.DurableJob
}

func newHarness(t *testing.T, newPlace NewPlace) *harness {
	h := &harness{T: t, connect: newPlace(t)}
	t.Cleanup(h.close)
	return h
}

func (h *harness) close() {
	if h.job != nil {
		ok(h, h.job.Close())
	}
	if h.backend != nil {
		ok(h, h.backend.Close())
	}
	h.job, h.backend = nil, nil
}

// open opens a job as a new process would.
func (h *harness) open(spec store.Spec) store.DurableJob {
	h.Helper()
	h.close()
	backend, err := h.connect()
	ok(h, err)
	h.backend = backend
	job, err := backend.Open(h.Context(), spec)
	ok(h, err)
	h.job = job
	return job
}

// errStop is a visit's way to leave its site unfinished.
var errStop = errors.New("stopped")

// interrupt visits the next site, and leaves it unfinished.
func (h *harness) interrupt(visit func(store.DurableSite)) {
	h.Helper()
	err := h.job.Work(h.Context(), 1, func(_ context.Context, site store.Site) error {
		visit(site.(store.DurableSite))
		return errStop
	})
	is(h, err, errStop)
}

// finish visits the sites that are left, and returns their names.
func (h *harness) finish(visit func(store.DurableSite)) []string {
	h.Helper()
	return work(h, h.job, func(site store.Site) { visit(site.(store.DurableSite)) })
}

// crawl runs a job to its end. Each site commits a page that was read, and then its steps.
func (h *harness) crawl(spec store.Spec, steps map[string][]store.Step) {
	h.Helper()
	h.open(spec)
	h.finish(func(site store.DurableSite) {
		commit(h, site, store.Step{Page: page(site.Name(), "")})
		commit(h, site, steps[site.Name()]...)
	})
}

// work visits a job's sites one at a time, and returns their names.
func work(tb testing.TB, job store.Job, visit func(store.Site)) (names []string) {
	tb.Helper()
	ok(tb, job.Work(tb.Context(), 1, func(_ context.Context, site store.Site) error {
		names = append(names, site.Name())
		visit(site)
		return nil
	}))
	return names
}

// The helpers that visits call do not stop the test: they run in the store's goroutines.

func commit(tb testing.TB, site store.Site, steps ...store.Step) {
	tb.Helper()
	for _, step := range steps {
		is(tb, site.Commit(tb.Context(), step), nil)
	}
}

func known(tb testing.TB, site store.Site, ids ...string) map[string]bool {
	tb.Helper()
	known, err := site.Known(tb.Context(), ids)
	is(tb, err, nil)
	return known
}

func history(tb testing.TB, site store.DurableSite) store.History {
	tb.Helper()
	history, err := site.History(tb.Context())
	is(tb, err, nil)
	return history
}

func delivered(tb testing.TB, job store.Job) (results []store.Result) {
	tb.Helper()
	is(tb, job.Deliver(tb.Context(), func(r *store.Result) error {
		results = append(results, *r)
		return nil
	}), nil)
	return results
}

func deliveredForms(tb testing.TB, job store.Job) (ids []string) {
	tb.Helper()
	is(tb, job.DeliverForms(tb.Context(), func(f *store.Form) error {
		ids = append(ids, f.ID)
		return nil
	}), nil)
	return ids
}

func distinct(tb testing.TB, job store.Job) int {
	tb.Helper()
	n, err := job.Distinct(tb.Context())
	is(tb, err, nil)
	return n
}

// spendAll returns how many requests the budget had left.
func spendAll(tb testing.TB, job store.Job) int {
	tb.Helper()
	for spent := range 1000 {
		if err := job.Spend(tb.Context()); err != nil {
			is(tb, err, store.ErrBudget)
			return spent
		}
	}
	tb.Error("the budget has no end")
	return 0
}

func collect[T any](tb testing.TB, seq iter.Seq2[*T, error]) (values []T) {
	tb.Helper()
	for value, err := range seq {
		if is(tb, err, nil); err == nil {
			values = append(values, *value)
		}
	}
	return values
}

func ok(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func is(tb testing.TB, err, want error) {
	tb.Helper()
	if !errors.Is(err, want) {
		tb.Errorf("got error %v, want %v", err, want)
	}
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// lists compares a list, of which nil and empty are the same.
func lists[T any](tb testing.TB, what string, got []T, want ...T) {
	tb.Helper()
	if len(got)+len(want) > 0 {
		equal(tb, what, got, want)
	}
}
