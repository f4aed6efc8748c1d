package browse

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A browser costs a hundred times a plain fetch, so it explores few of a site's pages.
const (
	maxRendered  = 40
	maxFruitless = 3 // rendered pages that showed no form or link that the plain page lacked
)

// Renderer runs the scripts of a site's pages, for as long as that shows something new.
type Renderer struct {
	Tab              *Tab
	pages, fruitless int
}

// Render returns the forms that a page has once its scripts have run, and gives page the text and
// the links that they make. The view is nil if the page was not rendered.
func (r *Renderer) Render(ctx context.Context, resp *fetch.Response, page *client.Scanned, isNew func(*formmodel.Form) bool,
) (forms []*formmodel.Form, view *render.View, err error) {
	if r.pages >= maxRendered || r.fruitless >= maxFruitless {
		return nil, nil, nil
	}
	r.pages++
	c := r.Tab.client
	r.Tab.cache.keepPage(resp)
	r.Tab.Calls = nil
	view, err = r.Tab.Open(ctx, resp.URL)
	if err != nil {
		r.fruitless++
		return nil, nil, c.Survive(ctx, resp.URL, err)
	}
	live := Page(view)
	live.Header["X-Robots-Tag"] = resp.Header["X-Robots-Tag"]
	scanned := c.Scan(live)
	forms = r.Tab.Forms(ctx, view)
	links := withLinks(page.Links, scanned.Links)
	if len(links) == len(page.Links) && !slices.ContainsFunc(forms, isNew) {
		r.fruitless++
	}
	c.Log.DebugContext(ctx, "page rendered", "url", weburl.Redact(resp.URL), "links", len(links), "forms", len(forms))
	page.Title, page.Text, page.Sketch, page.Links = scanned.Title, scanned.Text, scanned.Sketch, links
	return forms, view, nil
}

// withLinks adds to links those of more that it lacks.
func withLinks(links, more []frontier.Link) []frontier.Link {
	known := make(map[string]bool, len(links))
	for _, link := range links {
		known[link.URL] = true
	}
	return append(links, slices.DeleteFunc(more, func(l frontier.Link) bool { return known[l.URL] })...)
}
