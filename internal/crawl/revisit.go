package crawl

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// maxRevisited bounds the pages that a refresh reads again. Exploring goes best first, so the first are the likeliest.
const maxRevisited = 20

// revisit is a refresh's exploring: it reads the site's known pages again, and asks any form that is new.
func (v *visit) revisit(ctx context.Context) error {
	read := map[string]bool{}
	for _, url := range v.visited[:min(len(v.visited), maxRevisited)] {
		if read[url] {
			continue
		}
		resp, err := v.client.Read(ctx, client.Request{Request: client.Get(url), Purpose: client.Seed})
		if end := client.EndsVisit(ctx, err); end != nil {
			return end
		}
		if err != nil || !client.MayBeHTML(resp) || weburl.Site(resp.URL) != v.site.Name() {
			continue
		}
		read[url], read[resp.URL] = true, true
		page := v.client.Scan(resp)
		found, err := v.forms.read(ctx, resp, &page, v.forms.parse(ctx, resp, page), 0)
		if err == nil {
			err = harvestAll(ctx, found)
		}
		if err != nil {
			return err
		}
	}
	if err := v.retrySetAside(ctx); err != nil {
		return err
	}
	if err := v.checkExpectations(ctx); err != nil {
		return err
	}
	return v.releaseChanges(ctx)
}
