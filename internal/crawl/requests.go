package crawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/api"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/calls"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/scout"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// A search may be a request in place of a form: a recipe states one, a seed is the address of a list in JSON
// or CSV, or the browser has found one behind a page. From here on it is a form like any other.

// requestMark begins the ID of such a form.
const requestMark = "api-"

// addRequest notes a request as a form, unless it is known. It returns its harvest if that is to be run.
// caller may have studied it already.
func (f *siteForms) addRequest(ctx context.Context, caller *calls.Caller, depth int) (id string, found []*harvest, err error) {
	v, source := f.visit, caller.Source()
	search, err := api.New(source)
	if err != nil {
		return "", nil, recipeinfo.Errorf(source, "request", "%v", err)
	}
	if id = f.inRegister(requestMark + search.Key()); f.ids[id] {
		return id, nil, nil
	}
	if caller.Search != nil {
		search = caller.Search
	}
	model, err := search.Form(source.Page)
	if err != nil {
		return "", nil, recipeinfo.Errorf(source, "request", "%v", err)
	}
	f.ids[id] = true
	h := newHarvest(v, store.Form{
		ID: id, Site: v.site.Name(), Model: model, Source: source,
		Class: formmodel.Class{Kind: formmodel.Search, Confidence: 1}, Match: v.run.plan.Table.Match(model),
	}, depth)
	h.caller = caller
	h.form.Match.Relevant, h.triage.isInFull = true, true // the caller has named it, or its page's form has suited the table
	ask, err := f.admit(ctx, h)
	if ask {
		found = append(found, h)
	}
	return id, found, err
}

// openAddress takes a recipe's page that is no web page for a list of records, and returns what is to be asked.
func (r *route) openAddress(ctx context.Context, resp *fetch.Response, unfinished []*harvest) ([]*harvest, error) {
	caller, err := r.visit.forms.callerOf(ctx, resp)
	if caller == nil {
		return nil, cmp.Or(err, errNoPage)
	}
	return r.admitRequest(ctx, caller, unfinished)
}

// scoutPage looks for the request behind a page that the tab shows. live are the forms that its scripts
// have made. It returns those of them that are still to be asked in the browser.
func (f *siteForms) scoutPage(ctx context.Context, resp *fetch.Response, view *render.View, live []*formmodel.Form, depth int,
) (found []*harvest, rest []*formmodel.Form, err error) {
	v := f.visit
	if view == nil || !v.run.purpose.submits() {
		return nil, live, nil
	}
	s := scout.Scout{Tab: v.tab, Client: v.client, Judge: v.judge, Page: resp, View: view}
	if s.Form, s.Class, err = f.searchAmong(ctx, live); err != nil {
		return nil, live, err
	}
	// A page without a search may still load a list, which is only of use on a seed's site that has no search.
	wantsList := !f.hasSearch() && v.isSeed()
	if s.Form == nil && !wantsList {
		return nil, live, nil
	}
	caller, err := s.Find(ctx)
	if caller == nil || err != nil {
		return nil, live, err
	}
	if s.Form == nil { // it may be a box of news, so it waits until the site has shown no search
		f.calledLists = append(f.calledLists, caller)
		return nil, live, nil
	}
	f.ids[scriptedMark+f.inRegister(formID(s.Form))] = true
	_, found, err = f.addRequest(ctx, caller, depth)
	return found, slices.DeleteFunc(live, func(form *formmodel.Form) bool { return form == s.Form }), err
}

// searchAmong picks the largest new form that the job would ask.
func (f *siteForms) searchAmong(ctx context.Context, live []*formmodel.Form) (best *formmodel.Form, class formmodel.Class, _ error) {
	v := f.visit
	for _, model := range live {
		if f.ids[scriptedMark+f.inRegister(formID(model))] || best != nil && len(visibleFields(model)) <= len(visibleFields(best)) {
			continue
		}
		kind, err := f.classify(ctx, model)
		if err != nil {
			return nil, class, err
		}
		form := store.Form{Model: model, Class: kind, Match: v.run.plan.Table.Match(model)}
		if decide(form, model.Refusal(kind), v.client.MaySubmit(model), false).skipped == "" {
			best, class = model, kind
		}
	}
	return best, class, nil
}

// askCalledLists reads the lists that pages have loaded by themselves, if the site has given no record otherwise.
func (f *siteForms) askCalledLists(ctx context.Context) error {
	for _, caller := range f.calledLists {
		if f.visit.yield.records > 0 || !caller.Search.SeemsRegister() {
			continue
		}
		_, found, err := f.addRequest(ctx, caller, 0)
		if err == nil {
			err = harvestAll(ctx, found)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// openRequest takes up the request that a recipe states, and returns it if it is to be asked.
func (r *route) openRequest(ctx context.Context, unfinished []*harvest) ([]*harvest, error) {
	v := r.visit
	if len(r.recipe.Before) > 0 {
		if _, err := r.walk(ctx); err != nil {
			return nil, r.survive(ctx, err)
		}
	}
	caller := v.newCaller(r.recipe)
	if recipeinfo.IsLearned(r.recipe, "request") && v.run.purpose != toDryRun && !r.isFinished(unfinished) {
		if err := caller.Study(ctx, nil); err != nil {
			return nil, err
		}
		if caller.Failure != "" && caller.WasDown {
			r.outage = caller.Failure
			return nil, errNoPage
		}
		if caller.Failure != "" && !caller.WasRefused {
			return nil, recipeinfo.Errorf(r.recipe, "request", "it no longer lists records: %s", caller.Failure)
		}
	}
	return r.admitRequest(ctx, caller, unfinished)
}

// isFinished reports whether an earlier run has left nothing to ask.
func (r *route) isFinished(unfinished []*harvest) bool {
	return len(unfinished) > 0 && !slices.ContainsFunc(unfinished, func(h *harvest) bool { return !h.isDone() })
}

// admitRequest notes the request, or takes up the earlier visit's work on it.
func (r *route) admitRequest(ctx context.Context, caller *calls.Caller, unfinished []*harvest) ([]*harvest, error) {
	id, found, err := r.visit.forms.addRequest(ctx, caller, 0)
	if err != nil {
		return nil, err
	}
	r.walked, r.formID = true, id
	if err := r.refusal(); err != nil {
		return nil, err
	}
	for _, h := range unfinished {
		if h.form.ID != id {
			r.leave(h)
			continue
		}
		h.caller, h.triage.isInFull, found = caller, true, append(found, h)
	}
	return found, nil
}

// callerOf takes a seed that is no web page for a list of records. It returns nil if it is none.
func (f *siteForms) callerOf(ctx context.Context, resp *fetch.Response) (*calls.Caller, error) {
	v := f.visit
	judgement, err := v.judge(ctx, exchangeOf(resp))
	if err != nil {
		return nil, err
	}
	if len(judgement.Records) == 0 && judgement.Cause != "" {
		v.client.Problem(ctx, resp.URL, fmt.Errorf("it is %s, and neither a web page nor a list of records", resp.Header.Get("Content-Type")))
		return nil, nil
	}
	source := *v.recipe()
	source.Page, source.Request = resp.URL, &recipe.Request{URL: resp.URL}
	caller := v.newCaller(&source)
	caller.Remember(client.Get(resp.URL), resp)
	return caller, nil
}

// readAddress notes a seed that is no web page as a request, and returns it if it is to be asked.
func (f *siteForms) readAddress(ctx context.Context, resp *fetch.Response) (found []*harvest, err error) {
	caller, err := f.callerOf(ctx, resp)
	if caller != nil {
		_, found, err = f.addRequest(ctx, caller, 0)
	}
	return found, err
}
