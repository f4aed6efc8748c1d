package webgen

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
)

// sitemap is where a site lists its pages. The zero value is nowhere.
type sitemap struct {
	index, list string // paths; without an index, the list stands alone
	gzipped     bool
	announced   bool // in robots.txt
}

var sitemaps = []sitemap{
	{list: "/sitemap.xml"},
	{list: "/sitemap.xml", announced: true},
	{list: "/maps/all.xml.gz", gzipped: true, announced: true},
	{index: "/sitemap_index.xml", list: "/maps/pages.xml", announced: true},
	{index: "/sitemap.xml", list: "/maps/pages.xml.gz", gzipped: true, announced: true},
}

func (b *builder) addSitemap(s *site) {
	if s.target.Route == BySitemap || s.target.Route != ByParent && chance(b.r, 0.3) {
		s.sitemap = pick(b.r, sitemaps)
	}
}

func (s *site) serveRobots(w io.Writer) {
	fmt.Fprint(w, "User-agent: *\nDisallow: /admin/\n")
	if m := s.sitemap; m.announced && m.index != "" {
		fmt.Fprintln(w, "Sitemap:", s.url(m.index))
	} else if m.announced {
		fmt.Fprintln(w, "Sitemap:", s.url(m.list))
	}
}

func (s *site) serveSitemapIndex(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/xml")
	writeLocations(w, "sitemapindex", "sitemap", []string{s.url(s.sitemap.list)})
}

func (s *site) serveSitemap(w http.ResponseWriter) {
	urls := slices.Sorted(maps.Keys(s.pages))
	for i, path := range urls {
		urls[i] = s.url(path)
	}
	if !s.sitemap.gzipped {
		w.Header().Set("Content-Type", "application/xml")
		writeLocations(w, "urlset", "url", urls)
		return
	}
	w.Header().Set("Content-Type", "application/gzip")
	zipped := gzip.NewWriter(w)
	writeLocations(zipped, "urlset", "url", urls)
	_ = zipped.Close() // fails only if the client has gone
}

func writeLocations(w io.Writer, root, element string, urls []string) {
	fmt.Fprintf(w, `<?xml version="1.0" encoding="UTF-8"?><%s xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`, root)
	for _, u := range urls {
		fmt.Fprintf(w, "<%s><loc>%s</loc></%[1]s>\n", element, u)
	}
	fmt.Fprintf(w, "</%s>", root)
}
