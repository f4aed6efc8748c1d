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
// Of several jobs' readings of a page, that of the job which ran last counts.
func (a *Archive) Structure(ctx context.Context, site string) (*Structure, error) {
	jobs, err := a.jobs(ctx)
	if err != nil {
		return nil, err
	}
	sites, err := a.sites(ctx, jobs)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(sites, func(s storedSite) bool { return s.Name == site })
	if at < 0 {
		return nil, fmt.Errorf("archive: the store has no site %q", site)
	}
	graph, err := a.structure(ctx, sites[at], math.MaxInt)
	return graph.Structure, err
}

func (a *Archive) jobs(ctx context.Context) ([]store.JobInfo, error) {
	if a.reader == nil {
		return nil, errNoStore
	}
	return a.reader.Jobs(ctx)
}

// storedSite is a site as the job that explored most of it left it, so that a later small job hides nothing.
type storedSite struct {
	store.SiteInfo
	jobs []int64 // all that began it, the one that ran last first
}

// sites lists each site that was begun once.
func (a *Archive) sites(ctx context.Context, jobs []store.JobInfo) ([]storedSite, error) {
	var all []storedSite
	places := map[string]int{}
	byLastRun := slices.SortedStableFunc(slices.Values(jobs), func(a, b store.JobInfo) int { return a.Updated.Compare(b.Updated) })
	for _, job := range slices.Backward(byLastRun) {
		sites, err := a.reader.Sites(ctx, job.ID)
		if err != nil {
			return nil, err
		}
		for _, site := range sites {
			at, seen := places[site.Name]
			if !seen {
				at, places[site.Name] = len(all), len(all)
				all = append(all, storedSite{SiteInfo: site})
			}
			records := max(all[at].Records, site.Records)
			if site.Pages > all[at].Pages {
				all[at].SiteInfo = site
			}
			all[at].Records, all[at].jobs = records, append(all[at].jobs, job.ID)
		}
	}
	return all, nil
}

// siteGraph is a site's structure, and where it came from.
type siteGraph struct {
	*Structure
	whole  bool             // no page was left out for its size
	readBy map[string]int64 // the job whose reading counts, by the page's URL
}

// structure reads a site's pages until their URLs and links fill about maxBytes.
func (a *Archive) structure(ctx context.Context, site storedSite, maxBytes int) (siteGraph, error) {
	var (
		graph     = siteGraph{whole: true, readBy: map[string]int64{}}
		pages     []Page
		guesses   = map[string]bool{} // that failed
		redirects = map[string]string{}
		links     = urlPool{urls: map[string]string{}}
	)
	for _, job := range site.jobs {
		readLater := func(url string) bool { return cmp.Or(graph.readBy[url], job) != job }
		for page, err := range a.reader.Pages(ctx, store.Filter{Job: job, Site: site.Name}) {
			if err != nil {
				return siteGraph{}, err
			}
			if graph.whole = links.bytes < maxBytes; !graph.whole {
				break
			}
			if readLater(page.URL) {
				continue
			}
			graph.readBy[page.URL] = job
			url := cmp.Or(page.Target, page.URL)
			if url != page.URL {
				redirects[page.URL] = url
			}
			if readLater(url) {
				continue
			}
			graph.readBy[url], guesses[url] = job, page.Guess && !page.Read()
			links.bytes += 4*pooledBytes + len(url)
			pages = append(pages, Page{URL: url, Status: page.Status, Links: links.share(page.Links)})
		}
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
	graph.Structure = NewStructure(pages, follow(slices.Clone(site.Entries))...)
	return graph, nil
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
