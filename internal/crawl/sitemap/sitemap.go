// Package sitemap reads the lists of pages that sites publish for crawlers.
package sitemap

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// What lies past a limit is left unread. The first two are the protocol's.
const (
	maxURLs     = 50_000
	maxBytes    = 50 << 20 // unpacked
	maxURLBytes = 8 << 20  // of all its URLs
)

// Parse reads the sitemap that was fetched from base: an XML urlset or index, or a list with a URL
// on each line, gzipped or not. It returns the first 50,000 distinct URLs of pages and of further
// sitemaps, whatever their hosts. A sloppy or cut-short file gives the entries that it has; the
// error is for a body that is no sitemap.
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

func (l *listing) read(body []byte) error {
	s, err := newStream(body)
	if err != nil {
		return err
	}
	start := bytes.TrimSpace(s.ahead(window))
	if first, _, _ := bytes.Cut(start, []byte("\n")); bytes.Contains(first, []byte("<")) || bytes.Contains(start, []byte("loc>")) {
		return l.readXML(s)
	}
	blank := len(start) == 0
	for more := true; more; s.skip(1) {
		var line []byte
		line, more = s.cut(1, func(text []byte) int { return bytes.IndexAny(text, "\r\n") })
		if len(line) == 0 || !more && !s.whole() { // half a URL is a wrong URL
			continue
		}
		// Any text would pass for a relative URL.
		if url, err := weburl.Resolve("", string(line)); err == nil && !l.add(&l.pages, url) {
			break
		}
	}
	if len(l.pages) == 0 && !blank {
		return errors.New("neither XML nor a list of URLs")
	}
	return nil
}

// readXML goes from tag to tag without matching them, so that a fault costs one entry at most.
func (l *listing) readXML(s *stream) error {
	var list *[]string // where entries go; nil before the root element
	var prefix string  // the root's, which tells <loc> from <image:loc>
	for {
		if s.before("<"); !s.take("<") {
			break
		}
		if s.take("!--") {
			s.before("-->")
			continue
		}
		tag, _ := s.before(">")
		name := tagName(string(tag))
		switch s.take(">"); {
		case name.Local == "urlset":
			list, prefix = &l.pages, name.Space
		case name.Local == "sitemapindex":
			list, prefix = &l.sitemaps, name.Space
		case name.Local == "loc" && name.Space == prefix && list != nil:
			if ref := content(s); ref != "" && !l.add(list, ref) {
				return nil
			}
		}
	}
	if list == nil {
		return errors.New("no urlset or sitemapindex element")
	}
	return nil
}

func tagName(tag string) xml.Name {
	if end := strings.IndexAny(tag, " \t\r\n"); end >= 0 {
		tag = tag[:end]
	}
	tag = strings.ToLower(tag)
	if prefix, local, ok := strings.Cut(tag, ":"); ok && !strings.HasPrefix(tag, "/") {
		return xml.Name{Space: prefix, Local: local}
	}
	return xml.Name{Local: tag}
}

// content reads an element's text, which is empty if the file ends within it.
func content(s *stream) string {
	text, ended := s.before("<")
	value := entity.ReplaceAllStringFunc(string(bytes.TrimSpace(text)), html.UnescapeString)
	if value == "" && s.take("<![CDATA[") {
		text, ended = s.before("]]>")
		value = string(bytes.TrimSpace(text))
	}
	if !ended {
		return ""
	}
	return value
}

// entity needs its semicolon: the "&copy=1" of an unescaped query is none.
var entity = regexp.MustCompile(`&(amp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);`)

// add reports whether there is room for more.
func (l *listing) add(list *[]string, ref string) bool {
	if url, err := l.resolver.Resolve(ref); err == nil && !l.seen[url] {
		l.seen[url] = true
		*list = append(*list, url)
		l.size += len(url)
	}
	return len(l.seen) < maxURLs && l.size < maxURLBytes
}
