package archive

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// handler chooses a page by a request's query, and keeps the latest report.
type handler struct {
	reporter reporter
	records  recordPages
	changes  changePages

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
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "private, no-cache")
	query := r.URL.Query()
	if query.Has("download") {
		h.records.download(w, r, parseSelection(query), query.Get("download"))
		return
	}
	body, err := h.page(r.Context(), query)
	if err != nil {
		fail(w, err)
		return
	}
	writePage(w, http.StatusOK, body)
}

func (h *handler) page(ctx context.Context, query url.Values) ([]byte, error) {
	switch selected := parseSelection(query); {
	case query.Has("record"):
		return h.records.recordPage(ctx, query.Get("record"), query.Get("from"), selected)
	case query.Get("view") == "changes":
		page, _ := strconv.Atoi(query.Get("page")) // anything else is the first
		return h.changes.page(ctx, selected.Job, store.Change(query.Get("change")), page)
	case query.Has("view") || selected.Narrowed():
		page, _ := strconv.Atoi(query.Get("page")) // anything else is the first
		return h.records.tablePage(ctx, selected, page)
	}
	return h.reportPage(ctx)
}

// reportPage makes the report anew only if a job has moved on.
func (h *handler) reportPage(ctx context.Context) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	jobs, err := readJobs(ctx, h.reporter.reader)
	if err != nil {
		return nil, err
	}
	if h.report != nil && reflect.DeepEqual(jobs, h.jobs) {
		return h.report, nil
	}
	r, err := h.reporter.read(ctx, jobs)
	if err != nil {
		return nil, err
	}
	r.Served = true
	page, err := h.reporter.render(r)
	if err == nil {
		h.jobs, h.report = jobs, page
	}
	return page, err
}

// notFound is the error for an address that names something which the store lacks.
type notFound string

func (e notFound) Error() string { return string(e) }

func fail(w http.ResponseWriter, err error) {
	if missing, ok := errors.AsType[notFound](err); ok {
		writeError(w, http.StatusNotFound, string(missing))
		return
	}
	writeError(w, http.StatusInternalServerError, "The store could not be read: "+err.Error())
}

// errorPage says what went wrong, and leads back to the report and the records.
type errorPage struct{ Title, Message string }

func writeError(w http.ResponseWriter, status int, message string) {
	body, err := render("error page", &errorPage{http.StatusText(status), message})
	if err != nil {
		http.Error(w, message, status)
		return
	}
	writePage(w, status, body)
}

func writePage(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", contentPolicy()+"; frame-ancestors 'self'")
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only if the reader has left
}
