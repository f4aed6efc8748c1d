package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// With a recipe a site is not explored: the visit loads the recipe's page, takes its steps, and asks the
// form that it finds there. Only if a learned way there has stopped working is the site explored after all.

// route is a recipe's way to its form.
type route struct {
	visit  *visit
	recipe *recipe.Recipe

	walked     bool // once
	backToPage bool // the steps end elsewhere, and the form is on the page itself
	formID     string
	class      formmodel.Class

	shown  *fetch.Response // the latest page on the way
	outage string          // how the site has said that it is down, if it has
}

// errNoPage says that the recipe's page could not be had this time, which is noted as a problem.
var errNoPage = errors.New("the recipe's page failed")

// ask harvests what the route has led to, and holds that against the recipe's expectations.
func (r *route) ask(ctx context.Context, found []*harvest) error {
	v := r.visit
	if err := v.Commit(ctx); err != nil {
		return err
	}
	if err := harvestAll(ctx, found); err != nil {
		return err
	}
	if err := v.yield.retrySetAside(ctx); err != nil {
		return err
	}
	return v.turns.checkExpectations(ctx)
}

// leave passes on a stored form that this recipe does not lead to, since another may.
func (r *route) leave(h *harvest) { r.visit.turns.unclaimed = append(r.visit.turns.unclaimed, h) }

// open goes to the form for the first time, and returns what is to be asked.
func (r *route) open(ctx context.Context, unfinished []*harvest) ([]*harvest, error) {
	if r.recipe.Request != nil {
		return r.openRequest(ctx, unfinished)
	}
	v := r.visit
	resp, err := v.explorer.Fetch(ctx, frontier.Link{URL: r.recipe.Page})
	switch page := v.step.Page; {
	case err != nil:
		return nil, err
	case resp == nil && page != nil && !meansGone(page.Status):
		return nil, errNoPage
	case resp == nil:
		return nil, recipeinfo.Errorf(r.recipe, "page", "%s is gone, or leads to another site", r.recipe.Page)
	case !client.MayBeHTML(resp):
		return r.openAddress(ctx, resp, unfinished)
	}
	r.shown = resp
	if list, err := r.findList(ctx, resp); err != nil {
		return nil, r.survive(ctx, err)
	} else if list != nil {
		return r.admitList(ctx, list, unfinished), nil
	}
	resp, moved, err := r.takeSteps(ctx, resp)
	if err != nil {
		return nil, r.survive(ctx, err)
	}
	picked, mark, err := r.pick(ctx, resp)
	if err != nil && moved && resp.URL != r.recipe.Page {
		if resp, err = r.load(ctx); err != nil {
			return nil, r.survive(ctx, err)
		}
		r.backToPage = true
		picked, mark, err = r.pick(ctx, resp)
	}
	if terms := v.terms.find(ctx, resp); err != nil && terms != nil && !v.terms.mayAccept(ctx, terms) {
		if v.run.purpose == toDryRun && v.run.plan.AcceptTerms {
			return nil, errNoPage
		}
		return nil, recipeinfo.FinalErrorf(r.recipe, "before", "%s asks to accept terms: press %q in a step, or set Job.AcceptTerms", weburl.WithoutSecrets(resp.URL), terms.label)
	}
	if err != nil {
		return nil, err
	}
	r.walked, r.formID, r.class = true, mark+v.forms.idOf(picked.Form), picked.Class
	return r.admit(ctx, resp, picked.Form, mark, unfinished)
}

// survive takes a request on the way that failed for a problem, and leaves any other error as it is.
func (r *route) survive(ctx context.Context, err error) error {
	if errors.As(err, new(*recipe.Error)) || errors.Is(err, errNoPage) {
		return err
	}
	if errors.Is(err, client.StatusError(http.StatusServiceUnavailable)) {
		r.outage = err.Error()
	}
	if err := r.visit.client.Survive(ctx, r.recipe.Page, err); err != nil {
		return err
	}
	return errNoPage
}

// pick finds the form on a page, running its scripts if there is none without them.
func (r *route) pick(ctx context.Context, resp *fetch.Response) (_ recipes.Picked, mark string, _ error) {
	v := r.visit
	r.shown = resp
	page := v.client.Scan(resp)
	v.text.note(page.Page, resp.Body)
	picked, err := recipes.Pick(ctx, r.recipe, exchangeOf(resp), v.client.ParseForms(ctx, resp), v.run.parts.Classify)
	worksWithoutScripts := err == nil && !slices.Contains(page.Unfinished, picked.Form.Index)
	canRunScripts := v.tab.Available() && page.Scripts > 0
	if worksWithoutScripts || !canRunScripts {
		return picked, "", err
	}
	live, _, renderErr := v.forms.render(ctx, resp, &page)
	if renderErr != nil || len(live) == 0 {
		return picked, "", errors.Join(err, renderErr)
	}
	unnamed := *r.recipe
	unnamed.Form = "" // a selector is for the page as it was sent
	picked, err = recipes.Pick(ctx, &unnamed, exchangeOf(resp), live, v.run.parts.Classify)
	return picked, scriptedMark, err
}

