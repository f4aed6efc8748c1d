package hiddenweb

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// ErrExpectation is wrapped by the error of a crawl that ran to its end, but whose records are not what
// its recipe expects.
var ErrExpectation = errors.New("the recipe's expectations are not met")

// followRecipe has a plan follow a recipe, and returns the lead to its page.
func followRecipe(plan *crawl.Plan, r *recipe.Recipe, seeds []string) (store.Lead, error) {
	if err := r.Validate(); err != nil {
		return store.Lead{}, err
	}
	isRelative := recipeinfo.IsRelative(r)
	if isRelative {
		var err error
		if r, err = resolvedAt(r, seeds); err != nil {
			return store.Lead{}, err
		}
	}
	page, err := parseSeed(r.Page)
	if err != nil {
		return store.Lead{}, err
	}
	site := weburl.Site(page)
	for _, seed := range seeds {
		if weburl.Site(seed) != site {
			return store.Lead{}, fmt.Errorf("%s is not on the site of the recipe's page, %s: a recipe is for one site",
				weburl.WithoutSecrets(seed), weburl.WithoutSecrets(page))
		}
	}
	own := *r
	own.Also = slices.Clone(r.Also)
	for i := range own.Also {
		further := &own.Also[i]
		if further.Page, err = parseSeed(further.Page); err != nil {
			return store.Lead{}, err
		}
		if weburl.Site(further.Page) != site {
			return store.Lead{}, recipeinfo.Errorf(further, "page", "it is not on the site of the first page, %s: a recipe is for one site", weburl.WithoutSecrets(page))
		}
	}
	own.Page = plan.Logins.Take(page)
	if isRelative {
		plan.Register = weburl.WithoutSecrets(page)
	}
	plan.Recipe, plan.Fallback, plan.Discovery.SeedSites[site] = &own, seeds, true
	if len(seeds) == 0 {
		plan.Fallback = []string{weburl.Split(page).Origin() + "/"}
	}
	return store.Lead{Site: site, Link: frontier.Link{URL: page}, Rank: store.SeedRank}, nil
}

// requestAddresses are those of a recipe's requests, if it has any.
func requestAddresses(r *recipe.Recipe) (addresses []string) {
	if r == nil {
		return nil
	}
	for _, r := range recipeinfo.All(r) {
		if r.Request == nil {
			continue
		}
		if address, err := weburl.Resolve(r.Page, r.Request.URL); err == nil { // otherwise the crawl reports it
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// askedBy is the part of a recipe that decides which records a job has, and under which IDs. Entries
// that were learned are no part of it, so that learning them again leaves the job the same.
func askedBy(r *recipe.Recipe) string {
	text, _ := json.Marshal(statedPart(r)) // plain data always encodes
	return string(text)
}

func statedPart(r *recipe.Recipe) recipe.Recipe {
	asked := recipe.Recipe{Before: r.Before, Records: recipe.Records{Key: r.Records.Key}}
	if !recipeinfo.IsLearned(r, "form") {
		asked.Form = r.Form
	}
	if !recipeinfo.IsLearned(r, "request") {
		asked.Request = r.Request
	}
	if !recipeinfo.IsLearned(r, "fixed") {
		asked.Fixed = r.Fixed
	}
	if !recipeinfo.IsLearned(r, "each") {
		asked.Each = r.Each
	}
	for _, further := range recipeinfo.All(r)[1:] {
		stated := statedPart(further)
		if !recipeinfo.IsLearned(further, "page") {
			stated.Page = further.Page
		}
		if !reflect.ValueOf(stated).IsZero() {
			asked.Also = append(asked.Also, stated)
		}
	}
	return asked
}

// checkStrategy refuses a recipe that says what to ask, if the caller's own strategy would not listen.
func checkStrategy(strategy probe.Strategy, given *recipe.Recipe) error {
	if _, isDefault := strategy.(probe.Adaptive); isDefault || given == nil {
		return nil
	}
	for _, r := range recipeinfo.All(given) {
		if len(r.Each) > 0 && !recipeinfo.IsLearned(r, "each") {
			return recipeinfo.Errorf(r, "each", "it says what to ask, and so does Config.Strategy: keep one")
		}
	}
	return nil
}

// unmetExpectations is nil unless some of the gaps are failed expectations.
func unmetExpectations(gaps []probe.Gap) error {
	var unmet []error
	for _, gap := range gaps {
		if gap.Cause == probe.GapExpectation {
			unmet = append(unmet, errors.New(gap.Detail))
		}
	}
	if unmet == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrExpectation, errors.Join(unmet...))
}
