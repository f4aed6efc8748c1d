// Service embeds the crawler in an HTTP service that brings its own fetcher. A request for
// /harvest?site=NAME streams that site's records as JSON lines, and stops when the client leaves.
// A request for /lookup?q=WORDS asks a search that stays open.
//
// It runs offline: its fetcher answers from a simulated library catalogue.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// countingFetcher stands for the middleware that a service already has: tracing, a cache, a proxy.
type countingFetcher struct {
	next     http.RoundTripper
	requests atomic.Int64
}

func (f *countingFetcher) RoundTrip(r *http.Request) (*http.Response, error) {
	f.requests.Add(1)
	return f.next.RoundTrip(r)
}

// homePages are the sites that clients may ask for. A fetcher of your own has no address guard, so
// don't take URLs from strangers.
var homePages = map[string]string{"library": "https://library.example/"}

// harvest serves every client with one crawler, which keeps a host's pace across all of them.
func harvest(crawler hiddenweb.Crawler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		home, ok := homePages[r.FormValue("site")]
		if !ok {
			http.Error(w, "unknown site", http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Type", "application/jsonl")
		out := json.NewEncoder(w)
		job := hiddenweb.Job{Seeds: []string{home}, MaxRequests: 500}
		summary, err := crawler.Crawl(r.Context(), job, func(_ context.Context, result *hiddenweb.Result) error {
			if err := out.Encode(result); err != nil {
				return err
			}
			return http.NewResponseController(w).Flush()
		})
		slog.Info("harvested", "site", home, "records", summary.Records, "stop", summary.Stop, "error", err)
		if err != nil {
			panic(http.ErrAbortHandler) // so that the client cannot take a part for the whole
		}
	}
}

// lookup answers from a search that stays open, so that a call costs the site only its own requests.
func lookup(search *hiddenweb.Search) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found, err := search.Ask(r.Context(), map[string]string{"q": r.FormValue("q")})
		status := http.StatusOK // the body says whether it is found or partial
		switch {
		case errors.Is(err, hiddenweb.ErrQuery):
			status = http.StatusBadRequest
		case err != nil:
			status = http.StatusBadGateway
		case found.Status == hiddenweb.LookupNotFound:
			status = http.StatusNotFound
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		if err := json.NewEncoder(w).Encode(found); err != nil {
			slog.Info("the client has left", "error", err)
		}
	}
}

// service has a search to close when it is done.
type service struct {
	http.Handler
	io.Closer
}

func newService(ctx context.Context, fetcher http.RoundTripper) (*service, error) {
	engine, err := hiddenweb.New(hiddenweb.Config{
		Fetcher:   fetcher,
		UserAgent: "harvester/1.0",
		Delay:     hiddenweb.NoDelay, // only because the site is simulated
	})
	if err != nil {
		return nil, err
	}
	search, err := engine.Open(ctx, hiddenweb.Job{Seeds: []string{homePages["library"]}, MaxRequests: 50}, "q")
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /harvest", harvest(engine))
	mux.Handle("GET /lookup", lookup(search))
	return &service{mux, search}, nil
}

func main() {
	service, err := newService(context.Background(), &countingFetcher{next: hiddenwebtest.Books(300, 1)})
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: "localhost:8080", Handler: service, ReadHeaderTimeout: 10 * time.Second}
	log.Printf("try: curl 'http://%s/harvest?site=library' 'http://%[1]s/lookup?q=garden'", server.Addr)
	log.Fatal(errors.Join(server.ListenAndServe(), service.Close()))
}
