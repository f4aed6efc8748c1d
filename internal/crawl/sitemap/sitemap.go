// Package sitemap reads the lists of pages that sites publish for crawlers.
package sitemap

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// What lies past a limit is left unread. The first two are the protocol's.
const (
	maxURLs      = 50_000
	MaxBytes     = 50 << 20 // unpacked
	maxURLBytes  = 8 << 20  // of all its URLs
	maxEntry     = 64 << 10 // the most of a file that is in memory at a time
	maxFeedEntry = 1 << 20  // the same for a feed, whose entries may hold whole articles
)

// Parse reads the sitemap that was fetched from base: an XML urlset or index, an RSS or Atom feed,
// or a list with a URL on each line, gzipped or not.
//
// It returns the first 50,000 distinct URLs of pages and of further
// sitemaps, whatever their hosts. A damaged file gives the entries before the damage; the error is
// for a body that is no sitemap.
func Parse(base string, body []byte) (pages, sitemaps []string, err error) {
	l := listing{resolver: weburl.NewResolver(base, ""), seen: map[string]bool{}}
	if err := l.read(body); err != nil {
		return nil, nil, fmt.Errorf("sitemap %s: %w", weburl.Redact(base), err)
	}
	return l.pages, l.sitemaps, nil
}

type listing struct {
	resolver        *weburl.Resolver
	seen            map[string]bool
	pages, sitemaps []string
	size            int // of those
}

func (l *listing) read(body []byte) (err error) {
	var file io.Reader = bytes.NewReader(body)
	if http.DetectContentType(body) == "application/x-gzip" {
		if file, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	text := bufio.NewReader(io.LimitReader(file, MaxBytes))
	if start, _ := text.Peek(text.Size()); bytes.ContainsRune(start, '<') {
		return l.readXML(text)
	}
	lines := bufio.NewScanner(text)
	for lines.Scan() && lines.Err() == nil { // half a URL is a wrong URL
		// Any text would pass for a relative URL.
		if url, err := weburl.Resolve("", strings.TrimPrefix(lines.Text(), "\uFEFF")); err == nil && !l.add(&l.pages, url) {
			break
		}
	}
	if len(l.pages) == 0 && len(body) > 0 {
		return errors.New("neither XML nor a list of URLs")
	}
	return nil
}

func (l *listing) readXML(text io.Reader) error {
	window := &io.LimitedReader{R: text}
	decoder := xml.NewDecoder(window)
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	var list *[]string // where entries go; nil before the root element
	var space string   // the root's, which tells <loc> from <image:loc>
	var inFeed bool
	for {
		window.N = maxEntry
		token, err := decoder.Token()
		if err != nil {
			break
		}
		element, _ := token.(xml.StartElement)
		switch name := strings.ToLower(element.Name.Local); {
		case name == "urlset":
			list, space = &l.pages, element.Name.Space
		case name == "sitemapindex":
			list, space = &l.sitemaps, element.Name.Space
		case name == "rss", name == "rdf", name == "feed":
			list, inFeed = &l.pages, true
		case inFeed && (name == "item" || name == "entry"):
			window.N = maxFeedEntry
			if ref := feedLink(decoder, element); ref != "" && !l.add(list, ref) {
				return nil
			}
		case name == "loc" && element.Name.Space == space && list != nil:
			var ref string
			if decoder.DecodeElement(&ref, &element) == nil && strings.TrimSpace(ref) != "" && !l.add(list, ref) {
				return nil
			}
		}
	}
	if list == nil {
		return errors.New("no urlset, sitemapindex, rss or feed element")
	}
	return nil
}

// feedLink reads an RSS item or an Atom entry, and returns the link to its page, or nothing.
func feedLink(decoder *xml.Decoder, start xml.StartElement) string {
	var entry struct {
		Links []struct {
			Text string `xml:",chardata"`
			Href string `xml:"href,attr"`
			Rel  string `xml:"rel,attr"`
		} `xml:"link"`
	}
	if decoder.DecodeElement(&entry, &start) != nil {
		return ""
	}
	for _, link := range entry.Links {
		if link.Rel == "" || link.Rel == "alternate" {
			return strings.TrimSpace(cmp.Or(link.Href, link.Text))
		}
	}
	return ""
}

// add reports whether there is room for more.
func (l *listing) add(list *[]string, ref string) bool {
	if url, err := l.resolver.Resolve(ref); err == nil && !l.seen[url] {
		l.seen[url] = true
		*list = append(*list, url)
		l.size += len(url)
	}
	return len(l.seen) < maxURLs && l.size < maxURLBytes
}
