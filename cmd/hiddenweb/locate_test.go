package main

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

const treeSearch = `<form action="/search" role="search"><input type="search" name="q"><button>Search</button></form>`

type located struct{ Page string }

// grove serves a site whose form is behind the last of its vague links.
func grove(t *testing.T) string {
	t.Helper()
	site := http.NewServeMux()
	site.Handle("/{$}", page(`Trees <p><a href="/oak">Oak</a><p><a href="/elm">Elm</a><p><a href="/clearing">Clearing</a>`))
	site.Handle("/clearing", page(treeSearch))
	site.Handle("/", page("Leaves of trees."))
	return serve(t, site)
}

func TestEveryRankerLocates(t *testing.T) {
	url := grove(t)
	for name := range rankers {
		t.Run(name, func(t *testing.T) {
			got := lines[located](t, command(t.Context(), local("locate", "--ranker", name, "--topic", "trees", url)...))
			if want := []located{{url + "clearing"}}; !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestLearnedFileHelpsTheNextRun(t *testing.T) {
	learned := filepath.Join(t.TempDir(), "learned.json")
	for _, run := range []struct {
		requests string
		forms    int
	}{{"3", 0}, {"100", 1}, {"3", 1}} {
		got := lines[located](t, command(t.Context(), local("locate", "--learned", learned, "--max-requests", run.requests, grove(t))...))
		if len(got) != run.forms {
			t.Fatalf("got %v in %s requests, want %d forms", got, run.requests, run.forms)
		}
	}
}

func TestBadRankerFlagsAreNamed(t *testing.T) {
	for want, flags := range map[string][]string{
		"is none of adaptive": {"--ranker", "whale"},
		"--learned is for":    {"--ranker", "fish", "--learned", filepath.Join(t.TempDir(), "learned.json")},
		"not a saved ranker":  {"--learned", file(t, "other.json", "{}")},
		"--example needs":     {"--example", file(t, "page.txt", "oak")},
		"--require needs":     {"--require", "oak"},
	} {
		if o := command(t.Context(), append(local("locate", grove(t)), flags...)...); o.status == exitDone || !strings.Contains(o.stderr, want) {
			t.Errorf("%v: exit status %d: %s", flags, o.status, o.stderr)
		}
	}
}

// besideOmega is a web in memory, but for the real Omega's search page.
type besideOmega struct {
	search string
	web    hiddenwebtest.Web
}

func (b besideOmega) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.HasPrefix(r.URL.String(), b.search) {
		return http.DefaultTransport.RoundTrip(r)
	}
	return b.web.RoundTrip(r)
}

// Omega's records stand for the web's pages. Those that mention the seed's site are made to link
// to a site that nothing else leads to.
func TestReverseSearchWithRealOmega(t *testing.T) {
	const good = "gnu.org" // served from memory
	omega := testenv.Real(t, "omega")
	records := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if slices.ContainsFunc(omega.Records, func(record testenv.RealRecord) bool {
			return strings.Contains(r.URL.String(), record.Marker) && strings.Contains(record.Text, good)
		}) {
			fmt.Fprint(w, `<html><a href="http://hidden.test/">More trees</a>`)
		}
	})
	fetcher := besideOmega{omega.URL + "cgi-bin/omega", hiddenwebtest.Web{
		good: page(treeSearch), "hidden.test": page(treeSearch), "127.0.0.1": records,
	}}
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: fetcher, Delay: hiddenweb.NoDelay})
	if err != nil {
		t.Fatal(err)
	}
	var sites []string
	job := hiddenweb.Job{Seeds: []string{"http://" + good + "/"}, Scope: hiddenweb.ScopeWeb, SearchURL: fetcher.search + "?P={query}"}
	_, err = engine.Locate(t.Context(), job, func(_ context.Context, form *hiddenweb.Form) error {
		sites = append(sites, form.Site)
		return nil
	})
	if want := []string{good, "hidden.test"}; err != nil || !slices.Equal(sites, want) {
		t.Errorf("got forms on %v and error %v, want %v", sites, err, want)
	}
}
