package store

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// RetriedCauses are those of the gaps that running a stored job again may close.
var RetriedCauses = []probe.Cause{probe.GapFailed, probe.GapOutage, probe.GapBlocked}

// Outage begins the cause of a problem with a page that says that its site is down.
const Outage = "the site is down for now: "

func gapCause(p Problem) probe.Cause {
	if strings.HasPrefix(p.Cause, Outage) {
		return probe.GapOutage
	}
	return probe.GapFailed
}

// WorthRetrying reports whether a form has such a gap.
func WorthRetrying(report probe.Report) bool {
	return slices.ContainsFunc(report.Gaps, func(g probe.Gap) bool { return slices.Contains(RetriedCauses, g.Cause) })
}

// Lowered is the one way in which the crawl changes a form's verdict: something is missing, so the form is
// incomplete, and what its word rested on no longer holds.
func Lowered(report probe.Report, gaps ...probe.Gap) probe.Report {
	report.Completeness, report.Evidence, report.Assumptions = probe.Incomplete, nil, nil
	report.Gaps = append(slices.Clip(report.Gaps), gaps...)
	if report.Stop == probe.Complete {
		report.Stop = probe.Exhausted
	}
	return report
}

// Standing is how complete a job is.
type Standing struct {
	Completeness probe.Completeness
	Estimate     probe.Estimate // zero if some form that matters has none
	Gaps         []probe.Gap
	GapSites     []string // the site of each of the gaps
	Evidence     []string // if it is proven
	Assumptions  []string // if it is estimated
}

// part is what a form is to its job's word.
type part int

const (
	noPart   part = iota // it is no search, or the job's table, recipe or scope rules it out
	ownWord              // the job is no more complete than it is
	copyPart             // another form has given its records
	unread               // it is a search that gave no records of its own, and is not known to have none
)

// partOf tells a form's part. hasOriginal says that some form of the job gave records of its own, and
// isFruitful that some form of this one's site gave any. best is the site's that gave most, or nil.
func partOf(form Form, best *Form, hasOriginal, isFruitful bool) part {
	r := form.Report
	isBarren := r.Records == 0 && r.Completeness != probe.Proven && !slices.ContainsFunc(r.Gaps, isLoss)
	switch {
	case form.State == Withheld, form.State == Unsure, form.State == UnreadList:
		return unread
	case form.Skipped != "":
		return noPart
	case hasOriginal && r.Stop == probe.Duplicate: // without an original, a copy stands for itself
		return copyPart
	case hasOriginal && r.Stop == probe.Static && isFruitful:
		return unread
	case best != nil && IsSideSearch(r, best.Report):
		return unread
	case isBarren && (isFruitful || len(r.Gaps) == 0):
		return unread
	}
	return ownWord
}

// GaveOwnRecords reports whether a form gave records, and was not left as a copy or as one that does not search.
func GaveOwnRecords(form Form) bool {
	r := form.Report
	if form.Skipped != "" || r.Records <= 0 {
		return false
	}
	// A copy's records are another form's, and a form that answers every query alike only shows its page.
	return r.Stop != probe.Duplicate && r.Stop != probe.Static
}

// mostFruitful finds the form that gave most records of its own, on each site and in the whole job.
func mostFruitful(forms []Form) (bySite map[string]*Form, ofJob *Form) {
	bySite = map[string]*Form{}
	for i := range forms {
		form := &forms[i]
		if !GaveOwnRecords(*form) {
			continue
		}
		if best := bySite[form.Site]; best == nil || form.Report.Records > best.Report.Records {
			bySite[form.Site] = form
		}
		if ofJob == nil || form.Report.Records > ofJob.Report.Records {
			ofJob = form
		}
	}
	return bySite, ofJob
}

// Assess says that a job is as complete as the least complete of its searches, and never changes a form's
// own word. seeds are the URLs that it began from, and records its distinct ones.
func Assess(seeds []string, forms []Form, problems []Problem, records int, finished bool) Standing {
	fruitful := map[string]bool{}
	for _, form := range forms {
		fruitful[form.Site] = fruitful[form.Site] || form.Report.Records > 0
	}
	bestOfSite, bestOfJob := mostFruitful(forms)
	s := Standing{Completeness: probe.Proven, Estimate: probe.Estimate{Total: records, Low: records, High: records}}
	covered, known := map[string]bool{}, true
	var unreadForms, uncounted []Form
	explained := records // the largest count that the records, or the word of a form, account for
	for _, form := range forms {
		r := form.Report
		switch partOf(form, bestOfSite[form.Site], bestOfJob != nil, fruitful[form.Site]) {
		case noPart:
		case copyPart:
			covered[form.Site], uncounted = true, append(uncounted, form)
		case unread:
			unreadForms, uncounted = append(unreadForms, form), append(uncounted, form)
		case ownWord:
			covered[form.Site], explained = true, max(explained, form.Stated)
			known = known && (r.Estimate.Total > 0 || r.Completeness == probe.Proven)
			s.include(r)
			s.placeGaps(form.Site)
		}
	}
	for _, form := range unreadForms {
		isWaiting := !finished && form.Skipped == "" && form.Report.Stop == ""
		if !isWaiting {
			s.accountFor(form, cmp.Or(bestOfSite[form.Site], bestOfJob))
			s.placeGaps(form.Site)
		}
	}
	for _, form := range uncounted {
		if form.Stated > explained {
			s.addGap(probe.Gap{Cause: probe.GapCount, Stated: form.Stated, Read: records, Detail: "the count is that of " + nameOf(form)})
			s.placeGaps(form.Site)
		}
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
			s.Gaps = append(s.Gaps, probe.Gap{Cause: gapCause(problems[at]), Detail: seed + ": " + problems[at].Cause})
			s.placeGaps(site)
		}
	}
	if !finished {
		s.lower(probe.Incomplete)
	}
	if !known || s.Completeness == probe.Unknown || s.Estimate.Total == 0 {
		s.Estimate = probe.Estimate{}
	}
	if s.Completeness != probe.Proven {
		s.Evidence = nil
	}
	if s.Completeness != probe.Estimated {
		s.Assumptions = nil
	}
	return s
}

// placeGaps gives a site to the gaps that have none yet.
func (s *Standing) placeGaps(site string) {
	for len(s.GapSites) < len(s.Gaps) {
		s.GapSites = append(s.GapSites, site)
	}
}

// include adds a form's own word to the standing.
func (s *Standing) include(r probe.Report) {
	s.lower(Completeness(r))
	s.Gaps = append(s.Gaps, r.Gaps...)
	s.Evidence, s.Assumptions = withNew(s.Evidence, r.Evidence), withNew(s.Assumptions, r.Assumptions)
	s.Estimate.Total += max(r.Estimate.Total-r.Records, 0)
	s.Estimate.Low = max(s.Estimate.Low, r.Estimate.Low)
	s.Estimate.High += max(r.Estimate.High-r.Records, 0)
}

// withNew adds the sentences that a list lacks, as far as a person would read.
func withNew(list, sentences []string) []string {
	const maxSentences = 100
	for _, sentence := range sentences {
		if len(list) < maxSentences && !slices.Contains(list, sentence) {
			list = append(list, sentence)
		}
	}
	return list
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
