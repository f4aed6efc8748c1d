package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// unmet lists the recipe's expectations that the site's records so far do not meet.
func (v *visit) unmet() []*recipe.Error {
	r := v.run.plan.Recipe
	if r == nil {
		return nil
	}
	var counts columns.Counts
	for _, h := range v.opened {
		counts = counts.Plus(h.output.table.Counts())
	}
	unmet := columns.Check(r, counts)
	for _, name := range fit.Judge(r, response.Judge{}).Key {
		if slices.ContainsFunc(v.opened, func(h *harvest) bool { return h.output.fields.Lacks(name) }) {
			unmet = append(unmet, r.Errorf("records.key", "no record has the field %q", name))
		}
	}
	return unmet
}

// checkExpectations ends a visit. What is unmet becomes gaps of the form that gave most.
func (v *visit) checkExpectations(ctx context.Context) error {
	plan := v.run.plan
	if plan.Recipe == nil || plan.Locating || plan.DryRun {
		return nil
	}
	if len(v.opened) == 0 {
		return plan.Recipe.Errorf("page", "it no longer leads to the form, and the site has no other that the recipe fits")
	}
	h := slices.MaxFunc(v.opened, func(a, b *harvest) int { return a.output.table.Counts().Records - b.output.table.Counts().Records })
	report := &h.form.Report
	report.Gaps = slices.DeleteFunc(slices.Clone(report.Gaps), func(g probe.Gap) bool { return g.Cause == probe.GapExpectation })
	for _, err := range v.unmet() {
		report.Completeness = probe.Incomplete
		report.Gaps = append(report.Gaps, probe.Gap{Cause: probe.GapExpectation, Detail: err.Error()})
	}
	v.step.Forms = append(v.step.Forms, h.form)
	return v.Commit(ctx)
}

// rowsCheck finds out that a recipe's stated rows have stopped matching: they pick nothing on pages
// where the judge's own guess finds a list.
type rowsCheck struct {
	matched bool
	missed  int
	example string // the address of such a page
}

func (h *harvest) judge(ctx context.Context, x *response.Exchange) (response.Judgement, error) {
	const minListed, maxMissed = 3, 3
	judgement, err := h.visit.run.judge(ctx, x)
	c := &h.rows
	if c.matched = c.matched || len(judgement.Records) > 0; err != nil || c.matched || !fit.StatesRows(h.visit.run.recipe()) {
		return judgement, err
	}
	bare := *x
	bare.Memory, bare.Explain = nil, nil
	if guess, _ := (response.Judge{}).Judge(ctx, &bare); len(guess.Records) >= minListed {
		c.missed, c.example = c.missed+1, h.visit.client.SafeURL(x.URL, h.form.Model)
	}
	if c.missed == maxMissed {
		return judgement, h.rowsError()
	}
	return judgement, nil
}

// rowsError is nil unless the rows have only ever missed.
func (h *harvest) rowsError() error {
	if h.rows.matched || h.rows.missed == 0 {
		return nil
	}
	r := h.visit.run.recipe()
	err := r.Errorf("records.rows", "%q picks nothing on %s, which seems to list records: see 'hiddenweb inspect'", r.Records.Rows, h.rows.example)
	err.Learned = false
	return err
}
