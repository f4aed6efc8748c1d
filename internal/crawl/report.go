package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/leftout"
	"github.com/hiddenweb-go/hiddenweb/internal/probenotes"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// completed adds to a strategy's report what only the crawl knows. err is what ended the session.
func (h *harvest) completed(report probe.Report, err error) probe.Report {
	if errors.Is(err, store.ErrBudget) {
		report.Stop = probe.BudgetSpent
		if len(report.Gaps) > 0 && report.Gaps[0].Cause == probe.GapNotAsked {
			report.Gaps[0].Detail = probenotes.Explain(report.Stop)
		}
	}
	if err != nil {
		report = store.Lowered(report)
	}
	report = h.withScriptsAssumed(report)
	report = h.details.withGaps(report)
	report = h.files.withGaps(report)
	report.Notes = append(report.Notes, h.unmatchedValues()...)
	report.Notes = append(report.Notes, h.leftOut.notes...)
	report = h.withRecipe(report, err == nil)
	if h.journal != nil && err == nil {
		h.journal.Conclude(report)
	}
	return report
}

// withRecipe gives a report the form's recipe, and says where that differs from the job's.
func (h *harvest) withRecipe(report probe.Report, ended bool) probe.Report {
	v, given := h.visit, h.visit.recipe()
	report.Notes = append(report.Notes, columns.Notes(given, h.output.table.Counts())...)
	if report.Records == 0 {
		report.Recipe = h.earlier
		return report
	}
	neededNoStrategy := v.refreshing && report.Recipe == nil // the refresh only asked the stored queries again
	if neededNoStrategy && h.earlier != nil && v.run.plan.Recipe == nil {
		report.Recipe = h.earlier
		return report
	}
	model := *h.form.Model
	model.Before = slices.Clone(model.Before)
	for i, step := range model.Before {
		model.Before[i].Page = h.publicURL(step.Page)
	}
	if h.selector == "" && h.earlier != nil {
		h.selector = h.earlier.Form
	}
	// Only a whole reading can tell what to expect of later ones.
	hasReadAll := ended && !v.refresh.isIncremental() && report.Completeness != probe.Incomplete
	learned, changes := recipes.Learn(given, recipes.Seen{
		Form: &model, Page: h.publicURL(model.Page), ByRoute: v.turns.route != nil, Selector: h.selector, Source: h.form.Source, IsList: h.form.IsList,
		Asking: report.Recipe, Rows: h.asker.Rows(), Fields: &h.output.fields, Table: h.output.table,
		Healthy: hasReadAll && len(v.turns.unmet()) == 0,
	})
	report.Recipe, report.Notes = learned, append(report.Notes, changes...)
	return report
}

// unmatchedValues names the table's values that no option of their field stands for.
func (h *harvest) unmatchedValues() (notes []string) {
	const maxNamed = 5
	for _, field := range h.form.Model.Fields {
		if len(field.Options) == 0 || field.Partner != "" || h.form.Match.Attributes[field.Name] == "" {
			continue
		}
		if values := leftOutValues(h.visit.run.plan.Table, h.form.Model, field); len(values) > 0 {
			notes = append(notes, fmt.Sprintf("%q has no option for %s of the table, such as %q",
				cmp.Or(field.Label, field.Name), english.Count(len(values), "value"), values[:min(len(values), maxNamed)]))
		}
	}
	return notes
}

// leftOutValues are the caller's own values for a field that it cannot take.
func leftOutValues(table *matcher.Table, form *formmodel.Form, field *formmodel.Field) (values []string) {
	for range table.Values(leftout.Collect(context.Background(), &values), form, field) { //nolint:revive // going through them is what notes them
	}
	return values
}

// withScriptsAssumed takes the proof from a list whose page's scripts might fetch further rows. A stated count settles that.
func (h *harvest) withScriptsAssumed(report probe.Report) probe.Report {
	if !h.listing.scripted || report.Completeness != probe.Proven || h.form.Stated > 0 {
		return report
	}
	report.Completeness, report.Evidence = probe.Estimated, nil
	report.Estimate = probe.Estimate{Total: report.Records, Low: report.Records, High: report.Records}
	report.Assumptions = []string{fmt.Sprintf("The scripts of %s, which only a browser runs, fetch no row that its markup lacks.", h.publicURL(h.form.Model.Page))}
	return report
}
