package crawl

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// completed adds to a strategy's report what only the crawl knows. err is what ended the session.
func (h *harvest) completed(report probe.Report, err error) probe.Report {
	if errors.Is(err, store.ErrBudget) {
		report.Stop = probe.BudgetSpent
		if len(report.Gaps) > 0 && report.Gaps[0].Cause == probe.GapNotAsked {
			report.Gaps[0].Detail = report.Stop.Explain()
		}
	}
	if err != nil {
		report.Completeness = probe.Incomplete
	}
	failed, unaddressed := h.detailGaps()
	if failed > 0 {
		report.Completeness = probe.Incomplete
		report.Gaps = append(report.Gaps, probe.Gap{
			Cause: probe.GapDetails, Stated: report.Records, Read: max(report.Records-failed, 0), Detail: english.Count(failed, "page") + " failed",
		})
	}
	if unaddressed > 0 {
		report.Notes = append(report.Notes, english.Count(unaddressed, "record")+" had no page of their own that could be asked for")
	}
	report.Notes = append(report.Notes, h.unmatchedValues()...)
	if h.journal != nil && err == nil {
		h.journal.Conclude(report)
	}
	return report
}

// unmatchedValues names the table's values that no option of their field stands for.
func (h *harvest) unmatchedValues() (notes []string) {
	const maxNamed = 5
	for _, field := range h.form.Model.Fields {
		if len(field.Options) == 0 || field.Partner != "" || h.form.Match.Attributes[field.Name] == "" {
			continue
		}
		if values := h.visit.run.plan.Table.Unmatched(h.form.Model, field); len(values) > 0 {
			notes = append(notes, fmt.Sprintf("%q has no option for %s of the table, such as %q",
				cmp.Or(field.Label, field.Name), english.Count(len(values), "value"), values[:min(len(values), maxNamed)]))
		}
	}
	return notes
}
