package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/probenotes"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// maxListed keeps the summary of a wide crawl readable.
const maxListed = 40

var jobStops = map[hiddenweb.Stop]string{
	hiddenweb.Finished:    "Finished",
	hiddenweb.BudgetSpent: "Budget spent",
	hiddenweb.Interrupted: "Interrupted",
	hiddenweb.Failed:      "Failed",
}

func writeSummary(w io.Writer, s hiddenweb.Summary) {
	var text strings.Builder
	fmt.Fprintln(&text, describeCompleteness(s))
	fmt.Fprintf(&text, "%s: %s from %s in %s (%s explored on %s).\n", jobStops[s.Stop],
		count(s.Records, "record"), count(s.SearchForms, "form"), count(s.Requests, "request"),
		count(s.Pages, "page"), count(s.Sites, "site"))
	if why := whyNothing(s); why != "" {
		fmt.Fprintln(&text, why)
	}
	for _, step := range nextSteps(s) {
		fmt.Fprintln(&text, step)
	}
	writeList(&text, "What may be missing", jobsOwnFindings(s), func(line string) string { return line })
	forms := slices.Clone(s.Forms)
	slices.SortStableFunc(forms, func(a, b hiddenweb.Form) int { return cmp.Compare(interest(b), interest(a)) })
	writeList(&text, "Forms", forms, describeForm)
	writeList(&text, "Problems", s.Problems, describeProblem)
	fmt.Fprint(w, printable(text.String()))
}

// writeLocated is the summary of a job that submits nothing.
func writeLocated(w io.Writer, s hiddenweb.Summary) {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s in %s (%s explored on %s of %s).\n", jobStops[s.Stop], count(s.SearchForms, "form"),
		count(s.Requests, "request"), count(s.Pages, "page"), number(s.SitesDone), count(s.Sites, "site"))
	if s.SearchForms == 0 {
		writeList(&text, "Forms that were passed over", s.Forms, describeForm)
	}
	writeList(&text, "Problems", s.Problems, describeProblem)
	fmt.Fprint(w, printable(text.String()))
}

func writeList[T any](w io.Writer, heading string, items []T, describe func(T) string) {
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(w, "\n%s:\n", heading)
	for _, item := range items[:min(len(items), maxListed)] {
		fmt.Fprintf(w, "  %s\n", describe(item))
	}
	if more := len(items) - maxListed; more > 0 {
		fmt.Fprintf(w, "  and %s more\n", number(more))
	}
}

// interest puts forms that were asked first, then search forms that were skipped.
func interest(f hiddenweb.Form) int {
	switch {
	case f.Skipped == "":
		return 2
	case f.Class.Kind == formmodel.Search:
		return 1
	}
	return 0
}

func describeForm(f hiddenweb.Form) string {
	lines := []string{fmt.Sprintf("%s %s (form %d on %s)", f.Model.Method, f.Model.Action, f.Model.Index, f.Model.Page)}
	if f.Skipped != "" {
		lines = append(lines, "skipped: "+f.Skipped)
	} else {
		lines = append(lines, describeReport(f.Report)...)
	}
	return strings.Join(lines, "\n    ")
}

func describeReport(r probe.Report) []string {
	const maxGaps = 10
	lines := []string{
		fmt.Sprintf("%s: %s, %s, %s", cmp.Or(r.Completeness, probe.Unknown), describeShare(r.Records, r.Estimate), count(r.Queries, "query"), count(r.Requests, "request")),
		"stopped: " + probenotes.Explain(r.Stop),
	}
	for _, gap := range r.Gaps[:min(len(r.Gaps), maxGaps)] {
		lines = append(lines, "gap: "+gap.String())
	}
	if more := len(r.Gaps) - maxGaps; more > 0 {
		lines = append(lines, "and "+count(more, "more gap")+", which --summary lists")
	}
	for _, sentence := range r.Evidence {
		lines = append(lines, "evidence: "+sentence)
	}
	for _, sentence := range r.Assumptions {
		lines = append(lines, "assumption: "+sentence)
	}
	return append(lines, r.Notes...)
}

func describeProblem(p hiddenweb.Problem) string {
	if strings.Contains(p.Cause, p.URL) {
		return p.Cause
	}
	return p.URL + ": " + p.Cause
}

// whyNothing explains a job that ran its course without a record.
func whyNothing(s hiddenweb.Summary) string {
	switch {
	case s.Records > 0 || s.Stop == hiddenweb.Failed || s.Stop == hiddenweb.Interrupted:
		return ""
	case slices.ContainsFunc(s.Forms, func(f hiddenweb.Form) bool { return f.Report.Records > 0 }):
		return "No record was found to be new, changed or gone."
	case s.Stop == hiddenweb.BudgetSpent:
		return "The budget ran out before any record was found: raise --max-requests."
	case s.SearchForms == 0 && len(s.Forms) == 0 && len(s.Problems) > 0:
		return "No search form was found. The problems below may say why."
	case s.SearchForms > 0 && s.Queries == 0 && len(s.Problems) > 0:
		return "No query could be sent. The problems below say why."
	case s.SearchForms > 0:
		return "No query brought a record. A table of values that the site knows (--table) may help."
	case slices.ContainsFunc(s.Forms, func(f hiddenweb.Form) bool { return f.Class.Kind == formmodel.Search }):
		return "Every search form was skipped, for the reasons below."
	default:
		return "No search form was found. Start from the search page itself, or explore further with --site-pages."
	}
}
