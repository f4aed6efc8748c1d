package hiddenwebtest

// Crawling a simulated site, and the report of it. The simulator does the measuring.

import (
	"context"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Test crawls site as [Run] does, but on the fake clock of [testing/synctest.Test], so that latency
// and back-off after faults take no time. An error ends the test. It cannot be called from within
// synctest.Test; there, call Run.
func Test(t *testing.T, site *Site, config hiddenweb.Config, job hiddenweb.Job) Report {
	t.Helper()
	return reportOf(simsite.Test(t, site.simulator(), config, job))
}

// Run crawls site in memory and checks what is delivered against its records. Put the strategy or
// value source to be tried in config. The zero Job starts at the home page; a site with POST set
// needs Job.AllowPOST. The report holds even when there is an error.
//
// The site takes the place of config.Fetcher, and the default delay is none. So Run waits only if
// the site gives it cause, by latency or faults. [Test] never waits.
func Run(ctx context.Context, site *Site, config hiddenweb.Config, job hiddenweb.Job) (Report, error) {
	measured, err := simsite.Run(ctx, site.simulator(), config, job)
	return reportOf(measured), err
}

// Report is what a crawl of a [Site] found and what that cost, by the site's own count.
type Report struct {
	Records int // that the site holds
	Found   int // of those, how many were delivered with their link and title
	// Requests counts them all: robots.txt, the home page, other pages and retries too.
	Requests int
	// Curve is records against requests. It has a point for each request that raised Found.
	Curve []probe.Point
	// Summary is the crawl's own account, with its estimates and why it stopped.
	Summary hiddenweb.Summary

	repeats, strays int // for String
}

// Coverage is the share of the site's records that were found, from 0 to 1. If it has none, that is 1.
func (r Report) Coverage() float64 { return r.measured().Coverage() }

// RequestsTo returns how many requests it took to reach a coverage, such as 0.95, and whether the
// crawl did reach it.
func (r Report) RequestsTo(coverage float64) (requests int, reached bool) {
	return r.measured().RequestsTo(coverage)
}

// String sums up the report in a line, such as "480 of 500 records in 31 requests". If there were any,
// it adds the repeats, which are records delivered again, and the strays, which are no record of the site's.
func (r Report) String() string { return r.measured().String() }

func reportOf(m simsite.Report) Report {
	return Report{Records: m.Records, Found: m.Found, Requests: m.Requests, Curve: m.Curve, Summary: m.Summary, repeats: m.Repeats, strays: m.Strays}
}

func (r Report) measured() simsite.Report {
	return simsite.Report{Records: r.Records, Found: r.Found, Requests: r.Requests, Curve: r.Curve, Repeats: r.repeats, Strays: r.strays}
}
