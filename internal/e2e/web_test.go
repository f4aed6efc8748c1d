package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestMain(m *testing.M) {
	testenv.CollectLessOften()
	goleak.VerifyTestMain(m)
}

// web is a few hand-written sites in memory, for cases that simsite does not model.
type web struct {
	*http.ServeMux
	mu  sync.Mutex
	log []hit
}

type hit struct {
	method, url string
	header      http.Header
	at          time.Time
}

// newWeb serves pages by pattern, such as "shop.test/{$}".
func newWeb(pages map[string]string) *web {
	w := &web{ServeMux: http.NewServeMux()}
	for pattern, page := range pages {
		w.HandleFunc(pattern, func(rw http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(rw, page) })
	}
	return w
}

func (w *web) RoundTrip(req *http.Request) (*http.Response, error) {
	w.mu.Lock()
	w.log = append(w.log, hit{req.Method, req.URL.String(), req.Header.Clone(), time.Now()})
	w.mu.Unlock()
	served := httptest.NewRequestWithContext(req.Context(), req.Method, req.URL.String(), req.Body)
	served.Header = req.Header
	rec := httptest.NewRecorder()
	w.ServeHTTP(rec, served)
	return rec.Result(), nil
}

// hits are the requests whose URL holds part.
func (w *web) hits(part string) []hit {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.log), func(h hit) bool { return !strings.Contains(h.url, part) })
}

const searchBox = `<form action="/search" role="search"><input type="search" name="q"><button>Search</button></form>`

var trees = []string{"oak", "elm", "ash", "birch", "maple", "cedar", "willow"}

// listTrees answers a search with the trees whose entry holds the word.
func listTrees(w http.ResponseWriter, r *http.Request) {
	var items strings.Builder
	for _, tree := range trees {
		if about := "The " + tree + " is a tree of the northern forest."; strings.Contains(about, r.FormValue("q")) {
			fmt.Fprintf(&items, `<li><h3><a href="/tree/%s">%s</a></h3><p>%s</p></li>`, tree, tree, about)
		}
	}
	if items.Len() == 0 {
		fmt.Fprint(w, "<html><h1>Search</h1><p>No results found.</p>")
		return
	}
	fmt.Fprintf(w, "<html><h1>Search results</h1><ul>%s</ul>", &items)
}

// treeSite is a web whose hosts all have this home page, and a search for trees.
func treeSite(home string) *web {
	w := newWeb(map[string]string{"/{$}": "<html><title>Every tree of the forest</title>" + home})
	w.HandleFunc("/search", listTrees)
	w.HandleFunc("/tree/", func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "<html>A tree.") })
	return w
}

func newEngine(t *testing.T, config hiddenweb.Config) *hiddenweb.Engine {
	t.Helper()
	if config.Delay == 0 {
		config.Delay = hiddenweb.NoDelay
	}
	engine, err := hiddenweb.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// crawl runs a job that must not fail. Its seed is http://trees.test/ unless it has its own.
func crawl(t *testing.T, config hiddenweb.Config, job hiddenweb.Job) ([]*hiddenweb.Result, hiddenweb.Summary) {
	t.Helper()
	if job.Seeds == nil {
		job.Seeds = []string{"http://trees.test/"}
	}
	var results []*hiddenweb.Result
	summary, err := newEngine(t, config).Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
		results = append(results, r)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return results, summary
}

func discard(context.Context, *hiddenweb.Result) error { return nil }
