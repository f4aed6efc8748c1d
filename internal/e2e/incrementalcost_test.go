package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/filings"
)

// calendar is a fetcher that tells the engine the time, as a recording does. A benchmark cannot have a synctest bubble.
type calendar struct {
	http.RoundTripper
	now time.Time
}

func (c *calendar) ReplayTime() time.Time { return c.now }

// BenchmarkNight counts requests, with details and the default Recheck. After the first crawl comes a day with no
// change, and then three on each of which 1% of the records are new: a tenth of those are back-dated.
func BenchmarkNight(b *testing.B) {
	for _, records := range []int{3000, 30_000} {
		for _, kind := range []string{"a form", "a form with a cap", "a list with the oldest first", "an API"} {
			b.Run(fmt.Sprint(records, "/", kind), func(b *testing.B) {
				for b.Loop() {
					measureNights(b, kind, records)
				}
			})
		}
	}
}

func measureNights(b *testing.B, kind string, records int) {
	clock := &calendar{now: time.Date(2025, time.March, 3, 2, 0, 0, 0, time.UTC)}
	site := filings.New(records, 1, clock.now)
	registerKinds[kind].shape(site)
	site.PageSize, site.Cap = 25, 10*site.Cap
	n := newNights(b, site, "")
	clock.RoundTripper, n.fetcher = n.web, clock
	first := n.mustRun()
	beyondRechecks := n.mustRun() // no time has passed, so no record is due
	clock.now = clock.now.Add(aDay)
	quiet, dearest := n.mustRun(), 0
	for range 3 {
		clock.now = clock.now.Add(aDay)
		site.Add(records*9/1000, clock.now)
		site.BackDate(records/1000, clock.now)
		dearest = max(dearest, n.mustRun())
	}
	n.mustEqualTheSite()
	b.ReportMetric(float64(first), "first-requests")
	b.ReportMetric(float64(beyondRechecks), "requests-beyond-rechecks")
	b.ReportMetric(100*float64(quiet)/float64(first), "%-quiet-night")
	b.ReportMetric(100*float64(dearest)/float64(first), "%-busy-night")
}
