package archive

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// This file builds a site's link graph from the pages that a store has of it, which several jobs may have read.

// readStructure builds the whole link graph of the site with a name.
func readStructure(ctx context.Context, reader store.Reader, site string) (*Structure, error) {
	jobs, err := readJobs(ctx, reader)
	if err != nil {
		return nil, err
	}
	sites, err := readSites(ctx, reader, jobs)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(sites, func(s storedSite) bool { return s.Name == site })
	if at < 0 {
		return nil, fmt.Errorf("archive: the store has no site %q", site)
	}
	graph, err := readGraph(ctx, reader, sites[at], math.MaxInt)
	return graph.Structure, err
}

// siteGraph is a site's structure, and where it came from.
type siteGraph struct {
	*Structure
	whole  bool             // no page was left out for its size
	readBy map[string]int64 // the job whose reading counts, by the page's URL
}

// readGraph reads a site's pages until their URLs and links fill about maxBytes.
func readGraph(ctx context.Context, reader store.Reader, site storedSite, maxBytes int) (siteGraph, error) {
	var (
		graph     = siteGraph{whole: true, readBy: map[string]int64{}}
		pages     []Page
		guesses   = map[string]bool{} // that failed
		redirects = map[string]string{}
		links     = urlPool{urls: map[string]string{}}
	)
	for _, job := range site.jobs {
		readLater := func(url string) bool { return cmp.Or(graph.readBy[url], job) != job }
		for page, err := range reader.Pages(ctx, store.Filter{Job: job, Site: site.Name}) {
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
