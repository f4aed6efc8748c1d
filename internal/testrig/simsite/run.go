package simsite

// Crawling a site and measuring the crawl by the site's own records, not by what the crawl claims.

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Report is what a crawl of a [Site] found and what that cost, by the site's own count.
type Report struct {
	Records int // that the site holds
	Found   int // of those, how many were delivered with their link and title
	Repeats int // deliveries of a record that had been found already
	Strays  int // deliveries that were no record of the site's
	// Requests counts them all: robots.txt, the home page, other pages and retries too.
	Requests int
	// Curve has a point for each request that raised Found.
	Curve []probe.Point
	// Summary is the crawl's own account, with its estimates and why it stopped.
	Summary hiddenweb.Summary
}

// Coverage is the share of the site's records that were found, from 0 to 1. If it has none, that is 1.
func (r Report) Coverage() float64 { return r.share(r.Found) }

func (r Report) share(found int) float64 {
	if r.Records == 0 {
		return 1
	}
	return float64(found) / float64(r.Records)
}

// RequestsTo returns how many requests it took to reach a coverage, such as 0.95, and whether the
// crawl did reach it.
func (r Report) RequestsTo(coverage float64) (requests int, reached bool) {
	if r.share(0) >= coverage {
		return 0, true
	}
	for _, point := range r.Curve {
		if r.share(point.Records) >= coverage {
			return point.Requests, true
		}
	}
	return 0, false
}

// String sums up the report in a line.
func (r Report) String() string {
	text := fmt.Sprintf("%d of %d records in %d requests", r.Found, r.Records, r.Requests)
	if r.Repeats > 0 || r.Strays > 0 {
		text += fmt.Sprintf(", with %d repeats and %d strays", r.Repeats, r.Strays)
	}
	return text
}

// Test crawls site as [Run] does, but on the fake clock of [synctest.Test], so that latency,
// Crawl-delay and back-off after faults take no time. An error ends the test. It cannot be called
// from within a bubble; there, call Run.
func Test(t *testing.T, site *Site, config hiddenweb.Config, job hiddenweb.Job) (report Report) {
	t.Helper()
	var err error
	synctest.Test(t, func(t *testing.T) { report, err = Run(t.Context(), site, config, job) })
	if err != nil {
		t.Fatalf("crawl failed after %v: %v", report, err)
	}
	return report
}

// Run crawls site in memory and checks what is delivered against its records. Put the strategy or
// value source to be tried in config. The zero Job starts at the home page, or follows an API's
// recipe; a site with POST set needs Job.AllowPOST. The report holds even when there is an error.
//
// The site takes the place of config.Fetcher, and the default delay is none. So Run waits only if
// the site gives it cause, by latency, faults or a Crawl-delay. [Test] never waits.
func Run(ctx context.Context, site *Site, config hiddenweb.Config, job hiddenweb.Job) (Report, error) {
	if err := site.open(); err != nil {
		return Report{}, err
	}
	m := &meter{site: site, found: make([]bool, len(site.Records)), report: Report{Records: len(site.Records)}}
	config.Fetcher = m
	config.Delay = cmp.Or(config.Delay, hiddenweb.NoDelay)
	if site.API && job.Recipe == nil && len(job.Seeds) == 0 {
		job.Recipe = site.Recipe()
	}
	if len(job.Seeds) == 0 {
		job.Seeds = []string{HomeURL}
	}
	engine, err := hiddenweb.New(config)
	if err != nil {
		return m.report, err
	}
	summary, err := engine.Crawl(ctx, job, m.deliver)
	m.report.Summary, m.report.Requests = summary, int(m.requests.Load())
	return m.report, err
}

// meter stands at both ends of a crawl, to count what goes out and what is delivered.
type meter struct {
	site     *Site
	requests atomic.Int64
	found    []bool // by record
	report   Report
}

func (m *meter) RoundTrip(r *http.Request) (*http.Response, error) {
	m.requests.Add(1)
	return m.site.RoundTrip(r)
}

// identify returns the record that a result links to, provided that the result also has its title.
func (m *meter) identify(result *hiddenweb.Result) (id int32, ok bool) {
	id, ok = m.site.recordAt(weburl.Split(result.URL).Path)
	return id, ok && strings.Contains(dom.Collapse(result.Title+" "+result.Text), dom.Collapse(m.site.Records[id][0]))
}

func (m *meter) deliver(_ context.Context, result *hiddenweb.Result) error {
	r := &m.report
	switch id, ok := m.identify(result); {
	case !ok:
		r.Strays++
	case m.found[id]:
		r.Repeats++
	default:
		m.found[id] = true
		r.Found++
		requests := int(m.requests.Load())
		if len(r.Curve) == 0 || r.Curve[len(r.Curve)-1].Requests < requests {
			r.Curve = append(r.Curve, probe.Point{Requests: requests})
		}
		r.Curve[len(r.Curve)-1].Records = r.Found
	}
	return nil
}
