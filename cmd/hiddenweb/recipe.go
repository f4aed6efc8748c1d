package main

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// recipeFlag is the file of --recipe.
type recipeFlag string

func (f *recipeFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "recipe", "", "a YAML or JSON `file` with what is known about the site")
}

// load returns nil if the flag is not given.
func (f recipeFlag) load() (*recipe.Recipe, error) {
	if f == "" {
		return nil, nil //nolint:nilnil // a recipe is optional
	}
	return recipe.Load(string(f))
}

// saveRecipe writes the file of --save-recipe.
func (f *crawlFlags) saveRecipe(cmd *cobra.Command, s hiddenweb.Summary) error {
	if f.savedRecipe == "" {
		return nil
	}
	forms := slices.DeleteFunc(slices.Clone(s.Forms), func(form hiddenweb.Form) bool {
		return form.Report.Recipe == nil || form.Skipped != "" || form.Report.Stop == probe.Duplicate
	})
	if len(forms) == 0 {
		return fmt.Errorf("%s was not written: no form gave records, so there is no recipe", f.savedRecipe)
	}
	whole, leftOut := joinRecipes(forms, s.Distinct)
	for _, form := range leftOut {
		fmt.Fprintf(cmd.ErrOrStderr(), "\nThe recipe leaves out form %s, which gave %s. --summary has its recipe.\n", form.ID, count(form.Report.Records, "record"))
	}
	return f.store.writeOutput(cmd, f.savedRecipe, func(w io.Writer) error {
		_, err := w.Write(whole.YAML())
		return err
	})
}

// joinRecipes returns the recipe of the form that gave most, with those of the others under it unless it gave
// all the records. Other sites are left out. So are side searches, since
// they would cost every crawl many requests for next to nothing.
func joinRecipes(forms []hiddenweb.Form, records int) (whole recipe.Recipe, leftOut []hiddenweb.Form) {
	slices.SortStableFunc(forms, func(a, b hiddenweb.Form) int { return b.Report.Records - a.Report.Records })
	best := forms[0]
	whole = *best.Report.Recipe
	for _, form := range forms[1:] {
		r := form.Report.Recipe
		// The forms behind a list that sends itself have one way in, which leads through them all.
		hasItsWay := func(other *recipe.Recipe) bool {
			return other.Page == r.Page && other.Form == r.Form && reflect.DeepEqual(other.Before, r.Before) && reflect.DeepEqual(other.Request, r.Request)
		}
		switch {
		case best.Report.Records >= records, slices.ContainsFunc(recipeinfo.All(&whole), hasItsWay):
		case form.Site != best.Site, form.Report.Stop == probe.Static, store.IsSideSearch(form.Report, best.Report):
			leftOut = append(leftOut, form)
		default:
			whole.Also = append(whole.Also, *r)
		}
	}
	return whole, leftOut
}

// plannedJSON is a line of --dry-run.
type plannedJSON struct {
	Form  string          `json:"form"`
	Query formmodel.Query `json:"query"`
	requestJSON
}

func (f *crawlFlags) dryRun(cmd *cobra.Command, config hiddenweb.Config, job hiddenweb.Job) error {
	if f.savedRecipe != "" || f.strict {
		return usagef("--dry-run gets no records, so it cannot go with --save-recipe or --strict")
	}
	f.store = "" // nothing is kept
	out, shown := jsonLines(cmd.OutOrStdout()), 0
	sumUp := func(w io.Writer, s hiddenweb.Summary) {
		fmt.Fprintf(w, "A dry run: nothing was submitted. It shows %s; what would follow depends on their answers.\n", count(shown, "request"))
		for _, form := range s.Forms {
			if form.Skipped != "" && form.Class.Kind == formmodel.Search {
				fmt.Fprintf(w, "Skipped, on %s: %s\n", printable(form.Model.Page), printable(form.Skipped))
			}
		}
		for _, problem := range s.Problems {
			fmt.Fprintf(w, "%s: %s\n", printable(problem.URL), printable(problem.Cause))
		}
	}
	return f.run(cmd, config, sumUp, func(engine *hiddenweb.Engine) (hiddenweb.Summary, error) {
		return engine.DryRun(cmd.Context(), job, func(_ context.Context, form string, q probe.Question) error {
			shown++
			if q.Query == nil {
				q.Query = formmodel.Query{}
			}
			return out.Encode(plannedJSON{form, q.Query, requestJSON(q.Request)})
		})
	})
}
