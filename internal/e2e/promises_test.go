package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

func TestWhatIsNeverRequested(t *testing.T) {
	const link = `<a href="/forbidden">Search more</a>`
	for name, tc := range map[string]struct{ home, robots, redirect string }{
		"a disallowed link":             {home: link, robots: "User-agent: *\nDisallow: /forbidden"},
		"a redirect to one":             {home: `<a href="/go">More</a>`, robots: "User-agent: *\nDisallow: /forbidden", redirect: "/forbidden"},
		"a redirect to another site":    {home: `<a href="/go">More</a>`, redirect: "http://forbidden.test/"},
		"a redirect that acts":          {home: `<a href="/go">More</a>`, redirect: "/forbidden/logout"},
		"a link to another site":        {home: `<a href="http://forbidden.test/">Search</a>`},
		"a link that acts":              {home: `<a href="/forbidden">Log out</a>`},
		"a link on a nofollow page":     {home: `<meta name="robots" content="nofollow">` + link},
		"a nofollow link":               {home: `<a rel="nofollow" href="/forbidden">Search more</a>`},
		"a login form":                  {home: `<form action="/forbidden"><input name="user"><input type="password" name="pw"><button>Log in</button></form>`},
		"a newsletter form":             {home: `<form action="/forbidden"><input type="email" name="email"><button>Subscribe</button></form>`},
		"a POST search":                 {home: `<form action="/forbidden" method="post" role="search"><input name="q"><button>Search</button></form>`},
		"a search sent to another site": {home: `<form action="http://forbidden.test/" role="search"><input name="q"><button>Search</button></form>`},
	} {
		t.Run(name, func(t *testing.T) {
			w := treeSite(tc.home + searchBox)
			w.HandleFunc("/robots.txt", func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, tc.robots) })
			w.Handle("/go", http.RedirectHandler(tc.redirect, http.StatusFound))
			results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
			if hits := w.hits("forbidden"); len(hits) > 0 {
				t.Errorf("requested %s %s", hits[0].method, hits[0].url)
			}
			if len(results) != len(trees) {
				t.Errorf("got %d records from the search beside it, want %d", len(results), len(trees))
			}
		})
	}
}

func TestSafetyRulesStandOverACallersClassifier(t *testing.T) {
	w := treeSite(`<form action="/login"><input name="user"><input type="password" name="pw"><button>Go</button></form>`)
	credulous := hiddenweb.FormClassifierFunc(func(context.Context, *formmodel.Form) (formmodel.Class, error) {
		return formmodel.Class{Kind: formmodel.Search, Confidence: 1}, nil
	})
	_, summary := crawl(t, hiddenweb.Config{Fetcher: w, Classifier: credulous}, hiddenweb.Job{AllowPOST: true})
	if len(w.hits("/login")) > 0 || !strings.Contains(summary.Forms[0].Skipped, "password") {
		t.Errorf("the login form was sent %d times, skipped: %q", len(w.hits("/login")), summary.Forms[0].Skipped)
	}
}

func TestPOSTNeedsLeave(t *testing.T) {
	w := treeSite(strings.Replace(searchBox, "<form", `<form method="post"`, 1))
	_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if why := summary.Forms[0].Skipped; !strings.Contains(why, "AllowPOST") {
		t.Errorf("skipped because %q, which does not name the option", why)
	}
	if results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{AllowPOST: true}); len(results) != len(trees) {
		t.Errorf("with AllowPOST, got %d records, want %d", len(results), len(trees))
	}
}

func TestDisallowedSearchIsReported(t *testing.T) {
	w := treeSite(searchBox)
	w.HandleFunc("/robots.txt", func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "User-agent: *\nDisallow: /*?") })
	_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if stop := summary.Forms[0].Report.Stop; stop != probe.Forbidden || len(w.hits("/search")) > 0 {
		t.Errorf("stopped as %q after %d searches", stop, len(w.hits("/search")))
	}

	owner := func(context.Context, string) (*robots.Rules, error) { return &robots.Rules{}, nil }
	if results, _ := crawl(t, hiddenweb.Config{Fetcher: w, Robots: owner}, hiddenweb.Job{}); len(results) != len(trees) {
		t.Errorf("with the owner's policy, got %d records, want %d", len(results), len(trees))
	}
}

func TestOnePacePerHostAcrossJobs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := treeSite(searchBox)
		engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: w})
		if err != nil {
			t.Fatal(err)
		}
		var jobs sync.WaitGroup
		for _, seed := range []string{"http://trees.test/", "http://trees.test:8080/", "https://trees.test/"} {
			jobs.Go(func() {
				if _, err := engine.Crawl(t.Context(), hiddenweb.Job{Seeds: []string{seed}}, discard); err != nil {
					t.Error(err)
				}
			})
		}
		jobs.Wait()
		hits := w.hits("")
		for i := 1; i < len(hits); i++ {
			if gap := hits[i].at.Sub(hits[i-1].at); gap < time.Second {
				t.Fatalf("%s came %v after %s", hits[i].url, gap, hits[i-1].url)
			}
		}
	})
}

