package archive

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Structure returns the link graph of the pages that were explored on a site, as named in a
// record's Site. Depths count from where the crawl entered it. A redirect is no page and no click:
// links to it lead to its target. A failed guess at a URL is left out, unless a page links to it.
func (a *Archive) Structure(ctx context.Context, site string) (*Structure, error) {
	jobs, err := a.jobs(ctx)
	if err != nil {
		return nil, err
	}
	sites, err := a.sites(ctx, jobs)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(sites, func(s store.SiteInfo) bool { return s.Name == site })
	if at < 0 {
		return nil, fmt.Errorf("archive: the store has no site %q", site)
	}
	s, _, err := a.structure(ctx, sites[at], math.MaxInt)
	return s, err
}

func (a *Archive) jobs(ctx context.Context) ([]store.JobInfo, error) {
	if a.reader == nil {
		return nil, errNoStore
	}
	return a.reader.Jobs(ctx)
}

// sites lists each site once, as the latest job that has it left it.
func (a *Archive) sites(ctx context.Context, jobs []store.JobInfo) ([]store.SiteInfo, error) {
	var all []store.SiteInfo
	seen := map[string]bool{}
	for _, job := range slices.Backward(jobs) {
		sites, err := a.reader.Sites(ctx, job.ID)
		if err != nil {
			return nil, err
		}
		for _, site := range sites {
			if !seen[site.Name] {
				seen[site.Name], all = true, append(all, site)
			}
		}
	}
	return all, nil
}

// structure reads a site's pages until their URLs and links fill about maxBytes, and reports whether
// that was all of them.
func (a *Archive) structure(ctx context.Context, site store.SiteInfo, maxBytes int) (s *Structure, whole bool, err error) {
	var (
		pages     []Page
		guesses   = map[string]bool{} // that failed
		redirects = map[string]string{}
		links     = urlPool{urls: map[string]string{}}
	)
	whole = true
	for page, err := range a.reader.Pages(ctx, store.Filter{Site: site.Name}) {
		if err != nil {
			return nil, false, err
		}
		if whole = links.bytes < maxBytes; !whole {
			break
		}
		url := cmp.Or(page.Target, page.URL)
		if url != page.URL {
			redirects[page.URL] = url
		}
		guesses[url] = page.Guess && !page.Read()
		links.bytes += 4*pooledBytes + len(url)
		pages = append(pages, Page{URL: url, Status: page.Status, Links: links.share(page.Links)})
	}
	pages = slices.DeleteFunc(pages, func(p Page) bool { return guesses[p.URL] && links.urls[p.URL] == "" })
	follow := func(urls []string) []string {
		for i, url := range urls {
			urls[i] = cmp.Or(redirects[url], url)
		}
		return urls
	}
	for _, page := range pages {
		follow(page.Links)
	}
	return NewStructure(pages, follow(slices.Clone(site.Entries))...), whole, nil
}

// What a urlPool reckons for a link, and for a URL besides its text.
const linkBytes, pooledBytes = 24, 80

// urlPool keeps one copy of each URL, since most of a site's links repeat on every page.
type urlPool struct {
	urls  map[string]string
	bytes int
}

func (p *urlPool) share(urls []string) []string {
	shared := make([]string, len(urls))
	for i, url := range urls {
		if _, ok := p.urls[url]; !ok {
			p.urls[url] = url
			p.bytes += pooledBytes + len(url)
		}
		shared[i] = p.urls[url]
	}
	p.bytes += linkBytes * len(urls)
	return shared
}
