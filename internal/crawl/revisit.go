package crawl

import (
	"context"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// maxUnanswered is how many pages in a row may get no answer, or a server's error, before a refresh leaves the rest.
const maxUnanswered = 20

// revisitMark is the last page that a refresh has read again, so that one that is cut short carries on after it.
type revisitMark struct {
	Run int
	URL string // as the store may see it
}

// revisit is a refresh's exploring: it reads the site's known pages again, and asks any form that is new.
func (r *siteRefresh) revisit(ctx context.Context) error {
	if err := r.revisitPages(ctx); err != nil {
		return err
	}
	if err := r.visit.yield.retrySetAside(ctx); err != nil {
		return err
	}
	if err := r.visit.turns.checkExpectations(ctx); err != nil {
		return err
	}
	return r.releaseChanges(ctx)
}

// revisitPages stores each known page as it now is. A failure is stored only if the site serves some
// other page: a site that is down has not lost its structure.
func (r *siteRefresh) revisitPages(ctx context.Context) error {
	var (
		urls       = r.dueForRevisit()
		isUp       = len(urls) < len(r.visited)
		read       = map[string]bool{}
		failed     []*store.Page // that are not stored yet
		unanswered int
	)
	for _, url := range urls {
		if read[url] || unanswered == maxUnanswered {
			continue
		}
		resp, err := r.visit.client.Follow(ctx, client.Request{Request: client.Get(url), Purpose: client.Seed})
		if end := client.EndsVisit(ctx, err); end != nil {
			return end
		}
		if client.Refused(err) || err == nil && weburl.Site(resp.URL) != r.visit.site.Name() {
			continue
		}
		page := &store.Page{URL: url}
		if err == nil {
			page.Status, read[url], read[resp.URL] = resp.Status, true, true
		}
		unanswered++
		if err == nil && resp.Status < http.StatusInternalServerError {
			unanswered = 0
		}
		if page.Read() {
			isUp = true
		} else {
			failed = append(failed, page)
		}
		for ; isUp && len(failed) > 0; failed = failed[1:] {
			if err := r.commitRevisited(ctx, failed[0]); err != nil {
				return err
			}
		}
		if page.Read() {
			if err := r.rereadPage(ctx, page, resp); err != nil {
				return err
			}
		}
	}
	return nil
}

// dueForRevisit are the known pages that this run has yet to read. A form whose own page is gone may be on any.
// An incremental run reads them only as often as it rechecks a record.
func (r *siteRefresh) dueForRevisit() []string {
	switch hasBegun := r.revisited.Run == r.runNumber; {
	case len(r.visit.forms.sought) > 0, !hasBegun && r.isOverdue(r.explored):
		return r.visited
	case !hasBegun:
		return nil
	}
	last := slices.IndexFunc(r.visited, func(url string) bool { return r.visit.publicText(url) == r.revisited.URL })
	return r.visited[last+1:]
}

// rereadPage stores a page with its links, and asks its forms that are new.
func (r *siteRefresh) rereadPage(ctx context.Context, page *store.Page, resp *fetch.Response) error {
	v := r.visit
	if resp.URL != page.URL {
		page.Target = resp.URL
	}
	if !client.MayBeHTML(resp) {
		return r.commitRevisited(ctx, page)
	}
	scanned := v.client.Scan(resp)
	for _, link := range scanned.Links {
		page.Links = append(page.Links, link.URL)
	}
	found, err := v.forms.read(ctx, resp, &scanned, v.forms.parse(ctx, resp, scanned), 0)
	if err == nil {
		err = r.commitRevisited(ctx, page)
	}
	if err != nil {
		return err
	}
	return harvestAll(ctx, found)
}

func (r *siteRefresh) commitRevisited(ctx context.Context, page *store.Page) error {
	v := r.visit
	r.explored = v.run.parts.Now()
	v.step.Page, r.revisited = page, revisitMark{r.runNumber, v.publicText(page.URL)}
	return v.Commit(ctx)
}
