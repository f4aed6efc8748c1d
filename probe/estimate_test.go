package probe_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// searchReport returns the report of the one form that a crawl asked.
func searchReport(t *testing.T, r simsite.Report) probe.Report {
	t.Helper()
	for _, form := range r.Summary.Forms {
		if form.Skipped == "" {
			return form.Report
		}
	}
	t.Fatal("no form was asked")
	return probe.Report{}
}

func TestEstimateAtTheStop(t *testing.T) {
	testenv.Slow(t)
	var misses []string
	for name, site := range variedSites {
		t.Run(name, func(t *testing.T) {
			r := simsite.Test(t, site(), hiddenweb.Config{}, hiddenweb.Job{MaxRequests: 1000})
			report := searchReport(t, r)
			e := report.Estimate
			if r.Coverage() < 0.98 || report.Stop == probe.BudgetSpent {
				t.Errorf("got %v and the stop %q, want 98%% and a stop of its own", r, report.Stop)
			}
			if e.Total == 0 && report.Completeness != probe.Estimated {
				misses = append(misses, name) // it claims nothing
				return
			}
			if e.Low < report.Records || e.Total < e.Low || e.High < e.Total {
				t.Errorf("got the estimate %+v for %d records found", e, report.Records)
			}
			miss := float64(report.Records)/float64(e.Total) - r.Coverage()
			if math.Abs(miss) > 0.05 {
				misses = append(misses, name)
			}
			t.Logf("%v; the estimated coverage is off by %.1f points", r, 100*miss)
		})
	}
	if 10*len(misses) > len(variedSites) {
		t.Errorf("the estimated coverage is more than 5 points off on %q", misses)
	}
}

func TestCoverageTargetIsMet(t *testing.T) {
	testenv.Slow(t)
	for _, name := range []string{"best 20", "first 50", "han", "cars"} {
		for _, goal := range []float64{0.5, 0.8} {
			t.Run(fmt.Sprint(name, " ", goal), func(t *testing.T) {
				if testing.Short() && goal > 0.5 {
					t.Skip("crawls most of a site")
				}
				r := simsite.Test(t, variedSites[name](), hiddenweb.Config{}, hiddenweb.Job{Coverage: goal})
				if stop := searchReport(t, r).Stop; stop != probe.Covered || r.Coverage() < goal || r.Coverage() > 0.98 {
					t.Errorf("got %v and the stop %q", r, stop)
				}
			})
		}
	}
}
