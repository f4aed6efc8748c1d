package recipes

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/fit"
	"github.com/hiddenweb-go/hiddenweb/internal/formops"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Step is a step of a recipe, ready to send.
type Step struct {
	Request formmodel.Request
	Submits bool   // it sends a form, and does not just follow a link
	Refusal string // why it may not be sent; empty if it may
}

// Press finds a step on a page. A step may accept terms, make a choice or follow a link. It passes the
// same safety rules as a search does.
func Press(r *recipe.Recipe, index int, page *response.Exchange) (Step, error) {
	request, form, err := fit.Press(r, index, page)
	if err != nil {
		return Step{}, err
	}
	step := Step{Request: request, Submits: form != nil}
	if form == nil {
		if acting.Link(request.URL, r.Before[index].Press) {
			step.Refusal = "the link seems to act on the site"
		}
		return step, nil
	}
	accepting, err := formops.Accepting(form)
	switch {
	case err != nil:
		step.Refusal = err.Error()
	case accepting == nil || slices.ContainsFunc(accepting.Fields, func(f *formmodel.Field) bool { return f.Type != "hidden" }):
		step.Refusal = form.Focus().Refusal(Stated)
	default:
		step.Request, err = accepting.Request(nil) // with its box ticked
	}
	if step.Refusal != "" {
		return step, nil
	}
	return step, err
}