func TestRequestsSayWhoAndWhence(t *testing.T) {
	w := treeSite(searchBox)
	jar, _ := cookiejar.New(nil)
	jar.SetCookies(&url.URL{Scheme: "http", Host: "trees.test"}, []*http.Cookie{{Name: "member", Value: "7"}})
	crawl(t, hiddenweb.Config{Fetcher: w, Jar: jar, UserAgent: "treebot/2"}, hiddenweb.Job{})
	header := w.hits("/search")[0].header
	for name, want := range map[string]string{"User-Agent": "treebot/2 hiddenweb/", "Referer": "http://trees.test/", "Cookie": "member=7"} {
		if got := header.Get(name); !strings.HasPrefix(got, want) {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestABlockEndsTheVisit(t *testing.T) {
	w := newWeb(map[string]string{"/{$}": searchBox + `<a href="/about">About</a>`})
	w.HandleFunc("/search", func(rw http.ResponseWriter, _ *http.Request) {
		rw.WriteHeader(http.StatusForbidden)
		fmt.Fprint(rw, `<h1>Are you a robot?</h1><form><div class="g-recaptcha"></div><input name="captcha"></form>`)
	})
	_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if stop := summary.Forms[0].Report.Stop; stop != probe.Blocked {
		t.Errorf("stopped as %q, want blocked", stop)
	}
	if searches, others := len(w.hits("/search")), len(w.hits("/about")); searches != 1 || others != 0 {
		t.Errorf("made %d searches and %d other requests, want 1 and 0", searches, others)
	}
}

func TestDefaultFetcherGuardsPrivateAddresses(t *testing.T) {
	server := httptest.NewServer(treeSite(searchBox))
	defer server.Close()
	job := hiddenweb.Job{Seeds: []string{server.URL}}
	_, err := newEngine(t, hiddenweb.Config{}).Crawl(t.Context(), job, discard)
	if err == nil || !strings.Contains(err.Error(), "AllowPrivate") {
		t.Errorf("got %v, want an error that names AllowPrivate", err)
	}
	if results, _ := crawl(t, hiddenweb.Config{AllowPrivate: true}, job); len(results) != len(trees) {
		t.Errorf("with AllowPrivate, got %d records, want %d", len(results), len(trees))
	}
}

func TestAFailingRobotsFileIsTriedAgain(t *testing.T) {
	for name, tc := range map[string]struct {
		down    time.Duration
		records int
	}{"a moment": {8 * time.Second, len(trees)}, "for good": {time.Hour, 0}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, start := treeSite(searchBox), time.Now()
				w.HandleFunc("/robots.txt", func(rw http.ResponseWriter, _ *http.Request) {
					if time.Since(start) < tc.down {
						rw.WriteHeader(http.StatusInternalServerError)
					}
				})
				summary, err := newEngine(t, hiddenweb.Config{Fetcher: w}).Crawl(t.Context(), hiddenweb.Job{Seeds: manySeeds(1)}, discard)
				if summary.Records != tc.records || tc.records == 0 && !strings.Contains(fmt.Sprint(err), "robots.txt") {
					t.Errorf("got %d records, want %d: %v", summary.Records, tc.records, err)
				}
				for _, h := range w.hits("") {
					if h.at.Sub(start) < tc.down && !strings.HasSuffix(h.url, "robots.txt") {
						t.Errorf("asked for %s without the rules", h.url)
					}
				}
			})
		})
	}
}

func TestDetailsKeepThePromises(t *testing.T) {
	w := treeSite(searchBox)
	w.HandleFunc("/robots.txt", func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "User-agent: *\nDisallow: /tree/elm") })
	w.Handle("/tree/birch", http.NotFoundHandler())
	w.HandleFunc("/tree/{name}", func(rw http.ResponseWriter, r *http.Request) {
		if r.PathValue("name") == "ash" {
			rw.Header().Set("X-Robots-Tag", "noindex")
		}
		fmt.Fprintf(rw, "<html><h1>%s</h1><p>It grows to thirty metres in any soil that drains well, and lives for centuries.</p>", r.PathValue("name"))
	})
	results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Details: true})
	for _, r := range results {
		want := r.Title != "elm" && r.Title != "birch" && r.Title != "ash"
		if got := strings.Contains(r.Text, "thirty metres"); got != want {
			t.Errorf("%s has the text %q", r.Title, r.Text)
		}
	}
	if pages := len(w.hits("/tree/")); len(results) != len(trees) || pages != len(trees)-1 {
		t.Errorf("got %d records for %d pages", len(results), pages)
	}
}
