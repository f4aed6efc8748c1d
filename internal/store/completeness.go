package store

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// RetriedCauses are those of the gaps that running a stored job again may close.
var RetriedCauses = []probe.Cause{probe.GapFailed, probe.GapOutage, probe.GapBlocked}

// WorthRetrying reports whether a form has such a gap.
func WorthRetrying(report probe.Report) bool {
	return slices.ContainsFunc(report.Gaps, func(g probe.Gap) bool { return slices.Contains(RetriedCauses, g.Cause) })
}

// Standing is how complete a job is.
type Standing struct {
	Completeness probe.Completeness
	Estimate     probe.Estimate // zero if some form that matters has none
	Gaps         []probe.Gap
}

// Assess says that a job is as complete as the least complete of the forms that matter to it. A second
// form over the same records does not, nor does one that found nothing and lacks nothing, on a site where
// another has found records. seeds are the URLs that it began from, and records its distinct ones.
func Assess(seeds []string, forms []Form, problems []Problem, records int, finished bool) Standing {
	fruitful := map[string]bool{}
	for _, form := range forms {
		fruitful[form.Site] = fruitful[form.Site] || form.Report.Records > 0
	}
	s := Standing{Completeness: probe.Proven, Estimate: probe.Estimate{Total: records, Low: records, High: records}}
	// A copy is as complete as its original, so without one it stands for itself.
	hasOriginal := slices.ContainsFunc(forms, func(f Form) bool {
		return f.Skipped == "" && f.Report.Records > 0 && f.Report.Stop != probe.Duplicate && f.Report.Stop != probe.Static
	})
	covered, known := map[string]bool{}, true
	for _, form := range forms {
		r := form.Report
		copied := hasOriginal && (r.Stop == probe.Duplicate || r.Stop == probe.Static && fruitful[form.Site])
		barren := r.Records == 0 && r.Completeness != probe.Proven && !slices.ContainsFunc(r.Gaps, isLoss)
		if form.Skipped != "" || copied || barren && (fruitful[form.Site] || len(r.Gaps) == 0) {
			covered[form.Site] = covered[form.Site] || copied && r.Stop == probe.Duplicate
			continue
		}
		covered[form.Site] = true
		s.lower(Completeness(r))
		s.Gaps, known = append(s.Gaps, r.Gaps...), known && (r.Estimate.Total > 0 || r.Completeness == probe.Proven)
		s.Estimate.Total += max(r.Estimate.Total-r.Records, 0)
		s.Estimate.Low = max(s.Estimate.Low, r.Estimate.Low)
		s.Estimate.High += max(r.Estimate.High-r.Records, 0)
	}
	for _, seed := range seeds {
		site := weburl.Site(seed)
		if covered[site] {
			continue
		}
		covered[site], known = true, false
		s.lower(probe.Unknown)
		if at := slices.IndexFunc(problems, func(p Problem) bool { return p.URL == seed }); at >= 0 {
			s.lower(probe.Incomplete)
			s.Gaps = append(s.Gaps, probe.Gap{Cause: probe.GapFailed, Detail: seed + ": " + problems[at].Cause})
		}
	}
	if !finished {
		s.lower(probe.Incomplete)
	}
	if !known || s.Completeness == probe.Unknown || s.Estimate.Total == 0 {
		s.Estimate = probe.Estimate{}
	}
	return s
}

// isLoss tells a form that was kept from its records from one that may have none: it is forbidden to
// crawlers, or refuses whatever it is asked.
func isLoss(g probe.Gap) bool { return g.Cause != probe.GapForbidden && g.Cause != probe.GapRefused }

var worseAndWorse = []probe.Completeness{probe.Proven, probe.Estimated, probe.Unknown, probe.Incomplete}

// LessComplete reports whether a is worse than b.
func LessComplete(a, b probe.Completeness) bool {
	return slices.Index(worseAndWorse, a) > slices.Index(worseAndWorse, b)
}

func (s *Standing) lower(to probe.Completeness) {
	if LessComplete(to, s.Completeness) {
		s.Completeness = to
	}
}

// Completeness is a form's own, also if it was cut short or comes from a store that has none.
func Completeness(r probe.Report) probe.Completeness {
	switch {
	case r.Completeness != "":
		return r.Completeness
	case slices.Contains([]probe.Stop{probe.Complete, probe.Exhausted, probe.Static, probe.Duplicate}, r.Stop):
		return probe.Unknown
	}
	return probe.Incomplete
}
