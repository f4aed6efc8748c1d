package sqlite

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

type opener func(path string) (*hiddenweb.Store, error)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// mustOpen opens a store until the test ends, if it is not closed before.
func mustOpen(tb testing.TB, open opener, path string) *backend {
	tb.Helper()
	handle, err := open(path)
	check(tb, err)
	tb.Cleanup(func() { check(tb, handle.Close()) })
	return store.Unwrap(handle).(*backend)
}

var openers = map[string]opener{"Open": Open, "OpenReadOnly": OpenReadOnly}

func tempPath(tb testing.TB) string { return filepath.Join(tb.TempDir(), "crawl.db") }

// wantError checks that an error names a cause.
func wantError(tb testing.TB, err error, cause string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		tb.Errorf("got error %v, want one with %q", err, cause)
	}
}

func lead(site string) store.Lead {
	return store.Lead{Site: site, Link: frontier.Link{URL: "https://" + site + "/"}, Rank: store.SeedRank}
}

var testSpec = store.Spec{Key: "test", Seeds: []store.Lead{lead("a.example")}, MaxRequests: 1000}

func openJob(tb testing.TB, b *backend, spec store.Spec) *job {
	tb.Helper()
	opened, err := b.Open(tb.Context(), spec)
	check(tb, err)
	return opened.(*job)
}

// nthStep has a page, a form, a lead and one large record, all named n.
func nthStep(n int) store.Step {
	name := strconv.Itoa(n)
	return store.Step{
		Page:    &store.Page{URL: "https://a.example/" + name, Status: 200},
		Leads:   []store.Lead{lead(name + ".example")},
		Forms:   []store.Form{{ID: name, Site: "a.example"}},
		Results: []store.Result{{Record: response.Record{ID: name, Text: strings.Repeat("oak ", 2000)}, Site: "a.example"}},
	}
}

// fill commits steps from the nth to before the end to a job's first site, and returns the first error.
func fill(ctx context.Context, job store.Job, n, end int) error {
	return job.Work(ctx, 1, func(ctx context.Context, site store.Site) error {
		for ; n < end; n++ {
			if err := site.Commit(ctx, nthStep(n)); err != nil {
				return err
			}
		}
		return nil
	})
}

// makeStore writes a store of 5 records and closes it.
func makeStore(tb testing.TB, path string) {
	tb.Helper()
	b := mustOpen(tb, Open, path)
	check(tb, fill(tb.Context(), openJob(tb, b, testSpec), 0, 5))
	check(tb, b.Close())
}

func collect[T any](tb testing.TB, seq iter.Seq2[T, error]) (values []T) {
	tb.Helper()
	for value, err := range seq {
		check(tb, err)
		values = append(values, value)
	}
	return values
}

func countRecords(tb testing.TB, b *backend) int {
	tb.Helper()
	return len(collect(tb, b.Records(tb.Context(), store.Filter{})))
}

// execute runs SQL on a file as another program would.
func execute(tb testing.TB, path, statements string) {
	tb.Helper()
	db, err := file(path).connect("mode=rwc")
	check(tb, err)
	_, err = db.Exec(statements)
	check(tb, errors.Join(err, db.Close()))
}
