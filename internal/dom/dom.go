// Package dom turns a page's bytes into the tree that a browser with scripts off would build.
package dom

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Document is a parsed page.
type Document struct {
	Root     *html.Node
	URL      string
	Base     string // what links resolve against: URL, or the page's <base>
	Encoding string // the WHATWG name of the page's encoding
}

// Parse decodes and parses the page at url. contentType is its header, or empty.
func Parse(url, contentType string, body []byte) (*Document, error) {
	text, encoding := Decode(body, contentType)
	root, err := html.ParseWithOptions(bytes.NewReader(text), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, fmt.Errorf("parse %s: %w", url, err)
	}
	doc := &Document{Root: root, URL: url, Base: url, Encoding: encoding}
	for n := range root.Descendants() {
		if n.DataAtom == atom.Base && Attr(n, "href") != "" {
			if base, err := weburl.Resolve(url, Attr(n, "href")); err == nil {
				doc.Base = base
			}
			break
		}
	}
	return doc, nil
}

// Attr is the value of an element's attribute, or empty.
func Attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// Collapse trims text and makes each run of white space one space.
func Collapse(text string) string {
	return strings.Join(strings.Fields(text), " ")
}
