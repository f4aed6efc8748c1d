package e2e

import (
	"context"
	"errors"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func derive(t *testing.T, engine *hiddenweb.Engine, config hiddenweb.Config) *hiddenweb.Engine {
	t.Helper()
	derived, err := engine.With(config)
	if err != nil {
		t.Fatal(err)
	}
	return derived
}

func assertGaps(t *testing.T, hits []hit, least time.Duration) {
	t.Helper()
	for i := 1; i < len(hits); i++ {
		if gap := hits[i].at.Sub(hits[i-1].at); gap < least {
			t.Fatalf("%s came %v after the request before", hits[i].url, gap)
		}
	}
}

var treesJob = hiddenweb.Job{Seeds: []string{"http://trees.test/"}}

func TestDerivedEnginesSharePaceAndRobots(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := treeSite(searchBox)
		base := newEngine(t, hiddenweb.Config{Fetcher: w, Delay: time.Second})
		var jobs sync.WaitGroup
		for _, tree := range trees[:5] {
			engine := derive(t, base, hiddenweb.Config{Strategy: probe.Words{tree}, Fetcher: fetcherFunc(w.RoundTrip)})
			jobs.Go(func() {
				if _, err := engine.Crawl(t.Context(), treesJob, discard); err != nil || len(w.hits("q="+tree)) != 1 {
					t.Errorf("%s was asked for %d times: %v", tree, len(w.hits("q="+tree)), err)
				}
			})
		}
		jobs.Wait()
		assertGaps(t, w.hits(""), time.Second)
		if n := len(w.hits("robots.txt")); n != 1 {
			t.Errorf("robots.txt was fetched %d times", n)
		}

		before := len(w.hits(""))
		slow := derive(t, derive(t, base, hiddenweb.Config{Delay: 3 * time.Second}), hiddenweb.Config{Strategy: probe.Words{"oak"}})
		if _, err := slow.Crawl(t.Context(), treesJob, discard); err != nil {
			t.Fatal(err)
		}
		assertGaps(t, w.hits("")[before-1:], 3*time.Second)
		if _, err := base.With(hiddenweb.Config{Delay: hiddenweb.NoDelay}); err == nil {
			t.Error("a derived engine may shorten the delay")
		}
	})
}

func TestADerivedEngineKeepsItsOwnAffairs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWeb(map[string]string{"/": "<html>", "/robots.txt": "User-agent: greedy\nDisallow: /"})
		jar, _ := cookiejar.New(nil)
		base := newEngine(t, hiddenweb.Config{Fetcher: w, Jar: jar})
		fetch := func(config hiddenweb.Config) error {
			_, err := derive(t, base, config).Fetch(t.Context(), treesJob.Seeds[0])
			return err
		}
		if fetch(hiddenweb.Config{Fetcher: fetcherFunc(func(*http.Request) (*http.Response, error) { return nil, errors.New("no proxy") })}) == nil {
			t.Error("the engine's own fetcher was not used")
		}
		if err := fetch(hiddenweb.Config{}); err != nil {
			t.Errorf("another's broken fetcher closed the site: %v", err)
		}
		if fetch(hiddenweb.Config{UserAgent: "greedy/1.0"}) == nil {
			t.Error("another agent's rules were used")
		}
		shared := errors.New("it has the other engine's jar")
		_, err := derive(t, base, hiddenweb.Config{Prepare: func(_ context.Context, visit *hiddenweb.Visit) error {
			if visit.Jar == http.CookieJar(jar) {
				return shared
			}
			return nil
		}}).Crawl(t.Context(), treesJob, discard)
		if err != nil {
			t.Error(err)
		}
	})
}

