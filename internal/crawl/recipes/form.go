// Package recipes is what a crawl does with a recipe that takes no request: it finds the recipe's form
// on a page (form.go), checks its steps (step.go), and writes a recipe from what was seen (learn.go).
package recipes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Classify tells a form's kind.
type Classify func(context.Context, *formmodel.Form) (formmodel.Class, error)

// Stated is the class of a form that a person has named: it overrules the classifier's doubt, but no safety rule.
var Stated = formmodel.Class{Kind: formmodel.Search, Confidence: 1}

// Fit returns a parsed form as the recipe sends it: by its button, and narrowed to the search if it
// wraps the page and the recipe names nothing outside that.
func Fit(r *recipe.Recipe, parsed *formmodel.Form) (*formmodel.Form, error) {
	candidates := []*formmodel.Form{parsed.Focus()}
	whole, err := fit.Resolve(r, parsed)
	if err == nil && whole.HasButton {
		candidates = append(candidates, formops.WithButton(parsed, whole.Button).Focus())
	}
	for _, form := range append(candidates, parsed) {
		plan, misfit := fit.Resolve(r, form)
		if misfit != nil {
			continue
		}
		if plan.HasButton {
			form = formops.WithButton(form, plan.Button)
		}
		if statesButton(r) && r.Form != "" && !recipeinfo.IsLearned(r, "form") {
			form = formops.Vouched(form)
		}
		return form, nil
	}
	return nil, err
}

// Picked is a recipe's form on a page.
type Picked struct {
	Form  *formmodel.Form
	Class formmodel.Class
}

// Pick finds the recipe's form among those parsed from a page. Unless the recipe states which it is, it
// is the learned one, or else the largest search form that the recipe fits.
func Pick(ctx context.Context, r *recipe.Recipe, page *response.Exchange, parsed []*formmodel.Form, classify Classify) (Picked, error) {
	named, err := fit.PickForm(r, page)
	if r.Form != "" && !recipeinfo.IsLearned(r, "form") {
		if err == nil {
			named, err = Fit(r, named)
		}
		if err == nil {
			err = checkKind(ctx, r, named, classify)
		}
		return Picked{named, Stated}, err
	}
	var best Picked
	var misfit error
	for _, form := range largestFirst(parsed) {
		fitted, fitErr := Fit(r, form)
		fitted = cmp.Or(fitted, form.Focus())
		class, err := classify(ctx, fitted)
		if err != nil {
			return Picked{}, err
		}
		_, isFirstStep := formops.SoleChoice(fitted)
		switch {
		case class.Kind != formmodel.Search && !isFirstStep:
			if why := fitted.Refusal(Stated); why != "" && fitErr == nil && statesButton(r) {
				misfit = recipeinfo.Errorf(r, "button", "the form is not sent: %s", why)
			}
		case fitErr != nil && !isFirstStep:
			misfit = cmp.Or(misfit, fitErr)
		case best.Form == nil, !best.isSafe(), named != nil && named.Index == form.Index && (Picked{fitted, class}).isSafe():
			best = Picked{fitted, class}
		}
	}
	if best.Form != nil {
		return best, nil
	}
	return best, cmp.Or[error](misfit, recipeinfo.Errorf(r, "page", "%s has no form that looks like a search: if one is, name it with form", weburl.Redact(page.URL)))
}

// sureOfKind is the confidence from which a classifier's finding is no longer a doubt.
const sureOfKind = 0.7

// checkKind refuses a stated form that the classifier is sure is a login, an order or the like: a place
// or a selector may come to name another form. A button that searches, or that the recipe names too,
// settles it. So does a safety rule, which gives the better reason.
func checkKind(ctx context.Context, r *recipe.Recipe, form *formmodel.Form, classify Classify) error {
	button, _ := form.SearchButton()
	if statesButton(r) || scan.MentionsSearch(button.Label) {
		return nil
	}
	// A form with one choice only leads to the search, and one that a safety rule refuses is not sent anyway.
	if _, isFirstStep := formops.SoleChoice(form); isFirstStep || form.Refusal(Stated) != "" {
		return nil
	}
	class, err := classify(ctx, form)
	if err != nil {
		return err
	}
	namesOtherKind := class.Kind != formmodel.Search && cmp.Or(class.Kind, formmodel.Other) != formmodel.Other
	if !namesOtherKind || class.Confidence < sureOfKind {
		return nil
	}
	return recipeinfo.Errorf(r, "form", "it is not sent: its kind is %s, not search (confidence %.2f); if it does search, name its button too", class.Kind, class.Confidence)
}

func statesButton(r *recipe.Recipe) bool { return r.Button != "" && !recipeinfo.IsLearned(r, "button") }

func (p Picked) isSafe() bool { return p.Form.Refusal(p.Class) == "" }

func largestFirst(forms []*formmodel.Form) []*formmodel.Form {
	return slices.SortedStableFunc(slices.Values(forms), func(a, b *formmodel.Form) int { return len(visible(b)) - len(visible(a)) })
}

func visible(form *formmodel.Form) []*formmodel.Field {
	return slices.DeleteFunc(slices.Clone(form.Fields), func(f *formmodel.Field) bool { return f.Type == "hidden" })
}

// Selector names a form by a field that no other form of its page has, or else by its place.
func Selector(form *formmodel.Form, all []*formmodel.Form) string {
	for _, field := range visible(form) {
		shared := slices.ContainsFunc(all, func(other *formmodel.Form) bool { return other.Index != form.Index && other.Field(field.Name) != nil })
		if !shared && field.Name != "" && !strings.ContainsAny(field.Name, "'\\\n") {
			return fmt.Sprintf("[name='%s']", field.Name)
		}
	}
	return strconv.Itoa(form.Index)
}
