package discovery

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/sitemap"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A site's sitemaps are read once its links have stopped leading to forms. On sites that have shown a form already,
// they are read only as long as the job's sitemaps keep leading to new ones.
const (
	sitemapsAfter   = 12 // fruitless pages
	maxSitemapFiles = 4
	// sitemapTrials is how many sites that have a form already may be tried for each form that a
	// sitemap has led to.
	sitemapTrials = 8
	sitemapDepth  = 2
)

// sitemapReader queues the pages that one site's sitemaps list.
type sitemapReader struct {
	web      *Web
	client   *client.Client
	queue    *linkQueue
	position *Position
}

// mayTryBesideForm counts a try of the sitemaps of a site that has shown a form, and reports whether it is allowed.
func (r *sitemapReader) mayTryBesideForm() bool {
	return r.web.sitemapsTried.Add(1) <= sitemapTrials*(1+r.web.sitemapsUseful.Load())
}

// readAll reads those that robots.txt names, or else the one at the usual address.
func (r *sitemapReader) readAll(ctx context.Context) error {
	usual := r.position.Origin + "/sitemap.xml"
	rules, err := r.client.Rules(ctx, usual)
	if err != nil {
		return client.EndsVisit(ctx, err)
	}
	var files []string
	for _, file := range rules.Sitemaps() {
		if url, err := weburl.Resolve(usual, file); err == nil {
			files = append(files, url)
		}
	}
	named := slices.Clone(files)
	if len(files) == 0 {
		files = []string{usual}
	}
	for i := 0; i < min(len(files), maxSitemapFiles); i++ { //nolint:intrange // an index adds files
		// robots.txt vouches for the hosts of the files that it names, and so for an index's parts there.
		purpose, origin := client.Seed, weburl.Split(files[i]).Origin()
		if slices.ContainsFunc(named, func(file string) bool { return weburl.Split(file).Origin() == origin }) {
			purpose = client.Sitemap
		}
		more, err := r.readSitemap(ctx, files[i], purpose)
		if err != nil {
			return err
		}
		files = append(files, more...)
	}
	return nil
}

// readSitemap returns the further sitemaps that an index lists. A bad one is no loss worth reporting.
func (r *sitemapReader) readSitemap(ctx context.Context, url string, purpose client.Purpose) ([]string, error) {
	if !r.queue.Skip(url) {
		return nil, nil
	}
	resp, err := r.client.Read(ctx, client.Request{Request: client.Get(url), Purpose: purpose, Binary: true, FirstBytes: sitemap.MaxBytes})
	if err != nil {
		return nil, client.EndsVisit(ctx, err)
	}
	pages, sitemaps, err := sitemap.Parse(resp.URL, resp.Body)
	r.client.Log.DebugContext(ctx, "sitemap read", "url", weburl.Redact(url), "pages", len(pages), "error", err)
	for _, page := range pages {
		if r.queue.siteOf(page) == r.queue.site && r.web.within(page) {
			r.queue.push(frontier.Link{URL: page, From: url, Depth: sitemapDepth, Source: frontier.InSitemap})
		}
	}
	return sitemaps, nil
}
