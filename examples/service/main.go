// Service embeds the crawler in an HTTP service that brings its own fetcher. A request for
// /harvest?site=NAME streams that site's records as JSON lines, and stops when the client leaves.
//
// It runs offline: its fetcher answers from a simulated library catalogue.
package main

import (
	"context"
	"encoding/json"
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

func newService(fetcher http.RoundTripper) (http.Handler, error) {
	engine, err := hiddenweb.New(hiddenweb.Config{
		Fetcher:   fetcher,
		UserAgent: "harvester/1.0",
		Delay:     hiddenweb.NoDelay, // only because the site is simulated
	})
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /harvest", harvest(engine))
	return mux, nil
}

func main() {
	service, err := newService(&countingFetcher{next: hiddenwebtest.Books(300, 1)})
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: "localhost:8080", Handler: service, ReadHeaderTimeout: 10 * time.Second}
	log.Printf("try: curl 'http://%s/harvest?site=library'", server.Addr)
	log.Fatal(server.ListenAndServe())
}
