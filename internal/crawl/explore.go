package crawl

import (
	"context"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// exploration reads a site's pages in search of forms. Package discovery chooses the pages.
type exploration struct {
	visit       *visit
	postponed   []*harvest     // lone boxes, until the links that speak of searching have been followed
	obstruction *store.Problem // why the search may have been missed
	advised     bool           // to use a browser
}

// explore visits the site's pages, best first, and harvests each form as soon as it is found.
func (e *exploration) explore(ctx context.Context) error {
	v := e.visit
	defer v.tab.Close(ctx)
	v.explorer.Enter(withKeys(v.run.plan.Secrets, v.site.Entries()), nil)
	for {
		link, ok, err := e.nextLink(ctx)
		if err != nil {
			return err
		}
		if !ok && len(v.lists.boxes) > 0 { // their answers may have links to follow
			if err := v.lists.askBoxes(ctx); err != nil {
				return err
			}
			continue
		}
		if !ok {
			return e.finish(ctx)
		}
		if err := e.explorePage(ctx, link); err != nil {
			return err
		}
		if len(e.postponed) == 0 && v.explorer.ShouldWait() {
			if err := v.explorer.Finish(ctx); err != nil {
				return err
			}
			v.run.paused.Store(v.site.Name(), v)
			return v.explorer.Pause(link)
		}
	}
}

// explorePage follows a link, takes in the page's text, forms and links, and harvests its new forms.
func (e *exploration) explorePage(ctx context.Context, link frontier.Link) error {
	v := e.visit
	v.refresh.explored = v.run.parts.Now()
	resp, err := v.explorer.Fetch(ctx, link)
	switch {
	case err != nil || v.step.Page == nil:
		return err
	case resp == nil:
		return v.Commit(ctx)
	}
	found, terms, err := e.readPage(ctx, link, resp)
	if err == nil && terms != nil {
		var more []*harvest
		more, err = e.readBehind(ctx, link, terms)
		found = append(found, more...)
	}
	if err == nil {
		err = v.Commit(ctx)
	}
	if err == nil && len(found) > 0 {
		err = e.exploreOwnPages(ctx, found, link, v.client.Scan(resp).Links)
	}
	if err != nil {
		return err
	}
	return harvestAll(ctx, e.postponeBoxes(link, found))
}

// readBehind accepts the terms that a link met, if it may. It reads the page that follows them, and
// the link's own if that is another.
func (e *exploration) readBehind(ctx context.Context, link frontier.Link, terms *termsPage) ([]*harvest, error) {
	v := e.visit
	if terms.never == nil && terms.accept.URL == v.terms.acceptedBy {
		return nil, nil // a banner that every page has
	}
	resp, err := v.terms.accept(ctx, terms, link.URL)
	if resp == nil {
		return nil, err
	}
	v.explorer.Take(resp.URL)
	found, _, err := e.readPage(ctx, link, resp)
	if err != nil || resp.URL == link.URL || len(found) > 0 {
		return found, err
	}
	if resp, err = v.client.Read(ctx, client.Request{Request: client.Get(link.URL), Purpose: client.Seed, Referer: link.From}); err != nil {
		return nil, v.client.Survive(ctx, link.URL, err)
	}
	found, _, err = e.readPage(ctx, link, resp)
	return found, err
}

// readPage takes in a page that a link led to. It returns the forms to ask, and any terms to accept.
func (e *exploration) readPage(ctx context.Context, link frontier.Link, resp *fetch.Response) ([]*harvest, *termsPage, error) {
	v := e.visit
	if !client.MayBeHTML(resp) {
		found, err := v.forms.readAddress(ctx, resp)
		return found, nil, err
	}
	page := v.client.Scan(resp)
	v.client.Log.DebugContext(ctx, "page read", "url", weburl.Redact(resp.URL), "links", len(page.Links), "nofollow", page.Withheld, "forms", len(page.Forms))
	v.text.note(page.Page, resp.Body)
	switch {
	case page.TooManyLinks:
		v.client.Problem(ctx, resp.URL, fmt.Errorf("only its first %d links were read", scan.MaxLinks))
	case page.Withheld > 0:
		e.obstruct(resp.URL, "it says nofollow, so its links were left: if one leads to the search, start from there")
	}
	if err := v.lists.see(ctx, link, resp, &page); err != nil {
		return nil, nil, err
	}
	before, models := v.forms.suited, v.forms.parse(ctx, resp, page)
	found, err := v.forms.read(ctx, resp, &page, models, link.Depth)
	if err != nil {
		return nil, nil, err
	}
	e.explainCount(link)
	v.explorer.Read(link, resp.URL, page, v.forms.suited-before)
	return found, findTerms(resp, page.Page, models), nil
}

// finish does what is left when exploring ends.
func (e *exploration) finish(ctx context.Context) error {
	v := e.visit
	if v.run.purpose == toLookUp {
		return v.run.opening.lastResorts(ctx, v)
	}
	if err := v.forms.renderSuspects(ctx); err != nil {
		return err
	}
	if err := v.lists.askBoxes(ctx); err != nil {
		return err
	}
	if err := harvestAll(ctx, v.forms.dueFallbacks()); err != nil {
		return err
	}
	if err := v.yield.retrySetAside(ctx); err != nil {
		return err
	}
	if err := v.lists.settle(ctx); err != nil {
		return err
	}
	if err := v.forms.askCalledLists(ctx); err != nil {
		return err
	}
	e.noteUnexplainedCount(ctx)
	cameToNothing := v.forms.suited == 0 || v.run.purpose != toLocate && !v.yield.hasRecords
	owesReason := v.isSeed() && cameToNothing && !e.advised // the advice to use a browser is one
	if owesReason && e.obstruction != nil {
		v.step.Problems = append(v.step.Problems, *e.obstruction)
	}
	for _, h := range v.forms.sought {
		v.refresh.supersede(ctx, h)
	}
	if v.isSeed() {
		if err := v.turns.checkExpectations(ctx); err != nil {
			return err
		}
	}
	if err := v.refresh.releaseChanges(ctx); err != nil {
		return err
	}
	return v.explorer.Finish(ctx)
}

// obstruct keeps the first reason why a site's search may have been missed.
func (e *exploration) obstruct(url, why string) {
	if e.obstruction == nil {
		e.obstruction = &store.Problem{Site: e.visit.site.Name(), URL: weburl.Redact(url), Cause: why}
	}
}

// adviseBrowser says once for a site that a browser would get more.
func (e *exploration) adviseBrowser(ctx context.Context, page string) {
	if !e.advised {
		e.advised = true
		e.visit.client.Problem(ctx, page, e.visit.tab.Advice())
	}
}
