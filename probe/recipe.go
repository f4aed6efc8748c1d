package probe

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/cover"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// A recipe's entries are either stated by a person, and then obeyed, or learned by an earlier crawl, and then
// only tried first. This file sorts them so, and writes down what the session has confirmed.

// guide is a target's recipe, in its form's own names.
type guide struct {
	fixed     formmodel.Query // stated, so every query has them
	form      *formmodel.Form // as a strategy sees it, with those fields hidden
	each      []fit.Axis      // stated
	hasButton bool            // stated, so that no other is tried
	known     cover.Known
}

func newGuide(r *recipe.Recipe, form *formmodel.Form) (guide, error) {
	g := guide{form: form}
	if r == nil {
		return g, nil
	}
	plan, err := fit.Resolve(r, form)
	if err != nil {
		return g, err
	}
	if recipeinfo.IsLearned(r, "fixed") {
		g.known.MatchAll = space.Query(plan.Fixed)
	} else {
		g.fixed, g.form = plan.Fixed, hiding(form, plan.Fixed)
	}
	switch {
	case !recipeinfo.IsLearned(r, "each"):
		g.each = plan.Each
	case len(plan.Each) == 1 && plan.Each[0].Each.Prefixes > 0:
		g.known.Prefixes, g.known.Letters = plan.Each[0].Field.Name, plan.Each[0].Each.Prefixes
	}
	g.hasButton = r.Button != "" && !recipeinfo.IsLearned(r, "button")
	for _, field := range plan.Split {
		g.known.Split = append(g.known.Split, field.Name)
	}
	if !recipeinfo.IsLearned(r, "cap") { // a learned one may have fallen since, which only finding it again would show
		g.known.Cap = r.Cap
	}
	return g, nil
}

// hiding returns the form with the fields of q as hidden ones that hold its values.
func hiding(form *formmodel.Form, q formmodel.Query) *formmodel.Form {
	narrowed := *form
	narrowed.Fields = slices.Clone(form.Fields)
	for i, field := range form.Fields {
		if values, ok := q[field.Name]; ok {
			narrowed.Fields[i] = &formmodel.Field{Name: field.Name, Type: "hidden", Default: values}
		} else if _, ok := q[field.Partner]; ok {
			lone := *field
			lone.Partner, narrowed.Fields[i] = "", &lone // half a range cannot be split by
		}
	}
	return &narrowed
}

// confirmed writes what a crawl has found as a recipe's entries, by the names and values that are sent.
func confirmed(known cover.Known) *recipe.Recipe {
	r := &recipe.Recipe{Cap: known.Cap, Split: slices.Clone(known.Split), Fixed: map[string]recipe.Values{}}
	for name, values := range known.MatchAll {
		r.Fixed[name] = slices.Clone(values)
	}
	if known.Prefixes != "" {
		r.Each = []recipe.Each{{Field: known.Prefixes, Prefixes: known.Letters}}
	}
	return r
}
