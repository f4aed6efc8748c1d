package archive

import (
	"context"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

const (
	hitsPerPage = 20
	maxHitPages = 500
)

// Handler serves the page of [Archive.WriteReport] with a search box, and the results of a search.
// Each request shows the store as it then stands, so it can watch a running crawl. It reads only
// the URL's query, so it can be mounted at any path with nothing stripped.
//
// It shows every stored record to whoever can reach it: put your own access control in front.
func (a *Archive) Handler() http.Handler { return &handler{archive: a} }

type handler struct {
	archive *Archive

	mu     sync.Mutex      // also keeps a burst of reloads to one report's memory
	jobs   []store.JobInfo // as they stood when report was made
	report []byte
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The report can only be read.", http.StatusMethodNotAllowed)
		return
	}
	var body []byte
	var err error
	query := r.URL.Query()
	if text := strings.TrimSpace(query.Get("q")); text == "" {
		body, err = h.reportPage(r.Context())
	} else {
		page, _ := strconv.Atoi(query.Get("page")) // anything else is the first
		body, err = h.resultsPage(r.Context(), text, min(max(page, 1), maxHitPages))
	}
	if err != nil {
		http.Error(w, "The store could not be read: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentPolicy()+"; frame-ancestors 'self'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "private, no-cache")
	_, _ = w.Write(body) // it fails only if the reader has left
}

// reportPage makes the report anew only if a job has moved on.
func (h *handler) reportPage(ctx context.Context) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	jobs, err := h.archive.jobs(ctx)
	if err != nil {
		return nil, err
	}
	if h.report != nil && reflect.DeepEqual(jobs, h.jobs) {
		return h.report, nil
	}
	r, err := h.archive.report(ctx, jobs)
	if err != nil {
		return nil, err
	}
	r.Served = true
	page, err := render("report", r)
	if err == nil {
		h.jobs, h.report = jobs, page
	}
	return page, err
}

// results is a page of a search's hits.
type results struct {
	Text           string
	Hits           []recordView
	First, Last    int
	Previous, Next int  // pages, or 0
	Cut            bool // there are more hits, but no more pages
}

func (h *handler) resultsPage(ctx context.Context, text string, page int) ([]byte, error) {
	offset := (page - 1) * hitsPerPage
	hits, err := h.archive.Search(ctx, Query{Text: text, Limit: hitsPerPage + 1, Offset: offset})
	if err != nil {
		return nil, err
	}
	r := results{Text: text, Previous: page - 1}
	if len(hits) > hitsPerPage {
		hits = hits[:hitsPerPage]
		if r.Cut = page == maxHitPages; !r.Cut {
			r.Next = page + 1
		}
	}
	r.First, r.Last = offset+1, offset+len(hits)
	for _, hit := range hits {
		view := newRecordView((*store.Result)(&hit.Result))
		view.Text = nil
		for _, span := range hit.Snippet {
			view.Text = append(view.Text, Span{Text: long(span.Text), Match: span.Match})
		}
		r.Hits = append(r.Hits, view)
	}
	return render("results", r)
}