func TestTheGuardOutlastsWrappingAndDeriving(t *testing.T) {
	server := httptest.NewServer(html("<html>"))
	defer server.Close()
	guarded := newEngine(t, hiddenweb.Config{})
	for name, tt := range map[string]struct {
		config  hiddenweb.Config
		refused bool
	}{
		"derived": {hiddenweb.Config{Strategy: probe.Task{}}, true},
		"wrapped": {hiddenweb.Config{Fetcher: fetcherFunc(hiddenweb.NewFetcher(false).RoundTrip)}, true},
		"allowed": {hiddenweb.Config{AllowPrivate: true}, false},
	} {
		_, err := derive(t, guarded, tt.config).Fetch(t.Context(), server.URL)
		if (err != nil) != tt.refused || err != nil && !strings.Contains(err.Error(), "private address") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// stampingJudge marks the records whose pages it reads.
type stampingJudge struct{ hiddenweb.ResponseJudge }

func (stampingJudge) Details(_ context.Context, r response.Record, _ *response.Exchange) (response.Record, error) {
	r.Text = "stamped"
	return r, nil
}

func TestAWrappedJudgeKeepsDetails(t *testing.T) {
	judge := hiddenweb.WrapJudge(stampingJudge{response.Judge{}}, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		j.Records = slices.DeleteFunc(j.Records, func(r response.Record) bool { return r.Title != "elm" })
		return nil
	})
	results, _ := crawl(t, hiddenweb.Config{Fetcher: treeSite(searchBox), Judge: judge}, hiddenweb.Job{Details: true})
	if len(results) != 1 || results[0].Text != "stamped" {
		t.Errorf("got %+v", results)
	}
}

func TestDroppedRowsAreNotTakenForMissing(t *testing.T) {
	for name, keep := range map[string]func(page int) int{
		"some of each page": func(int) int { return 4 },
		"a whole page":      func(page int) int { return []int{10, 0, 10}[(page-1)%3] },
		"the first page":    func(page int) int { return []int{0, 10, 10}[(page-1)%3] },
	} {
		t.Run(name, func(t *testing.T) {
			site := simsite.Books(30, 1)
			site.MatchAll = true
			plain, whole := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{})
			wanted := map[string]bool{}
			for i, r := range plain {
				if i%10 < keep(i/10+1) {
					wanted[r.ID] = true
				}
			}
			judge := hiddenweb.ResponseJudgeFunc(func(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
				j, err := response.Judge{}.Judge(ctx, x)
				j.Records = slices.DeleteFunc(j.Records, func(r response.Record) bool { return !wanted[r.ID] })
				return j, err
			})
			results, summary := crawl(t, hiddenweb.Config{Fetcher: site, Judge: judge}, hiddenweb.Job{})
			limit := whole.Requests + 2 // a narrower query that checks the listing brings fewer of its records back
			if len(results) != len(wanted) || summary.Completeness != probe.Proven || summary.Requests > limit {
				t.Errorf("want %d records within %d requests, got %+v", len(wanted), limit, summary)
			}
		})
	}
}

func TestDroppedRowsUnderACap(t *testing.T) {
	site := simsite.Cars(120, 1)
	site.MatchAll, site.Cap = true, 50
	plain, whole := crawl(t, hiddenweb.Config{Fetcher: site}, hiddenweb.Job{})
	drop := func(r response.Record) bool { return len(r.Title)%2 == 0 }
	judge := hiddenweb.WrapJudge(nil, func(_ context.Context, _ *response.Exchange, j *response.Judgement) error {
		j.Records = slices.DeleteFunc(j.Records, drop)
		return nil
	})
	results, summary := crawl(t, hiddenweb.Config{Fetcher: site, Judge: judge}, hiddenweb.Job{})
	wanted := slices.DeleteFunc(plain, func(r *hiddenweb.Result) bool { return drop(r.Record) })
	if len(results) != len(wanted) || summary.Completeness != whole.Completeness || summary.Requests > 2*whole.Requests {
		t.Errorf("got %d records, %s, in %d requests, want %d, %s, in at most twice %d: %v",
			len(results), summary.Completeness, summary.Requests, len(wanted), whole.Completeness, whole.Requests, summary.Gaps)
	}
}
