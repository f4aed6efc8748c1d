package crawl

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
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
	place     int        // of the one that is being followed, in [recipe.Recipe.All]
	unclaimed []*harvest // the stored forms that none has led to so far

	// What the earlier ones have come to.
	anyUnmet    bool
	anyUnproven bool
}

// recipe is the one that is being followed, or an empty one.
func (v *visit) recipe() *recipe.Recipe {
	if v.turns.place > 0 {
		return &v.run.plan.Recipe.Also[v.turns.place-1]
	}
	return cmp.Or(v.run.plan.Recipe, &recipe.Recipe{})
}

// givenRecipe is the same, but nil if the job has none.
func (v *visit) givenRecipe() *recipe.Recipe {
	if v.run.plan.Recipe == nil {
		return nil
	}
	return v.recipe()
}

// formID tells apart the work of two recipes on one form, where the later one makes other choices on its way
// there or asks for another part.
func (v *visit) formID(model *formmodel.Form) string {
	id := v.inRegister(formID(model))
	if v.turns.place == 0 {
		return id
	}
	r := v.recipe()
	own := recipe.Recipe{Before: r.Before}
	if !recipeinfo.IsLearned(r, "fixed") {
		own.Fixed = r.Fixed
	}
	if !recipeinfo.IsLearned(r, "each") {
		own.Each = r.Each
	}
	if len(own.Before)+len(own.Fixed)+len(own.Each) == 0 {
		return id
	}
	text, _ := json.Marshal(own) // plain data always encodes
	return fmt.Sprintf("%s-%.3x", id, sha256.Sum256(text))
}

// inRegister tells a form from the same one at another seed of a fleet.
func (v *visit) inRegister(id string) string {
	if v.run.plan.Register == "" {
		return id
	}
	return fmt.Sprintf("%s-%.4x", id, sha256.Sum256([]byte(v.run.plan.Register)))
}

// isBehind reports whether a stored form lies behind a choice of the recipe's form. The last recipe takes
// any that lies behind some choice.
func (v *visit) isBehind(h *harvest, first *formmodel.Form) bool {
	isLast := v.turns.place == len(v.run.plan.Recipe.Also)
	return slices.ContainsFunc(h.form.Model.Before, func(step formmodel.Step) bool {
		return isChoice(step) && (isLast || step.Form == first.Key())
	})
}

// noteFailedPages gives the form that gave most a gap for each recipe whose page failed. Such a recipe has
// no form to bear the gap, and without one the job would seem as complete as the other recipes' forms.
func (v *visit) noteFailedPages(ctx context.Context, gaps []probe.Gap, asked []*harvest) error {
	if len(asked) == 0 { // a stored form that was to be asked bears them
		asked = slices.DeleteFunc(slices.Clone(v.turns.unclaimed), (*harvest).isDone)
	}
	if plan := v.run.plan; len(asked) == 0 || plan.Locating || plan.DryRun {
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

// turnTo ends one recipe's turn, and begins that of the one at a place.
func (v *visit) turnTo(place int) {
	t := &v.turns
	t.anyUnmet = t.anyUnmet || len(v.opened) > 0 && len(v.unmet()) > 0
	t.anyUnproven = t.anyUnproven || slices.ContainsFunc(v.opened, func(h *harvest) bool { return h.form.Report.Completeness != probe.Proven })
	t.place, v.opened = place, nil
}
