package crawl

import (
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// A recipe may have further ones, for the site's other searches. The visit follows them in turn, and each has
// its own form, columns and expectations. What concerns the whole site waits until the last is done: which
// stored forms no recipe leads to, and whether a refresh has read the site well enough to report its changes.

// recipeTurns is how far a visit has come through the job's recipes.
type recipeTurns struct {
	visit     *visit
	place     int        // of the one that is being followed; 0 is the job's own, and the further ones follow
	route     *route     // to its form; nil if the site is being explored
	opened    []*harvest // the forms that were to be asked in this turn
	lostPage  string     // a learned recipe's, if it has failed to lead to the form
	unclaimed []*harvest // the stored forms that none has led to so far

	// What the earlier ones have come to.
	anyUnmet    bool
	anyUnproven bool
}

// current is the recipe that is being followed, or nil if the job has none.
func (t *recipeTurns) current() *recipe.Recipe {
	given := t.visit.run.plan.Recipe
	if t.place > 0 {
		return &given.Also[t.place-1]
	}
	return given
}

// exploresInstead reports whether an earlier visit found that the job's only recipe has lost its way.
func (t *recipeTurns) exploresInstead() bool {
	return t.visit.recipe().Page == t.lostPage && len(t.visit.recipe().Also) == 0
}

// follow asks the form of each recipe. unfinished are the forms that an earlier visit left.
func (t *recipeTurns) follow(ctx context.Context, unfinished []*harvest) error {
	v := t.visit
	lost := -1             // the place of a learned recipe that no longer leads to its form
	var failed []probe.Gap // of the pages that could not be had
	var asked []*harvest   // the forms of the other recipes
	t.unclaimed = unfinished
	for place := range recipeinfo.All(v.run.plan.Recipe) {
		t.turnTo(place)
		r := &route{visit: v, recipe: v.recipe()}
		t.route = r
		stored := t.unclaimed
		t.unclaimed = nil
		found, err := r.reach(ctx, stored)
		misfit, isMisfit := errors.AsType[*recipe.Error](err)
		switch {
		case isMisfit && recipeinfo.MayRelearn(misfit) && lost < 0: // exploring can look for only one recipe's form
			v.client.Log.InfoContext(ctx, "the recipe no longer leads to its form, so the site is explored", "cause", err)
			lost, t.unclaimed, err = place, stored, v.Commit(ctx)
		case errors.Is(err, errNoPage):
			failed, t.unclaimed, err = append(failed, r.gap()), stored, v.Commit(ctx)
		case err == nil:
			err = r.ask(ctx, found)
			asked = append(asked, t.opened...)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case len(failed) > 0:
		return t.noteFailedPages(ctx, failed, asked)
	case lost >= 0:
		t.turnTo(lost)
		t.route, t.lostPage = nil, v.recipe().Page
		return t.exploreInstead(ctx, t.unclaimed)
	}
	for _, h := range t.unclaimed {
		v.refresh.supersede(ctx, h)
	}
	if err := v.Commit(ctx); err != nil {
		return err
	}
	return v.refresh.releaseChanges(ctx)
}

// exploreInstead looks for the form from the job's other seeds, or from the site's home page.
func (t *recipeTurns) exploreInstead(ctx context.Context, unfinished []*harvest) error {
	v := t.visit
	for _, url := range v.run.plan.Fallback {
		link := frontier.Link{URL: url}
		v.explorer.Enter([]frontier.Link{link}, nil)
		v.step.Queued = append(v.step.Queued, link)
	}
	v.forms.sought = unfinished
	return v.exploring.explore(ctx)
}

// turnTo ends one recipe's turn, and begins that of the one at a place.
func (t *recipeTurns) turnTo(place int) {
	t.anyUnmet = t.anyUnmet || len(t.opened) > 0 && len(t.unmet()) > 0
	t.anyUnproven = t.anyUnproven || slices.ContainsFunc(t.opened, func(h *harvest) bool { return h.form.Report.Completeness != probe.Proven })
	t.place, t.opened = place, nil
}

// noteFailedPages gives the form that gave most a gap for each recipe whose page failed. Such a recipe has
// no form to bear the gap, and without one the job would seem as complete as the other recipes' forms.
func (t *recipeTurns) noteFailedPages(ctx context.Context, gaps []probe.Gap, asked []*harvest) error {
	v := t.visit
	if len(asked) == 0 { // a stored form that was to be asked bears them
		asked = slices.DeleteFunc(slices.Clone(t.unclaimed), (*harvest).isDone)
	}
	if len(asked) == 0 || !v.run.purpose.submits() {
		return nil
	}
	h := slices.MaxFunc(asked, func(a, b *harvest) int { return a.form.Report.Records - b.form.Report.Records })
	for _, gap := range gaps {
		if !slices.ContainsFunc(h.form.Report.Gaps, func(had probe.Gap) bool { return had.Detail == gap.Detail }) {
			h.form.Report = store.Lowered(h.form.Report, gap)
		}
	}
	v.step.Forms = append(v.step.Forms, h.form)
	return v.Commit(ctx)
}

// isBehind reports whether a stored form lies behind a choice of the recipe's form. The last recipe takes
// any that lies behind some choice.
func (t *recipeTurns) isBehind(h *harvest, first *formmodel.Form) bool {
	isLast := t.place == len(t.visit.run.plan.Recipe.Also)
	return slices.ContainsFunc(h.form.Model.Before, func(step formmodel.Step) bool {
		return isChoice(step) && (isLast || step.Form == first.Key())
	})
}
