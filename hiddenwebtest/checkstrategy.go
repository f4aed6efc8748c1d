package hiddenwebtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// trialRequests is the budget of a strategy's trial, so that it need not stop by itself.
const trialRequests = 40

// strategySites are the sites that a strategy is tried on. Each trial gets a new one.
var strategySites = []struct {
	name string
	make func() *Site
}{
	{"a keyword search", func() *Site { return Books(60, 1) }},
	{"a capped search for cars", func() *Site {
		site := Cars(120, 1)
		site.Cap, site.PageSize = 20, 10
		return site
	}},
	{"a site with no records", func() *Site { return &Site{} }},
}

// CheckStrategy tries a strategy on a keyword search, a search for cars and an empty site, and returns
// an error that lists the rules it broke. It must ask something of at least one; return no error of
// its own, even for a form that it has no use for; return when its session is over; and make the same
// choices each time, also while it works on other forms, since resuming a crawl depends on that. For a
// strategy that knows only your own form, use [CheckStrategyOn]. To learn how good one is, use [Test].
// Run the check with the race detector on.
func CheckStrategy(strategy probe.Strategy) error {
	var errs []error
	asked := false
	for _, sample := range strategySites {
		queries, err := repeatable(func(ctx context.Context) ([]string, error) {
			return tryStrategy(ctx, strategy, sample.make(), hiddenweb.Job{Seeds: []string{simsite.HomeURL}})
		})
		asked = asked || len(queries) > 0
		errs = append(errs, about(sample.name, err))
	}
	err := errors.Join(errs...)
	if err == nil && !asked {
		return errors.New("it sent no query to any form; if it is made for a form of your own, use CheckStrategyOn")
	}
	return err
}

// CheckStrategyOn is [CheckStrategy] on your own site, of which the strategy must ask something. The
// job runs several times, some at once, and the site must answer alike each time.
func CheckStrategyOn(strategy probe.Strategy, site Web, job hiddenweb.Job) error {
	queries, err := repeatable(func(ctx context.Context) ([]string, error) { return tryStrategy(ctx, strategy, site, job) })
	if err == nil && len(queries) == 0 {
		return errors.New("it sent no query to any form; a form that posts needs Job.AllowPOST")
	}
	return err
}

// tryStrategy returns the queries that a strategy sent to a site.
func tryStrategy(ctx context.Context, strategy probe.Strategy, site http.RoundTripper, job hiddenweb.Job) (queries []string, _ error) {
	guarded := probe.StrategyFunc(func(ctx context.Context, s *probe.Session) (err error) {
		defer catch(&err) // the crawl calls it on a goroutine of its own
		return strategy.Probe(ctx, s)
	})
	job.FormRequests = cmp.Or(job.FormRequests, trialRequests)
	crawled, err := crawl(ctx, site, hiddenweb.Config{Strategy: guarded}, job)
	if err != nil {
		return nil, fmt.Errorf("it ended the crawl: %w", err)
	}
	for _, q := range crawled.queries {
		queries = append(queries, fmt.Sprint(q.form, q.query, q.pages))
	}
	return queries, nil
}
