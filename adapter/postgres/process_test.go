//go:build unix

package postgres_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// process stands for one: a store on a pool of one connection, whose network a test can break.
type process struct {
	tb      testing.TB
	store   *hiddenweb.Store
	cluster store.Cluster
	pool    *pgxpool.Pool

	cutOff    atomic.Bool
	loseReply atomic.Bool  // to the next message that holds lostReplyMark
	sent      atomic.Int64 // messages, and so round trips
	conns     sync.Map
}

const lostReplyMark = "its-reply-is-lost"

func newProcess(tb testing.TB, address string, config postgres.Config) *process {
	tb.Helper()
	p := &process{tb: tb}
	settings, err := pgxpool.ParseConfig(address + "&pool_max_conns=1")
	must(tb, err)
	settings.ConnConfig.DialFunc = p.dial
	p.pool, err = pgxpool.NewWithConfig(tb.Context(), settings)
	must(tb, err)
	tb.Cleanup(p.pool.Close)
	p.store, err = postgres.New(tb.Context(), p.pool, config)
	must(tb, err)
	p.cluster = store.Unwrap(p.store).(store.Cluster)
	return p
}

func (p *process) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	if p.conns.Store(conn, true); p.cutOff.Load() {
		return nil, errors.Join(io.EOF, conn.Close())
	}
	return wire{conn, p}, nil
}

// cut makes the process look dead to the database, until cutOff is cleared.
func (p *process) cut() {
	p.cutOff.Store(true)
	for conn := range p.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}

type wire struct {
	net.Conn
	process *process
}

func (w wire) Write(message []byte) (int, error) {
	w.process.sent.Add(1)
	n, err := w.Conn.Write(message)
	if bytes.Contains(message, []byte(lostReplyMark)) && w.process.loseReply.Swap(false) {
		_, _ = w.Read(make([]byte, 1)) // the server answers once it has committed
		_ = w.Close()
	}
	return n, err
}

func (p *process) open(spec store.Spec) store.DurableJob {
	p.tb.Helper()
	job, err := p.cluster.Open(p.tb.Context(), spec)
	must(p.tb, err)
	p.tb.Cleanup(func() { must(p.tb, job.Close()) })
	return job
}

// workerVisit is a visit that is given its job.
type workerVisit func(context.Context, store.Job, store.SharedSite) error

func (p *process) serve(ctx context.Context, workers int, visit workerVisit) error {
	return p.cluster.Serve(ctx, workers, true, func(_ context.Context, job store.SharedJob, _ []byte) (store.Visit, func() error, error) {
		return visit.of(job), func() error { return nil }, nil
	})
}

func (v workerVisit) of(job store.Job) store.Visit {
	return func(ctx context.Context, site store.Site) error { return v(ctx, job, site.(store.SharedSite)) }
}

// start runs f beside the test, which waits for it at its end.
func start(tb testing.TB, f func(context.Context) error) (wait func() error, cancel func()) {
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	ended := make(chan error, 1)
	go func() { ended <- f(ctx) }()
	wait = sync.OnceValue(func() error { return <-ended })
	tb.Cleanup(func() { cancel(); _ = wait() })
	return wait, cancel
}

func jobOf(key string, sites ...string) store.Spec {
	spec := store.Spec{Key: key, MaxRequests: 1000, Settings: []byte(`{}`)}
	for _, site := range sites {
		spec.Seeds = append(spec.Seeds, store.Lead{Site: site, Link: frontier.Link{URL: "https://" + site + "/"}, Rank: store.SeedRank})
	}
	return spec
}

func recordStep(ids ...string) (step store.Step) {
	for _, id := range ids {
		step.Results = append(step.Results, store.Result{Record: response.Record{ID: id}})
	}
	return step
}

func deliveredIDs(tb testing.TB, job store.Job) (ids []string) {
	tb.Helper()
	must(tb, job.Deliver(tb.Context(), func(r *store.Result) error {
		ids = append(ids, r.ID)
		return nil
	}))
	return ids
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
