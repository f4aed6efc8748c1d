package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// unmet lists the recipe's expectations that the site's records so far do not meet.
func (t *recipeTurns) unmet() []*recipe.Error {
	r := t.current()
	if r == nil {
		return nil
	}
	var counts columns.Counts
	var rest columns.Unread
	for _, h := range t.opened {
		read := h.output.table.Counts()
		counts = counts.Plus(read)
		if t.visit.refresh.isIncremental() {
			rest.Records, rest.Usual = rest.Records+max(0, h.form.Report.Records-read.Records), rest.Usual.Plus(h.output.usual)
		}
	}
	unmet := columns.Check(r, counts, rest)
	for _, name := range fit.Key(r) {
		if slices.ContainsFunc(t.opened, func(h *harvest) bool { return h.output.fields.Lacks(name) }) {
			unmet = append(unmet, recipeinfo.Errorf(r, "records.key", "no record has the field %q", name))
		}
	}
	for _, h := range t.opened {
		if h.output.sharedKey != "" {
			unmet = append(unmet, recipeinfo.Errorf(r, "records.key", "different records have the key %q, so add a field to it", h.output.sharedKey))
		}
		if page := h.selectors.leftOutOn; page != "" {
			unmet = append(unmet, recipeinfo.Errorf(r, "records.rows", "%q leaves out elements like those that it picks, as on %s; if that is meant, say so with :not()",
				r.Records.Rows, page))
		}
	}
	return unmet
}

// checkExpectations ends a recipe's turn. What is unmet becomes gaps of the form that gave most.
func (t *recipeTurns) checkExpectations(ctx context.Context) error {
	v := t.visit
	if v.run.plan.Recipe == nil || v.run.purpose != toHarvest {
		return nil
	}
	if len(t.opened) == 0 {
		return recipeinfo.Errorf(v.recipe(), "page", "it no longer leads to the form, and the site has no other that the recipe fits")
	}
	h := slices.MaxFunc(t.opened, func(a, b *harvest) int { return a.output.table.Counts().Records - b.output.table.Counts().Records })
	report := &h.form.Report
	report.Gaps = slices.DeleteFunc(slices.Clone(report.Gaps), func(g probe.Gap) bool { return g.Cause == probe.GapExpectation })
	for _, err := range t.unmet() {
		*report = store.Lowered(*report, probe.Gap{Cause: probe.GapExpectation, Detail: err.Error()})
	}
	v.step.Forms = append(v.step.Forms, h.form)
	return v.Commit(ctx)
}
