package e2e

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestFindsTheForm(t *testing.T) {
	for name, tc := range map[string]struct{ home, inner string }{
		"on the home page": {home: searchBox},
		"behind a link":    {home: `<a href="/inner">Catalogue</a>`, inner: searchBox},
		"on every page":    {home: searchBox + `<a href="/inner">About</a>`, inner: searchBox},
		"in a frame":       {home: `<iframe src="/inner"></iframe>`, inner: searchBox},
		"after a refresh":  {home: `<meta http-equiv="refresh" content="0; url=/inner">`, inner: searchBox},
		"on a subdomain":   {home: `<a href="https://www.trees.test/inner">Catalogue</a>`, inner: searchBox},
	} {
		t.Run(name, func(t *testing.T) {
			w := treeSite(tc.home)
			w.HandleFunc("/inner", func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "<html>tree ", tc.inner) })
			results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
			var titles []string
			for _, r := range results {
				titles = append(titles, r.Title)
				if r.Site != "trees.test" || r.Form != summary.Forms[0].ID {
					t.Errorf("%s is from site %q, form %q", r.Title, r.Site, r.Form)
				}
			}
			slices.Sort(titles)
			if want := slices.Sorted(slices.Values(trees)); !slices.Equal(titles, want) {
				t.Errorf("got %v, want %v", titles, want)
			}
			if len(summary.Forms) != 1 || summary.Stop != hiddenweb.Finished || summary.Requests != len(w.hits("")) {
				t.Errorf("%d forms, stop %q, %d of %d requests counted", len(summary.Forms), summary.Stop, summary.Requests, len(w.hits("")))
			}
		})
	}
}

func TestSeedMayRedirectToWWWAndHTTPS(t *testing.T) {
	w := treeSite(searchBox)
	w.Handle("trees.test/{$}", http.RedirectHandler("https://www.trees.test/", http.StatusMovedPermanently))
	if results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != len(trees) {
		t.Errorf("got %d records, want %d", len(results), len(trees))
	}
}

func TestFailuresAreReportedAndTheCrawlGoesOn(t *testing.T) {
	w := treeSite(`<a href="/gone">Search</a>` + searchBox)
	w.Handle("down.test/", http.NotFoundHandler())
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Seeds: []string{"http://down.test/", "http://trees.test/"}})
	var failed []string
	for _, p := range summary.Problems {
		failed = append(failed, p.URL)
	}
	slices.Sort(failed)
	if want := []string{"http://down.test/", "http://trees.test/gone"}; !slices.Equal(failed, want) || len(results) != len(trees) {
		t.Errorf("got %d records and problems with %v, want %d and %v", len(results), failed, len(trees), want)
	}
}

func manySeeds(n int) (seeds []string) {
	for i := range n {
		seeds = append(seeds, fmt.Sprintf("http://trees%d.test/", i))
	}
	return seeds
}

func TestSitesAreWorkedOnAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		took := func(sites int) time.Duration {
			start := time.Now()
			results, _ := crawl(t, hiddenweb.Config{Fetcher: treeSite(searchBox), Delay: time.Second}, hiddenweb.Job{Seeds: manySeeds(sites)})
			if len(results) != sites*len(trees) {
				t.Errorf("got %d records from %d sites", len(results), sites)
			}
			return time.Since(start)
		}
		if one, eight := took(1), took(8); eight >= 2*one {
			t.Errorf("eight sites took %v of fake time, one %v", eight, one)
		}
	})
}

func TestBudgetIsAStopReason(t *testing.T) {
	w := treeSite(searchBox)
	_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Seeds: manySeeds(20), MaxRequests: 25})
	if made := len(w.hits("")); made != 25 || summary.Requests != 25 || summary.Stop != hiddenweb.BudgetSpent {
		t.Errorf("made %d requests, counted %d, stop %q", made, summary.Requests, summary.Stop)
	}
}

func TestSitePagesReplacesStoppingEarly(t *testing.T) {
	w := newWeb(nil)
	w.HandleFunc("/", func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprint(rw, "<html>", r.URL.Path)
		for i := range 300 {
			fmt.Fprintf(rw, `<a href="/article/%d">Article %[1]d</a>`, i)
		}
	})
	for _, pages := range []int{3, 200} {
		if _, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{SitePages: pages}); summary.Pages != pages {
			t.Errorf("explored %d pages, want %d", summary.Pages, pages)
		}
	}
	if _, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); summary.Pages > 100 {
		t.Errorf("by default, explored %d fruitless pages", summary.Pages)
	}
}

func TestCancellationIsPrompt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWeb(map[string]string{"/{$}": searchBox})
		w.HandleFunc("/search", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		start := time.Now()
		summary, err := newEngine(t, hiddenweb.Config{Fetcher: w}).Crawl(ctx, hiddenweb.Job{Seeds: manySeeds(30)}, discard)
		if !errors.Is(err, context.DeadlineExceeded) || summary.Stop != hiddenweb.Interrupted || time.Since(start) != 5*time.Second {
			t.Errorf("stop %q after %v: %v", summary.Stop, time.Since(start), err)
		}
	})
}

