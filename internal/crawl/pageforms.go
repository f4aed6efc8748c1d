package crawl

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/recipes"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
)

// scriptedMark begins the ID of a form that was found in the browser, so that it is looked for
// there after a restart.
const scriptedMark = "js-"

// parse returns a page's forms, or none if the site has shown them all before.
func (f *siteForms) parse(ctx context.Context, resp *fetch.Response, page client.Scanned) []*formmodel.Form {
	if !f.shown.add(resp.URL, page.Forms) {
		return nil
	}
	return f.on(ctx, resp)
}

// read returns those of a page's forms that are new, and to be asked. If the page shows that it needs its
// scripts they are run, and page gains the links and the text that they make.
func (f *siteForms) read(ctx context.Context, resp *fetch.Response, page *client.Scanned, models []*formmodel.Form, depth int) ([]*harvest, error) {
	var finished, unfinished []*formmodel.Form
	for _, model := range models {
		var class formmodel.Class
		if slices.Contains(page.Unfinished, model.Index) {
			var err error
			if class, err = f.classify(ctx, model); err != nil {
				return nil, err
			}
		}
		if class.Kind == formmodel.Search {
			unfinished = append(unfinished, model)
		} else {
			finished = append(finished, model)
		}
	}
	found, err := f.add(ctx, finished, "", depth)
	if err != nil {
		return nil, err
	}
	mayMakeFirstSearch := page.SearchSlot && !f.hasSearch()
	if page.NeedsScripts || len(unfinished) > 0 || mayMakeFirstSearch {
		more, hadForms, err := f.readLive(ctx, resp, page, depth)
		if hadForms || err != nil {
			return append(found, more...), err
		}
	} else if page.Scripts > 0 && !f.hasSearch() && f.visit.isSeed() {
		f.suspects.Screen(resp, depth)
	}
	more, err := f.add(ctx, unfinished, "", depth)
	return append(found, more...), err
}

// readLive runs a page's scripts, and returns what is to be asked there: the request behind its search, or else its forms.
func (f *siteForms) readLive(ctx context.Context, resp *fetch.Response, page *client.Scanned, depth int) (found []*harvest, hadForms bool, err error) {
	live, view, err := f.render(ctx, resp, page)
	if err != nil {
		return nil, false, err
	}
	hadForms = len(live) > 0
	if found, live, err = f.scoutPage(ctx, resp, view, live, depth); err != nil {
		return nil, false, err
	}
	more, err := f.add(ctx, f.visit.lists.withoutFilters(resp.URL, live), scriptedMark, depth)
	return append(found, more...), hadForms, err
}

// render runs a page's scripts if it can, and returns the forms that are not known as plain ones.
func (f *siteForms) render(ctx context.Context, resp *fetch.Response, page *client.Scanned) ([]*formmodel.Form, *render.View, error) {
	v := f.visit
	if !v.tab.Available() {
		v.exploring.obstruct(resp.URL, v.tab.Advice().Error())
		return nil, nil, nil
	}
	isPlain := func(form *formmodel.Form) bool { return f.ids[f.inRegister(formID(form))] }
	isNew := func(form *formmodel.Form) bool {
		return !isPlain(form) && !f.ids[scriptedMark+f.inRegister(formID(form))]
	}
	forms, view, err := f.renderer.Render(ctx, resp, page, isNew)
	if view != nil {
		v.text.note(page.Page, resp.Body)
	}
	return slices.DeleteFunc(forms, isPlain), view, err
}

// renderSuspects looks for a search on the pages whose scripts were not run, and asks it.
func (f *siteForms) renderSuspects(ctx context.Context) error {
	for _, suspect := range f.suspects.Pages {
		if f.hasSearch() || !f.visit.tab.Available() && !suspect.HasSign {
			continue
		}
		found, _, err := f.readLive(ctx, suspect.Response, new(f.visit.client.Scan(suspect.Response)), suspect.Depth)
		if err != nil {
			return err
		}
		if err := harvestAll(ctx, found); err != nil {
			return err
		}
	}
	return nil
}

// on returns a page's forms, each as the job's recipe would send it if it fits.
func (f *siteForms) on(ctx context.Context, resp *fetch.Response) []*formmodel.Form {
	v := f.visit
	if v.run.plan.Recipe == nil {
		return v.client.Forms(ctx, resp)
	}
	forms := v.client.ParseForms(ctx, resp)
	for i, parsed := range forms {
		if forms[i], _ = recipes.Fit(v.recipe(), parsed); forms[i] == nil {
			forms[i] = parsed.Focus()
		}
	}
	return forms
}
