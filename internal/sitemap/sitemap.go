// Package sitemap reads the lists of pages that sites publish for crawlers.
package sitemap

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The protocol's limits. What lies past them is left unread.
const (
	maxURLs  = 50_000
	maxBytes = 50 << 20 // unpacked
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
}

func (l *listing) read(body []byte) error {
	text, err := decode(body)
	if err != nil {
		return err
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.Contains(first, "<") || strings.Contains(text, "loc>") {
		return l.readXML(text)
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// Any text would pass for a relative URL.
		if url, err := weburl.Resolve("", line); err == nil && !l.add(&l.pages, url) {
			break
		}
	}
	if len(l.pages) == 0 && text != "" {
		return errors.New("neither XML nor a list of URLs")
	}
	return nil
}

// decode unpacks a body and brings it to UTF-8.
func decode(body []byte) (string, error) {
	var r io.Reader = bytes.NewReader(body)
	if bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return "", err
		}
		r = unpacked
	}
	var all strings.Builder
	n, err := io.Copy(&all, io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes))
	if err != nil && n == 0 {
		return "", err
	}
	text := all.String()
	if err != nil || n == maxBytes {
		text = text[:strings.LastIndexAny(text, "\n>")+1] // half a URL is a wrong URL
	}
	return strings.TrimSpace(text), nil
}

// readXML goes from tag to tag without matching them, so that a fault costs one entry at most.
func (l *listing) readXML(text string) error {
	var list *[]string // where entries go; nil before the root element
	var prefix string  // the root's, which tells <loc> from <image:loc>
	for {
		var ok bool
		if _, text, ok = strings.Cut(text, "<"); !ok {
			break
		}
		if strings.HasPrefix(text, "!--") {
			_, text, _ = strings.Cut(text, "-->")
			continue
		}
		var tag string
		tag, text, _ = strings.Cut(text, ">")
		switch name := tagName(tag); {
		case name.Local == "urlset":
			list, prefix = &l.pages, name.Space
		case name.Local == "sitemapindex":
			list, prefix = &l.sitemaps, name.Space
		case name.Local == "loc" && name.Space == prefix && list != nil:
			var ref string
			if ref, text = content(text); ref != "" && !l.add(list, ref) {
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

// content splits off an element's text, which is empty if the file ends within it.
func content(text string) (value, rest string) {
	if data, ok := strings.CutPrefix(strings.TrimSpace(text), "<![CDATA["); ok {
		if value, rest, ok = strings.Cut(data, "]]>"); !ok {
			return "", ""
		}
		return strings.TrimSpace(value), rest
	}
	end := strings.IndexByte(text, '<')
	if end < 0 {
		return "", ""
	}
	return entity.ReplaceAllStringFunc(strings.TrimSpace(text[:end]), html.UnescapeString), text[end:]
}

// entity needs its semicolon: the "&copy=1" of an unescaped query is none.
var entity = regexp.MustCompile(`&(amp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);`)

// add reports whether there is room for more.
func (l *listing) add(list *[]string, ref string) bool {
	if url, err := l.resolver.Resolve(ref); err == nil && !l.seen[url] {
		l.seen[url] = true
		*list = append(*list, strings.Clone(url)) // a URL must not keep the whole file alive
	}
	return len(l.seen) < maxURLs
}
