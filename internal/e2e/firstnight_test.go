package e2e

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func TestANightlyJobRecoversFromASiteThatWasDownOnItsFirstNight(t *testing.T) {
	recovers := func(job hiddenweb.Job) func(*testing.T, *hiddenweb.Store) {
		return func(t *testing.T, store *hiddenweb.Store) {
			site, isDown := treeSite(searchBox), true
			engine := newEngine(t, hiddenweb.Config{Store: store, Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) {
				if isDown {
					return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody, Request: r}, nil
				}
				return site.RoundTrip(r)
			})})
			delivered := 0
			night := func(budget int) (hiddenweb.Summary, error) {
				job.Seeds, job.MaxRequests = treesJob.Seeds, budget
				return engine.Crawl(t.Context(), job, func(context.Context, *hiddenweb.Result) error {
					delivered++
					return nil
				})
			}
			for range 2 {
				if _, err := night(0); err == nil {
					t.Fatal("a night on which the site was down did not fail")
				}
			}
			isDown = false
			cutShort, err1 := night(2)
			whole, err2 := night(0)
			quiet, err3 := night(0)
			if err := errors.Join(err1, err2, err3, whole.Err(), quiet.Err()); err != nil || cutShort.Stop != hiddenweb.BudgetSpent || delivered != len(trees) {
				t.Errorf("got %d of %d records, after a night that ended with %q: %v", delivered, len(trees), cutShort.Stop, err)
			}
		}
	}
	inEachStore(t, map[string]func(*testing.T, *hiddenweb.Store){
		"refresh": recovers(hiddenweb.Job{Refresh: true}), "incremental": recovers(hiddenweb.Job{Incremental: true}),
	})
}
