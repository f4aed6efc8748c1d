//go:build unix

package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// bookshops is a web of sites with records of their own.
type bookshops map[string]*hiddenwebtest.Site

func newBookshops(n, books int) (web bookshops, job hiddenweb.Job) {
	web = bookshops{}
	for i := range n {
		host := fmt.Sprintf("shop%d.example", i)
		web[host] = hiddenwebtest.Books(books, uint64(i))
		job.Seeds = append(job.Seeds, "https://"+host+"/")
	}
	return web, job
}

func (web bookshops) RoundTrip(r *http.Request) (*http.Response, error) {
	return web[r.URL.Host].RoundTrip(r)
}

func (web bookshops) engine(tb testing.TB, s *hiddenweb.Store) *hiddenweb.Engine {
	tb.Helper()
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: web, Store: s, Delay: hiddenweb.NoDelay, Concurrency: 2})
	must(tb, err)
	return engine
}

func TestCrawlOutlastsRestart(t *testing.T) {
	testenv.Slow(t)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	server := testenv.Postgres(t)
	t.Run("three engines", func(t *testing.T) {
		web, job := newBookshops(8, 60)
		var want, got []string
		_, err := web.engine(t, nil).Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
			want = append(want, r.ID)
			return nil
		})
		must(t, err)

		address := server.Database()
		var workers []func() error
		for range 2 {
			wait, _ := start(t, web.engine(t, newProcess(t, address, postgres.Config{}).store).WorkUntilDone)
			workers = append(workers, wait)
		}
		var log strings.Builder
		opener := newProcess(t, address, postgres.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
		underWay := make(chan struct{})
		crawled, _ := start(t, func(ctx context.Context) error {
			_, err := web.engine(t, opener.store).Crawl(ctx, job, func(_ context.Context, r *hiddenweb.Result) error {
				if got = append(got, r.ID); len(got) == 20 {
					underWay <- struct{}{}
					<-underWay
				}
				return nil
			})
			return err
		})
		<-underWay
		server.Stop()
		close(underWay)
		server.Start()
		must(t, errors.Join(crawled(), workers[0](), workers[1]()))

		slices.Sort(want)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%d records differ from the %d of a crawl in memory", len(got), len(want))
		}
		if !strings.Contains(log.String(), "connection lost, retrying") || !strings.Contains(log.String(), "connection is back") {
			t.Errorf("the log is silent on the outage:\n%s", log.String())
		}
	})

	t.Run("an outage that does not end", func(t *testing.T) {
		address := server.Database()
		begun := make(chan store.SharedSite, 2)
		job := newProcess(t, address, postgres.Config{Patience: 300 * time.Millisecond}).open(jobOf("job", "a", "b"))
		worked, _ := start(t, func(ctx context.Context) error { return job.Work(ctx, 1, linger(begun).of(job)) })
		worker := newProcess(t, address, postgres.Config{})
		served, stop := start(t, func(ctx context.Context) error { return worker.serve(ctx, 1, linger(begun)) })
		<-begun
		<-begun
		server.Stop()
		stop()
		if err := worked(); err == nil || !strings.Contains(err.Error(), "gave up") {
			t.Errorf("past its patience, Work returned %v", err)
		}
		if err := served(); !errors.Is(err, context.Canceled) {
			t.Errorf("told to stop, Serve returned %v", err)
		}
	})
}

// BenchmarkCrawl reports the database's round trips for each request to a site, upkeep included.
func BenchmarkCrawl(b *testing.B) {
	server := testenv.Postgres(b)
	var trips, requests int64
	for b.Loop() {
		web, job := newBookshops(8, 1000)
		p := newProcess(b, server.Database(), postgres.Config{})
		p.sent.Store(0)
		summary, err := web.engine(b, p.store).Crawl(b.Context(), job, func(context.Context, *hiddenweb.Result) error { return nil })
		must(b, err)
		trips, requests = trips+p.sent.Load(), requests+int64(summary.Requests)
	}
	b.ReportMetric(float64(trips)/float64(requests), "trips/request")
	b.ReportMetric(float64(requests)/float64(b.N), "requests/op")
}
