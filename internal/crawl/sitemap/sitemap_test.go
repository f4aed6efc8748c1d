package sitemap

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
)

const site = "http://example.com"

func zip(text string) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	fmt.Fprint(w, text)
	_ = w.Close()
	return packed.String()
}

var files = []struct{ name, body, pages, sitemaps string }{
	{"urlset", `<?xml version="1.0"?><urlset xmlns="x"><url><loc> /a </loc></url><url><loc>/b</loc></url></urlset>`, "/a /b", ""},
	{"index", `<sitemapindex><sitemap><loc>/s.xml.gz</loc></sitemap></sitemapindex>`, "", "/s.xml.gz"},
	{"prefixes", `<s:urlset><s:loc>/a</s:loc><image:loc>/a.png</image:loc></s:urlset>`, "/a", ""},
	{"entities", `<urlset><loc>/?a&amp;b&#38;c&copy=1</loc>`, "/?a&b&c&copy=1", ""},
	{"CDATA", `<urlset><loc> <![CDATA[/?a&amp;b]]> </loc>`, "/?a&amp;b", ""},
	{"sloppy", "Warning\n<URLSET><!-- > <loc>/x</loc> --><loc/><url><loc>/a</url><LOC>/b</LOC><loc>/a</loc><loc>mailto:x</loc>", "/a /b", ""},
	{"cut short", `<urlset><loc>/a</loc><loc>/ha`, "/a", ""},
	{"text", "\ufeff" + site + "/a\r\n\r\n# note\r\n" + site + "/b", "/a /b", ""},
	{"gzip", zip("\ufeff<urlset><loc>/a</loc></urlset>"), "/a", ""},
	{"gzip cut short", strings.TrimSuffix(zip(site+"/a\n"+site+"/ha"), "\x00"), "/a", ""},
	{"RSS", `<rss><channel><link>/</link><item><title>A</title><link> /a </link></item><item/><item><link>/b</link></item>`, "/a /b", ""},
	{"RSS 1.0", `<rdf:RDF xmlns="x"><item><link>/a</link></item></rdf:RDF>`, "/a", ""},
	{"Atom", `<feed xmlns="x"><link href="/"/><entry><link rel="edit" href="/e"/><link href="/a"/></entry></feed>`, "/a", ""},
	{"empty", "", "", ""},
}

func TestParse(t *testing.T) {
	paths := func(urls []string) string { return strings.ReplaceAll(strings.Join(urls, " "), site, "") }
	for _, tt := range files {
		pages, sitemaps, err := Parse(site+"/sitemap.xml", []byte(tt.body))
		if err != nil || paths(pages) != tt.pages || paths(sitemaps) != tt.sitemaps {
			t.Errorf("%s: got %q, %q, %v", tt.name, pages, sitemaps, err)
		}
	}
}

func TestOtherFilesAreErrors(t *testing.T) {
	for _, body := range []string{"<html><p>Not found", "Not found", "\x1f\x8bjunk"} {
		if _, _, err := Parse(site, []byte(body)); err == nil || !strings.Contains(err.Error(), site) {
			t.Errorf("%q: error %v", body, err)
		}
	}
}

func TestLimits(t *testing.T) {
	var long strings.Builder
	for i := range maxURLs + 1 {
		fmt.Fprintf(&long, "%s/%d\n", site, i)
	}
	var wide strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&wide, "%s/%0*d\n", site, 1023-len(site), i)
	}
	for body, want := range map[string]int{
		long.String(): maxURLs,
		wide.String(): maxURLBytes / 1024,
		"<urlset><loc>/a</loc><loc>/" + strings.Repeat("a", 2*maxEntry) + "</loc>":                                                         1,
		zip(site+"/a\n") + strings.Repeat(zip(strings.Repeat(strings.Repeat(" ", 1023)+"\n", 1024)), MaxBytes>>20) + zip("\n"+site+"/b\n"): 1,
	} {
		if pages, _, err := Parse(site, []byte(body)); len(pages) != want {
			t.Errorf("%d pages, want %d; error %v", len(pages), want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, tt := range files {
		f.Add([]byte(tt.body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		pages, sitemaps, _ := Parse(site, body)
		for _, url := range append(pages, sitemaps...) {
			if !strings.HasPrefix(url, "http") {
				t.Errorf("%q is not absolute", url)
			}
		}
	})
}