func TestAHandlerThatFailsIsNotCalledAgain(t *testing.T) {
	errFull, calls := errors.New("full"), 0
	summary, err := newEngine(t, hiddenweb.Config{Fetcher: treeSite(searchBox)}).Crawl(t.Context(), hiddenweb.Job{Seeds: manySeeds(10)},
		func(context.Context, *hiddenweb.Result) error {
			if calls++; calls == 3 {
				return errFull
			}
			return nil
		})
	if !errors.Is(err, errFull) || calls != 3 || summary.Records != 2 || summary.Stop != hiddenweb.Failed {
		t.Errorf("%d calls, %d records, stop %q: %v", calls, summary.Records, summary.Stop, err)
	}
}

func TestAComponentsErrorOrPanicEndsTheCrawl(t *testing.T) {
	components := map[string]func(fail func() error) hiddenweb.Config{
		"classifier": func(fail func() error) hiddenweb.Config {
			return hiddenweb.Config{Classifier: hiddenweb.FormClassifierFunc(func(context.Context, *formmodel.Form) (formmodel.Class, error) {
				return formmodel.Class{}, fail()
			})}
		},
		"values": func(fail func() error) hiddenweb.Config {
			return hiddenweb.Config{Strategy: askEveryValue, Values: hiddenweb.ValueSourceFunc(
				func(context.Context, *formmodel.Form, *formmodel.Field) iter.Seq2[matcher.Value, error] {
					return func(yield func(matcher.Value, error) bool) { yield(matcher.Value{}, fail()) }
				})}
		},
		"judge": func(fail func() error) hiddenweb.Config {
			return hiddenweb.Config{Judge: hiddenweb.ResponseJudgeFunc(func(context.Context, *response.Exchange) (response.Judgement, error) {
				return response.Judgement{}, fail()
			})}
		},
		"strategy": func(fail func() error) hiddenweb.Config {
			return hiddenweb.Config{Strategy: probe.StrategyFunc(func(context.Context, *probe.Session) error { return fail() })}
		},
	}
	failures := map[string]func() error{
		"error": func() error { return errors.New("out of order") },
		"panic": func() error { panic("out of order") },
	}
	for component, configure := range components {
		for failure, fail := range failures {
			t.Run(component+" "+failure, func(t *testing.T) {
				config := configure(fail)
				config.Fetcher = treeSite(searchBox)
				summary, err := newEngine(t, config).Crawl(t.Context(), hiddenweb.Job{Seeds: manySeeds(3)}, discard)
				if err == nil || !strings.Contains(err.Error(), "out of order") || summary.Stop != hiddenweb.Failed {
					t.Errorf("stop %q: %v", summary.Stop, err)
				}
			})
		}
	}
}

// askEveryValue submits each value that the source has for the field q.
var askEveryValue = probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
	for value, err := range s.Values(ctx, s.Form().Field("q")) {
		if err != nil {
			return err
		}
		if _, err := s.Submit(ctx, formmodel.Query{"q": {value.Text}}); err != nil {
			return err
		}
	}
	return nil
})

func TestProgressEndsAtTheSummary(t *testing.T) {
	var last hiddenweb.Progress
	_, summary := crawl(t, hiddenweb.Config{Fetcher: treeSite(searchBox), Progress: func(p hiddenweb.Progress) { last = p }},
		hiddenweb.Job{Seeds: manySeeds(4)})
	if last != summary.Progress || last.SitesDone != 4 || last.SearchForms != 4 || last.Records != 4*len(trees) {
		t.Errorf("last progress %+v, summary %+v", last, summary.Progress)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	seeds := []string{"http://trees.test/"}
	for want, tc := range map[string]struct {
		config hiddenweb.Config
		job    hiddenweb.Job
	}{
		"NoDelay":      {config: hiddenweb.Config{Delay: -time.Second}},
		"Concurrency":  {config: hiddenweb.Config{Concurrency: -1}},
		"UserAgent":    {config: hiddenweb.Config{UserAgent: "bot\r\nX-Admin: 1"}},
		"Seeds":        {},
		"https://":     {job: hiddenweb.Job{Seeds: []string{"trees.test"}}},
		"ftp://trees.": {job: hiddenweb.Job{Seeds: []string{"ftp://trees.test"}}},
		"Coverage":     {job: hiddenweb.Job{Seeds: seeds, Coverage: 95}},
		"MaxRequests":  {job: hiddenweb.Job{Seeds: seeds, MaxRequests: -1}},
	} {
		tc.config.Fetcher = newWeb(nil)
		engine, err := hiddenweb.New(tc.config)
		if err == nil {
			_, err = engine.Crawl(t.Context(), tc.job, discard)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAJobHasProgressOfItsOwn(t *testing.T) {
	var ofEngine, ofJob hiddenweb.Progress
	config := hiddenweb.Config{Fetcher: treeSite(searchBox), Progress: func(p hiddenweb.Progress) { ofEngine = p }}
	_, summary := crawl(t, config, hiddenweb.Job{Progress: func(p hiddenweb.Progress) { ofJob = p }})
	if ofJob != summary.Progress || ofEngine != summary.Progress {
		t.Errorf("the job was last told %+v and the engine %+v, want %+v", ofJob, ofEngine, summary.Progress)
	}
}
