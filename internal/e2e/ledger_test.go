package e2e

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// provableSites can each be proven complete while they are well.
var provableSites = map[string]func() *simsite.Site{
	"a listing": func() *simsite.Site {
		s := simsite.Books(120, 1)
		s.MatchAll = true
		return s
	},
	"a listing without a total": func() *simsite.Site {
		s := simsite.Books(123, 1)
		s.MatchAll, s.Total = true, simsite.NoTotal
		return s
	},
	"a listing in the session": func() *simsite.Site {
		s := simsite.Books(120, 1)
		s.MatchAll, s.POST, s.InSession = true, true, true
		return s
	},
	"a capped register": func() *simsite.Site {
		s := simsite.Register(120, 1)
		s.MatchAll, s.Cap, s.PageSize = true, 50, 10
		return s
	},
}

// brokenCrawl runs one job many times over a store, as processes that are stopped would.
type brokenCrawl struct {
	*testing.T
	site      *simsite.Site
	path      string
	random    *rand.Rand
	delivered map[string]int
}

// finish stops each run after a few requests, until one ends by itself.
func (c *brokenCrawl) finish(job hiddenweb.Job) hiddenweb.Summary {
	c.Helper()
	for stops := range 100 {
		summary, err := c.run(job, 5+stops+c.random.IntN(6))
		switch {
		case err == nil:
			return summary
		case !errors.Is(err, context.Canceled):
			c.Fatal(err)
		case summary.Completeness != probe.Incomplete:
			c.Errorf("a run that was stopped is %s", summary.Completeness)
		}
	}
	c.Fatal("it makes no progress")
	return hiddenweb.Summary{}
}

func (c *brokenCrawl) run(job hiddenweb.Job, requests int) (hiddenweb.Summary, error) {
	store, err := sqlite.Open(c.path)
	if err != nil {
		return hiddenweb.Summary{}, err
	}
	defer func() { _ = store.Close() }()
	ctx, stop := context.WithCancel(c.Context())
	defer stop()
	fetcher := fetcherFunc(func(r *http.Request) (*http.Response, error) {
		if requests--; requests < 0 {
			stop()
			return nil, ctx.Err()
		}
		return c.site.RoundTrip(r)
	})
	job.Seeds, job.AllowPOST = []string{"http://site.test/"}, true
	return newEngine(c.T, hiddenweb.Config{Fetcher: fetcher, Store: store}).Crawl(ctx, job, func(_ context.Context, r *hiddenweb.Result) error {
		if c.delivered[r.ID]++; c.delivered[r.ID] > 1 {
			c.Errorf("%q came again, as %q", r.Title, r.Change)
		}
		return nil
	})
}

func TestStopsAndFaultsLeaveTheLedgerTrue(t *testing.T) {
	testenv.Slow(t)
	faults := map[string]int{"a ban": http.StatusForbidden, "maintenance": simsite.Maintenance}
	for siteName, newSite := range provableSites {
		for faultName, fault := range faults {
			t.Run(siteName+"/"+faultName, func(t *testing.T) {
				t.Parallel()
				synctest.Test(t, func(t *testing.T) {
					c := brokenCrawl{t, newSite(), storePath(t), rand.New(rand.NewPCG(uint64(fault), 1)), map[string]int{}}
					failsFrom, searches := 4+c.random.IntN(5), 0
					c.site.Fault = func(n int) int {
						if searches = n; failsFrom > 0 && n >= failsFrom {
							return fault
						}
						return 0
					}
					// The site fails in the middle of the crawl, and later of a refresh, and is mended each time.
					for _, refresh := range []bool{false, true} {
						if s := c.finish(hiddenweb.Job{Refresh: refresh}); s.Completeness != probe.Incomplete || len(s.Gaps) == 0 {
							t.Errorf("refresh %t: %s with the gaps %v, while the site fails", refresh, s.Completeness, s.Gaps)
						}
						failsFrom = 0
						if s := c.finish(hiddenweb.Job{}); s.Completeness != probe.Proven || s.Distinct != len(c.site.Records) {
							t.Errorf("refresh %t: %s with %d records and the gaps %v, once it is mended", refresh, s.Completeness, s.Distinct, s.Gaps)
						}
						failsFrom = searches + 4
					}
				})
			})
		}
	}
}

// An older release's strategy asked other queries than today's, which then meets the form's own records.
func TestAFormIsNoCopyOfItself(t *testing.T) {
	for name, next := range map[string]hiddenweb.Job{"resumed": {}, "refreshed": {Refresh: true}} {
		t.Run(name, func(t *testing.T) {
			site := simsite.Register(60, 1)
			site.MatchAll = true
			store, err := sqlite.Open(storePath(t))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = store.Close() }()
			byTown := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) error {
				for _, town := range s.Form().Field("town").Options[1:] {
					if _, err := s.Submit(ctx, formmodel.Query{"town": {town.Value}}); err != nil {
						return err
					}
				}
				if next.Refresh {
					return nil
				}
				return context.Canceled
			})
			if first, _ := simsite.Run(t.Context(), site, hiddenweb.Config{Store: store, Strategy: byTown}, hiddenweb.Job{}); first.Found != 60 {
				t.Fatalf("the first run got %v", first)
			}
			r, err := simsite.Run(t.Context(), site, hiddenweb.Config{Store: store}, next)
			if err != nil || r.Found > 0 || r.Summary.Completeness != probe.Proven {
				t.Errorf("%v, %s, %v", r, r.Summary.Completeness, err)
			}
			if slices.ContainsFunc(r.Summary.Forms, func(f hiddenweb.Form) bool { return f.Report.Stop == probe.Duplicate }) {
				t.Error("the only search form is taken for a copy")
			}
		})
	}
}
