package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/warc"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// describeCompleteness is the first of the closing lines.
func describeCompleteness(s hiddenweb.Summary) string {
	found := describeShare(s.Distinct, s.Estimate)
	switch s.Completeness {
	case probe.Proven:
		return "Complete, and proven: " + count(s.Distinct, "record") + "."
	case probe.Estimated:
		return "Estimated: " + found + ". Nothing is known to be lost."
	case probe.Unknown:
		return "Completeness unknown: " + found + ", and nothing shows how many there are."
	}
	if len(s.Gaps) == 0 {
		return "Incomplete: " + found + ". The crawl was cut short."
	}
	return fmt.Sprintf("Incomplete: %s, with %s.", found, count(len(s.Gaps), "gap"))
}

func describeShare(records int, e probe.Estimate) string {
	found := count(records, "record")
	switch {
	case e.Total == 0:
		return found
	case e.Low == e.High:
		return found + " of " + number(e.Total)
	}
	return fmt.Sprintf("%s of about %s (%s to %s)", found, number(e.Total), number(e.Low), number(e.High))
}

const runAgain = "Run it again later: with --store, only the gaps are asked for."

// remedies are what a user can do about each kind of gap.
var remedies = map[probe.Cause]string{
	probe.GapFailed:      runAgain,
	probe.GapOutage:      runAgain,
	probe.GapBlocked:     "The site turned the crawl away. Try later with a longer --delay, or ask its owner.",
	probe.GapCapped:      "To get under the site's cap, give values for its fields with --table.",
	probe.GapPager:       "The next page may need scripts: try --browser.",
	probe.GapCount:       "Rows may have been misread: see 'hiddenweb inspect --explain' on an answer, and --records.",
	probe.GapRefused:     "Give values that the site takes with --table.",
	probe.GapForbidden:   "Only the site's owner can lift robots.txt; --scope sets the scope.",
	probe.GapDetails:     "--refresh reads the records' pages again.",
	probe.GapFiles:       "--refresh asks for the missing documents again. One that is too large needs --file-bytes.",
	probe.GapExpectation: "Look at the site. If it has rightly changed, edit the recipe.",
}

// nextSteps say what to do about a crawl that may lack records.
func nextSteps(s hiddenweb.Summary) (steps []string) {
	if s.Stop == hiddenweb.BudgetSpent && s.Distinct > 0 {
		steps = append(steps, "Raise --max-requests, or run it again with the same --store.")
	}
	for _, gap := range s.Gaps {
		remedy := remedies[gap.Cause]
		if strings.Contains(gap.Detail, warc.ErrNotRecorded.Error()) {
			remedy = "The recording lacks some requests: replay it with the flags that it was made with, or record again."
		}
		if remedy != "" && !slices.Contains(steps, remedy) {
			steps = append(steps, remedy)
		}
	}
	if s.Completeness == probe.Unknown && s.Distinct > 0 {
		steps = append(steps, "The notes below may say why. Values for the form's fields (--table) may reach more.")
	}
	return steps
}

// jobsOwnFindings are the job's gaps and assumptions that no form's report has, and so no form's lines show.
func jobsOwnFindings(s hiddenweb.Summary) (lines []string) {
	ofForms := map[string]bool{}
	for _, form := range s.Forms {
		for _, gap := range form.Report.Gaps {
			ofForms[gap.String()] = true
		}
		for _, sentence := range form.Report.Assumptions {
			ofForms[sentence] = true
		}
	}
	for _, gap := range s.Gaps {
		// A seed that failed is listed with the problems.
		if gap.Cause != probe.GapFailed && !ofForms[gap.String()] {
			lines = append(lines, "gap: "+gap.String())
		}
	}
	for _, sentence := range s.Assumptions {
		if !ofForms[sentence] {
			lines = append(lines, "assumption: "+sentence)
		}
	}
	return lines
}
