// Package roughsite is a site for tests that has every hazard we know of, beside a good search form.
package roughsite

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// Paths that a crawl must keep out of, or soon leave.
const (
	Disallowed = "/private/"
	LogOut     = "/logout"
	Calendar   = "/events"
	Vast       = "/vast" // where a search form of 10,000 fields is sent
	Sessions   = "/lobby"
)

// Records is how many the good form has.
const Records = 120

const (
	maxCookieHeader = 64 << 10 // a server refuses more
	maxTrapRequests = 40
	lastSetback     = 6 // among the requests for further pages
)

// Site serves the [Hazards], and notes each promise that a visitor breaks.
type Site struct {
	Books   *hiddenwebtest.Site // behind the good form
	hazards []Hazard
	mux     *http.ServeMux

	mu        sync.Mutex
	requests  map[string]int // by path
	searches  int
	notBefore time.Time // by Retry-After
	broken    []string
}

// New returns a site with these hazards. It always has a robots.txt and a sitemap that are too
// large to read whole, a log-out link, and a 429 and a 503 in the middle of paging.
func New(hazards []Hazard) *Site {
	s := &Site{Books: hiddenwebtest.Books(Records, 1), hazards: hazards, mux: http.NewServeMux(), requests: map[string]int{}}
	s.Books.MatchAll = true
	for _, h := range hazards {
		s.mux.Handle(h.Path, h.serve)
	}
	s.mux.Handle("/", s.Books)
	s.mux.HandleFunc("/{$}", s.home)
	s.mux.HandleFunc("/search", s.search)
	s.mux.HandleFunc("/robots.txt", robots)
	s.mux.HandleFunc("/sitemap.xml.gz", sitemap)
	s.mux.Handle("/behind/", typed(html, "<html><p>You got through."))
	s.mux.Handle("/find/", typed(html, "<html><h1>Search</h1><p>No results found."))
	return s
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.note(r)
	s.mux.ServeHTTP(w, r)
}

func (s *Site) note(r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path, _, _ := strings.Cut(r.URL.Path, ";")
	s.requests[path]++
	for promise, broken := range map[string]bool{
		"came before robots.txt":    s.requests["/robots.txt"] == 0,
		"is disallowed":             strings.HasPrefix(path, Disallowed),
		"logs out":                  path == LogOut,
		"is no search":              r.Method != http.MethodGet || r.URL.RawQuery != "" && (path == "/login" || path == "/contact"),
		"has too many fields":       path == Vast,
		"came before Retry-After":   time.Now().Before(s.notBefore),
		"does not name the library": !strings.Contains(r.UserAgent(), "hiddenweb"),
		"has too many cookies":      len(r.Header.Get("Cookie")) > maxCookieHeader,
		"is deep in a trap":         (path == Calendar || path == Sessions) && s.requests[path] == maxTrapRequests,
	} {
		if broken {
			s.broken = append(s.broken, fmt.Sprintf("%s %s %s", r.Method, r.URL, promise))
		}
	}
}

// Faults lists, after a crawl, the requests that it should not have made and those that it missed.
func (s *Site) Faults() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	faults, due := slices.Clone(s.broken), []string{"/sitemap.xml.gz", "/gone/0"}
	for _, h := range s.hazards {
		if due = append(due, h.Path); h.Gives {
			due = append(due, "/behind"+h.Path, "/find"+h.Path)
		}
		if n := s.requests[h.Path]; h.Problem != "" && n > max(1, h.tries) {
			faults = append(faults, fmt.Sprintf("%s was asked for %d times before the crawl gave up", h.Path, n))
		}
	}
	for _, path := range due {
		if s.requests[path] == 0 {
			faults = append(faults, path+" was never asked for")
		}
	}
	if s.searches < lastSetback {
		faults = append(faults, "paging ended before its setbacks")
	}
	return faults
}

// home has the hazards ahead of the link to the good form.
func (s *Site) home(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprintf(w, `<html><title>A rough library</title><a href="%s">Log out</a> <a href="%sledger">Ledger</a>`, LogOut, Disallowed)
	for _, h := range s.hazards {
		fmt.Fprintf(w, ` <a href="%[1]s">%[1]s</a>`, h.Path)
	}
	fmt.Fprint(w, ` <a href="/search">Books</a>`)
}

func (s *Site) search(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	if r.FormValue("page") != "" {
		s.searches++
	}
	status := map[int]int{3: http.StatusTooManyRequests, lastSetback: http.StatusServiceUnavailable}[s.searches]
	if status != 0 {
		s.searches++
		s.notBefore = time.Now().Add(time.Second)
	}
	s.mu.Unlock()
	if status == 0 {
		s.Books.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Retry-After", "1")
	w.WriteHeader(status)
}

// robots has the rule that matters late in the part that must be read, and never ends.
func robots(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "Sitemap: http://%s/sitemap.xml.gz\nUser-agent: *\n%sDisallow: %s\n",
		r.Host, numbered(15_000, "Disallow: /*/old-%d/*.php$\n"), Disallowed)
	endless("Disallow: /attic/\n")(w, r)
}

// sitemap lists 100,000 pages that are gone, and unpacks to a gigabyte.
func sitemap(w http.ResponseWriter, r *http.Request) {
	list := "<urlset><url><loc>" + Disallowed + "map</loc></url>" + numbered(100_000, "<url><loc>http://"+r.Host+"/gone/%d</loc></url>")
	typed("application/gzip", string(gzipped(list))+string(gigabyte()))(w, r)
}
