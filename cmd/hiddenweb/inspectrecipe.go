package main

import (
	"context"
	"maps"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/columns"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// tryRecipe gives a page's records the recipe's columns, and shows the request that the recipe would send
// from the page: its first search, or one of its steps. A page that it has no use for is an error.
func (seen *inspection) tryRecipe(ctx context.Context, r *recipe.Recipe, page *response.Exchange, forms []*formmodel.Form) error {
	table, err := columns.New(r, columns.State{})
	if err != nil {
		return err
	}
	table.Observe(seen.Records...)
	for i, record := range seen.Records {
		seen.Records[i] = table.Apply(record, page.URL)
	}
	seen.Notes = columns.Notes(r, table.Counts())
	request, misfit := firstSearch(ctx, r, page, forms)
	for i := 0; misfit != nil && i < len(r.Before); i++ {
		if step, err := recipes.Press(r, i, page); err == nil && step.Refusal == "" {
			request, misfit = step.Request, nil
		}
	}
	switch {
	case misfit == nil:
		seen.Request = (*requestJSON)(&request)
	case len(seen.Records) == 0:
		return misfit
	default: // an answer need not show its form
		seen.Notes = append(seen.Notes, withFlags(misfit.Error()))
	}
	return nil
}

func firstSearch(ctx context.Context, r *recipe.Recipe, page *response.Exchange, forms []*formmodel.Form) (formmodel.Request, error) {
	picked, err := recipes.Pick(ctx, r, page, forms, formmodel.Classifier{}.Classify)
	if err != nil {
		return formmodel.Request{}, err
	}
	if why := picked.Form.Refusal(picked.Class); why != "" {
		return formmodel.Request{}, recipeinfo.Errorf(r, "form", "it is not sent: %s", why)
	}
	plan, err := fit.Resolve(r, picked.Form)
	if err != nil {
		return formmodel.Request{}, err
	}
	for _, axis := range plan.Each {
		maps.Copy(plan.Fixed, axis.First(time.Now()))
	}
	return picked.Form.Request(plan.Fixed)
}
