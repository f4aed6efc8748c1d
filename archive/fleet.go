package archive

import (
	"cmp"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A store may hold many jobs, one for each site that somebody looks after. This file tells which of them are
// broken, and makes the report's list of them, with the broken ones first.

// noteBreakdown marks a job as broken if a site was lost to its last run. A crawl reports that as a gap and
// not as an error, but whoever looks after many jobs has to know of both. A query that failed among
// others that worked only makes a job incomplete.
func (v *jobView) noteBreakdown(forms []store.Form, gaps []probe.Gap) {
	gaveRecords := map[string]bool{}
	for _, form := range forms {
		gaveRecords[form.Site] = gaveRecords[form.Site] || form.Report.Records > 0
	}
	ofFruitfulSite := map[string]bool{}
	for _, form := range forms {
		for _, gap := range form.Report.Gaps {
			if gaveRecords[form.Site] {
				ofFruitfulSite[gap.String()] = true
			}
		}
	}
	for _, gap := range gaps {
		isSiteLost := gap.Cause == probe.GapOutage || gap.Cause == probe.GapBlocked
		isFruitless := gap.Cause == probe.GapFailed && !ofFruitfulSite[gap.String()]
		// A store of an earlier release has no errors, but it has the gap of an unmet expectation.
		if isSiteLost || isFruitless || gap.Cause == probe.GapExpectation {
			v.Error, v.Finished = cmp.Or(v.Error, gap.String()), false
			return
		}
	}
}

// brokenFirst moves the jobs that have an error to the front, and otherwise keeps their order.
func brokenFirst[T any](jobs []T, errorOf func(T) string) []T {
	var broken, sound []T
	for _, job := range jobs {
		if errorOf(job) != "" {
			broken = append(broken, job)
		} else {
			sound = append(sound, job)
		}
	}
	return append(append(jobs[:0], broken...), sound...)
}

// fleetView is the report's list of jobs.
type fleetView struct {
	some[jobRow]
	Broken int
}

// jobRow is as much of a job as the list shows.
type jobRow struct {
	store.JobInfo
	Digest, Label string
	From          some[anchor]
	Records       int
	Completeness  probe.Completeness
	Estimate      probe.Estimate
}

// listedJobs bounds the report's size, far above any fleet that is read as a list.
const listedJobs = 1000

func newJobRow(v jobView) jobRow {
	row := jobRow{
		JobInfo: v.JobInfo, Digest: v.Digest, Label: jobLabel(v.JobInfo), From: v.From, Records: v.Records,
		Completeness: v.Standing.Completeness, Estimate: v.Standing.Estimate,
	}
	row.Error = clip(row.Error, wholeValue)
	return row
}

func newFleetView(rows []jobRow) (fleet fleetView) {
	for _, row := range brokenFirst(rows, func(row jobRow) string { return row.Error }) {
		fleet.add(listedJobs, func() jobRow { return row })
		if row.Error != "" {
			fleet.Broken++
		}
	}
	return fleet
}