// admit notes the form, or takes up the earlier visit's work on it.
func (r *route) admit(ctx context.Context, resp *fetch.Response, model *formmodel.Form, mark string, unfinished []*harvest) ([]*harvest, error) {
	v := r.visit
	found, err := v.forms.add(ctx, []*formmodel.Form{model}, mark, 0)
	if err != nil {
		return nil, err
	}
	if err := r.refusal(); err != nil {
		return nil, err
	}
	for _, h := range slices.Concat(found, unfinished) {
		switch {
		case h.form.ID == r.formID:
			h.form.Model, h.loader.loaded, h.triage.isInFull = v.terms.forSearch(model), true, true
			if mark == "" {
				h.selector = recipes.Selector(model, v.client.Forms(ctx, resp))
			}
		case !v.turns.isBehind(h, model):
			r.leave(h)
			continue
		}
		if h.restored {
			found = append(found, h)
		}
	}
	return found, nil
}

// refusal is an error if the recipe's form has just been skipped.
func (r *route) refusal() error {
	v := r.visit
	i := slices.IndexFunc(v.step.Forms, func(f store.Form) bool { return f.ID == r.formID && f.Skipped != "" })
	switch {
	case i < 0 || v.run.purpose == toLocate:
		return nil
	case r.recipe.Request != nil:
		return recipeinfo.FinalErrorf(r.recipe, "request", "it is not sent: %s", v.step.Forms[i].Skipped)
	}
	return recipeinfo.FinalErrorf(r.recipe, "form", "it is not sent: %s", v.step.Forms[i].Skipped)
}

func (r *route) load(ctx context.Context) (*fetch.Response, error) {
	return r.visit.client.Read(ctx, client.Request{Request: client.Get(r.recipe.Page), Purpose: client.Search, FormPage: true})
}

// walk fetches the form's page afresh.
func (r *route) walk(ctx context.Context) (*fetch.Response, error) {
	resp, err := r.load(ctx)
	if err != nil {
		return nil, err
	}
	resp, moved, err := r.takeSteps(ctx, resp)
	if err == nil && moved && r.backToPage {
		return r.load(ctx)
	}
	return resp, err
}

// takeSteps goes from the recipe's page through its steps, and through any terms that the job accepts.
// After the first time, a step that the site no longer asks for is left out: its session may remember it.
func (r *route) takeSteps(ctx context.Context, resp *fetch.Response) (_ *fetch.Response, moved bool, err error) {
	terms, first := r.visit.terms, resp
	for i, step := range r.recipe.Before {
		page := terms.find(ctx, resp)
		if page != nil && page.isAcceptedBy(step) {
			resp, err = r.accept(ctx, page)
		} else {
			resp, err = r.press(ctx, i, resp)
		}
		if err != nil {
			return nil, false, err
		}
	}
	if terms.allowed() {
		resp, err = terms.pass(ctx, resp, r.recipe.Page)
	}
	return resp, resp != first, err
}

// accept takes a step that accepts terms for the user's leave to accept them whenever the site asks.
func (r *route) accept(ctx context.Context, page *termsPage) (*fetch.Response, error) {
	if r.visit.run.purpose == toDryRun {
		return nil, r.stopBefore(ctx, page.accept)
	}
	r.visit.terms.byRecipe = true
	return r.visit.terms.send(ctx, page, r.recipe.Page)
}

func (r *route) press(ctx context.Context, index int, resp *fetch.Response) (_ *fetch.Response, err error) {
	v := r.visit
	r.shown = resp
	step, misfit := recipes.Press(r.recipe, index, exchangeOf(resp))
	if misfit != nil && v.terms.allowed() {
		if resp, err = v.terms.pass(ctx, resp, r.recipe.Page); err != nil {
			return nil, err
		}
		step, misfit = recipes.Press(r.recipe, index, exchangeOf(resp))
	}
	switch {
	case misfit != nil && r.walked:
		return resp, nil
	case misfit != nil:
		return nil, misfit
	case step.Refusal != "":
		return nil, recipeinfo.Errorf(r.recipe, fmt.Sprint("before.", index), "it is not sent: %s", step.Refusal)
	case step.Submits && v.run.purpose == toDryRun:
		return nil, r.stopBefore(ctx, step.Request)
	}
	next, err := v.client.Read(ctx, client.Request{Request: step.Request, Purpose: client.Search, Referer: resp.URL})
	if client.Refused(err) {
		return nil, recipeinfo.FinalErrorf(r.recipe, fmt.Sprint("before.", index), "it is not sent: %v", err)
	}
	return next, err
}

func exchangeOf(resp *fetch.Response) *response.Exchange {
	return &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body}
}
