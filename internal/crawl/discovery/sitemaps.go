package discovery

import (
	"context"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/sitemap"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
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
func (s *Site) linksPay() bool {
	if s.takesTurns() && s.visit.SuitedForms() == 0 {
		return s.queue.Best() > s.sitemapWorth()
	}
	return s.queue.Len() > 0 && s.Position.Fruitless < sitemapsAfter
}

// sitemapWorth is what an unread sitemap is worth, as a link's rank.
func (s *Site) sitemapWorth() float64 {
	if s.Position.SitemapsRead || s.Position.Origin == "" || s.visit.SuitedForms() > 0 {
		return 0
	}
	return float64(s.Position.Fruitless) / float64(s.Position.Fruitless+sitemapsAfter)
}

func (s *Site) sitemapsDue() bool {
	switch {
	case s.Position.SitemapsRead || s.Position.Origin == "":
		return false
	case s.linksPay() || s.exploredEnough():
		return false
	}
	s.Position.SitemapsRead = true
	return s.visit.SuitedForms() == 0 || s.web.sitemapsTried.Add(1) <= sitemapTrials*(1+s.web.sitemapsPaid.Load())
}

// consultSitemaps queues the pages of the site's sitemaps, once, if the time has come.
func (s *Site) consultSitemaps(ctx context.Context) error {
	if !s.sitemapsDue() {
		return nil
	}
	usual := s.Position.Origin + "/sitemap.xml"
	rules, err := s.client.Rules(ctx, usual)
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
		more, err := s.readSitemap(ctx, files[i], purpose)
		if err != nil {
			return err
		}
		files = append(files, more...)
	}
	return nil
}

// readSitemap returns the further sitemaps that an index lists. A bad one is no loss worth reporting.
func (s *Site) readSitemap(ctx context.Context, url string, purpose client.Purpose) ([]string, error) {
	if !s.queue.Skip(url) {
		return nil, nil
	}
	resp, err := s.client.Read(ctx, client.Request{Request: client.Get(url), Purpose: purpose, Binary: true, FirstBytes: sitemap.MaxBytes})
	if err != nil {
		return nil, client.EndsVisit(ctx, err)
	}
	pages, sitemaps, err := sitemap.Parse(resp.URL, resp.Body)
	s.client.Log.DebugContext(ctx, "sitemap read", "url", weburl.Redact(url), "pages", len(pages), "error", err)
	for _, page := range pages {
		if s.siteOf(page) == s.name && s.web.within(page) {
			s.push(frontier.Link{URL: page, From: url, Depth: sitemapDepth, Source: frontier.InSitemap})
		}
	}
	return sitemaps, nil
}
