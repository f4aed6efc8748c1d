// Cluster is a service that shares its crawls with its other instances, through the PostgreSQL pool
// that it already has. Every instance works on every job. The one that is asked to POST /harvest
// gets the records, and exports the job's progress with expvar, at /debug/vars.
//
//	go run ./examples/cluster -database postgres://localhost/crawls -addr localhost:8080
//	go run ./examples/cluster -database postgres://localhost/crawls -addr localhost:8081
//	curl -X POST localhost:8080/harvest
//
// It needs no network but the database: its fetcher answers from simulated library catalogues.
package main

import (
	"context"
	"encoding/json"
	"expvar"
	"flag"
	"log"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// service is one instance.
type service struct {
	engine   *hiddenweb.Engine
	progress atomic.Pointer[hiddenweb.Progress] // of the whole cluster, on the job that was begun here
}

func newService(store *hiddenweb.Store) (*service, error) {
	s := new(service)
	s.progress.Store(new(hiddenweb.Progress))
	var err error
	s.engine, err = hiddenweb.New(hiddenweb.Config{
		Store: store,
		Fetcher: hiddenwebtest.Web{
			"north.example": hiddenwebtest.Books(100, 1),
			"south.example": hiddenwebtest.Books(100, 2),
			"west.example":  hiddenwebtest.Books(100, 3),
		},
		Delay:       hiddenweb.NoDelay, // only because the sites are simulated
		Concurrency: 1,
		Progress:    func(p hiddenweb.Progress) { s.progress.Store(&p) },
	})
	return s, err
}

// metrics reads the counters when they are scraped. A Prometheus GaugeFunc would do the same.
func (s *service) metrics() expvar.Var {
	return expvar.Func(func() any { return s.progress.Load() })
}

// harvest streams the records that no earlier call has had.
func (s *service) harvest(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/jsonl")
	out := json.NewEncoder(w)
	job := hiddenweb.Job{Seeds: []string{"https://north.example/", "https://south.example/", "https://west.example/"}}
	_, err := s.engine.Crawl(r.Context(), job, func(_ context.Context, result *hiddenweb.Result) error {
		if err := out.Encode(result); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	})
	if err != nil {
		slog.Error("harvest failed", "error", err)
		panic(http.ErrAbortHandler) // so that the client cannot take a part for the whole
	}
}

func run(ctx context.Context, database, addr string) error {
	pool, err := pgxpool.New(ctx, database)
	if err != nil {
		return err
	}
	defer pool.Close()
	store, err := postgres.New(ctx, pool, postgres.Config{Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }()
	s, err := newService(store)
	if err != nil {
		return err
	}

	expvar.Publish("crawl", s.metrics())
	http.HandleFunc("POST /harvest", s.harvest)
	ended := make(chan error, 2)
	go func() { ended <- s.engine.Work(ctx) }()
	go func() { ended <- (&http.Server{Addr: addr, ReadHeaderTimeout: 10 * time.Second}).ListenAndServe() }()
	return <-ended
}

func main() {
	database := flag.String("database", "", "a PostgreSQL URL; by default, the PG* environment variables")
	addr := flag.String("addr", "localhost:8080", "where to listen")
	flag.Parse()
	log.Fatal(run(context.Background(), *database, *addr))
}
