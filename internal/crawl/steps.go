package crawl

import (
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/ask"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// A form may stand behind steps: terms to accept, and first forms to send. They are kept with it as
// data, in Form.Before, and are gone through again whenever it is fetched afresh.

var errStepGone = errors.New("the form that led to its search form is gone")

func isChoice(step formmodel.Step) bool { return !step.Terms }

// formSteps goes through those steps.
type formSteps struct{ visit *visit }

// load fetches a form's page, through the site's terms if it shows them.
func (s *formSteps) load(ctx context.Context, page string) (*fetch.Response, error) {
	resp, err := s.visit.client.Do(ctx, client.Request{Request: client.Get(page), Purpose: client.Search, FormPage: true})
	if err != nil {
		return nil, err
	}
	return s.visit.terms.pass(ctx, resp, page)
}

// fetchAgain returns a form as the site now shows it. The terms are accepted again only if it does
// not show the form without that.
func (s *formSteps) fetchAgain(ctx context.Context, known *formmodel.Form, id string) (*formmodel.Form, error) {
	form, err := s.walkTo(ctx, known, id, nil)
	if !errors.Is(err, ask.ErrFormGone) && !errors.Is(err, errStepGone) || s.visit.terms.step == nil {
		return form, err
	}
	// The form may be on the page that follows the terms, or they may have led elsewhere.
	after, err := s.load(ctx, s.visit.terms.step.Page)
	if err != nil {
		return nil, err
	}
	if form, err = s.walkTo(ctx, known, id, after); errors.Is(err, ask.ErrFormGone) || errors.Is(err, errStepGone) {
		return s.walkTo(ctx, known, id, nil)
	}
	return form, err
}

// walkTo makes the choices that lead to a form, from a page or else from the first of their own.
func (s *formSteps) walkTo(ctx context.Context, known *formmodel.Form, id string, resp *fetch.Response) (_ *formmodel.Form, err error) {
	v := s.visit
	switch {
	case resp != nil:
	case v.turns.route != nil:
		if resp, err = v.turns.route.walk(ctx); err != nil {
			return nil, err
		}
	default:
		start := known.Page
		if i := slices.IndexFunc(known.Before, isChoice); i >= 0 {
			start = known.Before[i].Page
		}
		if resp, err = s.load(ctx, start); err != nil {
			return nil, err
		}
	}
	for _, step := range known.Before {
		if !isChoice(step) {
			continue
		}
		forms := v.forms.on(ctx, resp)
		i := slices.IndexFunc(forms, func(f *formmodel.Form) bool { return f.Key() == step.Form })
		if i < 0 {
			return nil, errStepGone
		}
		if resp, err = s.choose(ctx, v.terms.forSearch(forms[i]), step.Values); err != nil {
			return nil, err
		}
	}
	for _, form := range v.forms.on(ctx, resp) {
		form.Before = known.Before
		if v.forms.idOf(form) == id {
			return v.terms.forSearch(form), nil
		}
	}
	return nil, ask.ErrFormGone
}

// choose sends a first form, if it is still safe to, and returns the page that it leads to.
func (s *formSteps) choose(ctx context.Context, first *formmodel.Form, values formmodel.Query) (*fetch.Response, error) {
	if why := first.Refusal(recipes.Stated); why != "" {
		return nil, client.Refusal(why)
	}
	request, err := first.Request(values)
	if err != nil {
		return nil, err
	}
	resp, err := s.visit.client.Read(ctx, client.Request{Request: request, Purpose: client.Search, Referer: first.Page})
	if err != nil {
		return nil, err
	}
	return s.visit.terms.pass(ctx, resp, first.Page)
}
