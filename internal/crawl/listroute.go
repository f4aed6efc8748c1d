package crawl

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/lists"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// namesForm reports whether a recipe says anything that only a form has.
func namesForm(r *recipe.Recipe) bool {
	return r.Form != "" || r.Button != "" || len(r.Before)+len(r.Fixed)+len(r.Each)+len(r.Split) > 0
}

// findList returns the list that a recipe's page is, or links to the parts of. It is nil if there is none, or
// if the recipe or the page has a search to ask.
func (r *route) findList(ctx context.Context, resp *fetch.Response) (*harvest, error) {
	v := r.visit
	if namesForm(r.recipe) || !v.run.purpose.readsLists() {
		return nil, nil
	}
	for _, model := range v.client.Forms(ctx, resp) {
		class, err := v.forms.classify(ctx, model)
		if err != nil || class.Kind == formmodel.Search && !saysSiteSearch(model) {
			return nil, err
		}
	}
	page := v.client.Scan(resp)
	mayMakeSearch := (page.NeedsScripts || page.SearchSlot) && v.tab.Available()
	if !mayMakeSearch {
		if h, err := r.findSeries(ctx, resp, page); h != nil || err != nil {
			return h, err
		}
	}
	first, err := v.lists.judge(ctx, resp, &page, false)
	if first == nil || mayMakeSearch && !lists.SeemsWhole(*first) {
		return nil, err
	}
	return v.lists.newList(indexed{page: resp.URL}, &page, *first), nil
}

// findSeries looks at the first few parts of each series that a page links to, since one may be empty.
func (r *route) findSeries(ctx context.Context, index *fetch.Response, page client.Scanned) (*harvest, error) {
	const maxTried = 3
	v := r.visit
	for _, series := range lists.FindSeries(v.site.Name(), page.Links) {
		for _, link := range series.Links[:min(len(series.Links), maxTried)] {
			resp, err := v.client.Read(ctx, client.Request{Request: client.Get(link.URL), Purpose: client.Link, Referer: index.URL})
			if end := client.EndsVisit(ctx, err); end != nil {
				return nil, end
			} else if err != nil {
				continue
			}
			part := v.client.Scan(resp)
			first, err := v.lists.judge(ctx, resp, &part, true)
			if err != nil {
				return nil, err
			}
			if first != nil {
				return v.lists.newList(indexed{series, index.URL}, &part, *first), nil
			}
		}
	}
	return nil, nil
}

// admitList notes the list, or takes up the earlier visit's work on it.
func (r *route) admitList(ctx context.Context, list *harvest, unfinished []*harvest) []*harvest {
	r.walked, r.formID = true, list.form.ID
	for _, h := range unfinished {
		if h.form.ID != list.form.ID {
			r.leave(h)
			continue
		}
		h.form.Model, h.listing, h.loader.loaded = list.form.Model, list.listing, true
		list = h
	}
	if !list.restored {
		r.visit.forms.ids[list.form.ID] = true
		r.visit.forms.suited++
		list.save(ctx)
	}
	return []*harvest{list}
}
