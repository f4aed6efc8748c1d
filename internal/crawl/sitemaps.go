package crawl

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/sitemap"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Sitemaps are read when links have stopped paying, and only as long as they pay themselves.
const (
	sitemapsAfter   = 12 // fruitless pages
	maxSitemapFiles = 4
	// sitemapTrials is how many sites that have a form already may be tried for each form that a
	// sitemap has led to.
	sitemapTrials = 8
	sitemapDepth  = 2
)

// linksPay reports whether following links still seems better than reading a sitemap.
func (v *visit) linksPay() bool {
	if v.takesTurns() && v.suited == 0 {
		return v.queue.Best() > v.sitemapPromise()
	}
	return v.queue.Len() > 0 && v.fruitless < sitemapsAfter
}

// sitemapPromise is what an unread sitemap is worth, as a link's rank.
func (v *visit) sitemapPromise() float64 {
	if v.sitemapsRead || v.off.Sitemaps || v.ownOrigin == "" || v.suited > 0 {
		return 0
	}
	return float64(v.fruitless) / float64(v.fruitless+sitemapsAfter)
}

func (v *visit) sitemapsDue() bool {
	switch {
	case v.sitemapsRead || v.off.Sitemaps || v.ownOrigin == "":
		return false
	case v.linksPay() || v.exploredEnough():
		return false
	}
	v.sitemapsRead = true
	return v.suited == 0 || v.sitemapsTried.Add(1) <= sitemapTrials*(1+v.sitemapsPaid.Load())
}

// consultSitemaps queues the pages of the site's sitemaps, once, if the time has come.
func (v *visit) consultSitemaps(ctx context.Context) error {
	if !v.sitemapsDue() {
		return nil
	}
	usual := v.ownOrigin + "/sitemap.xml"
	rules, err := v.Client.Rules(ctx, v.request(get(usual), "", nil))
	if err != nil {
		return endsVisit(ctx, err)
	}
	var files []string
	for _, file := range rules.Sitemaps() {
		if url, err := weburl.Resolve(usual, file); err == nil {
			files = append(files, url)
		}
	}
	if len(files) == 0 {
		files = []string{usual}
	}
	for i := 0; i < min(len(files), maxSitemapFiles); i++ { //nolint:intrange // an index adds files
		more, err := v.readSitemap(ctx, files[i])
		if err != nil {
			return err
		}
		files = append(files, more...)
	}
	return nil
}

// readSitemap returns the further sitemaps that an index lists. A bad one is no loss worth reporting.
func (v *visit) readSitemap(ctx context.Context, url string) ([]string, error) {
	if !v.queue.Skip(url) {
		return nil, nil
	}
	request := v.request(get(url), "", nil)
	request.Binary = true
	resp, err := v.Client.Do(ctx, request)
	if err != nil || !successful(resp.Status) {
		return nil, endsVisit(ctx, err)
	}
	pages, sitemaps, err := sitemap.Parse(resp.URL, resp.Body)
	v.log.DebugContext(ctx, "sitemap read", "url", weburl.Redact(url), "pages", len(pages), "error", err)
	for _, page := range pages {
		if v.siteOf(page) == v.site.Name() && v.Within(page) {
			v.push(frontier.Link{URL: page, From: url, Depth: sitemapDepth, Source: frontier.InSitemap})
		}
	}
	return sitemaps, nil
}
