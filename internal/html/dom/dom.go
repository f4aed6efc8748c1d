// Package dom turns a page's bytes into the tree that a browser with scripts off would build.
package dom

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/hypermedia"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Document is a parsed page.
type Document struct {
	Root     *html.Node
	URL      string
	Base     string // what links resolve against: URL, or the page's <base>
	Encoding string // the WHATWG name of the page's encoding
}

// Parse decodes and parses the page at url. contentType is its header, or empty. A page that is too
// deep or too costly for the parser is simplified first; it keeps its text, links and forms.
// Every error wraps [ErrTooLarge].
func Parse(url, contentType string, body []byte) (*Document, error) {
	return ParseFor(nil, url, contentType, body)
}

// ParseFor is [Parse] for a reader that needs only some of the tree. With nil needs, it is all there.
func ParseFor(needs *Needs, url, contentType string, body []byte) (*Document, error) {
	text, encoding := Decode(body, contentType)
	if tooManyParts(text) {
		return nil, errTooManyParts
	}
	text = hypermedia.Plain(text)
	root, err := build(text, needs)
	if err != nil {
		if root, err = build(repair(text), needs); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrTooLarge, err)
		}
	}
	return &Document{Root: root, URL: url, Base: Base(url, root), Encoding: encoding}, nil
}

var errTooCostly = errors.New("even simplified, it would cost the parser too much")

func build(text []byte, needs *Needs) (*html.Node, error) {
	page := &editor{text: text}
	cost, forms, trim := screen{nesting: nesting{text: text}}, formMarker{page: page}, trimmer{Needs: needs, page: page}
	for e, held := range tags(text) {
		if !cost.admit(e) {
			return nil, errTooCostly
		}
		forms.see(e)
		if needs != nil {
			trim.see(e, held)
		}
	}
	return html.ParseWithOptions(bytes.NewReader(page.result()), html.ParseOptionEnableScripting(false))
}

// Base is what the links of the page at url resolve against.
func Base(url string, root *html.Node) string {
	if n := firstBase(root); n != nil {
		if base, err := weburl.Resolve(url, Attr(n, "href")); err == nil {
			return base
		}
	}
	return url
}

func firstBase(n *html.Node) *html.Node {
	if n.DataAtom == atom.Base && n.Namespace == "" && HasAttr(n, "href") {
		return n
	}
	for child := n.FirstChild; child != nil && n.DataAtom != atom.Template; child = child.NextSibling {
		if base := firstBase(child); base != nil {
			return base
		}
	}
	return nil
}

// HasAttr reports whether an element has an attribute, even an empty one.
func HasAttr(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// Span is a cell's colspan or rowspan. As in a browser, what is no positive number counts as 1.
func Span(cell *html.Node, attribute string) int {
	if text := Attr(cell, attribute); text != "" {
		if n, err := strconv.Atoi(text); err == nil {
			return max(n, 1)
		}
	}
	return 1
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

// Visibility is what an element's own markup says of its being seen.
type Visibility uint8

// The kinds of visibility.
const (
	Shown   Visibility = iota
	Blank              // it takes up room, but shows nothing
	Removed            // it is no part of the layout
)

// VisibilityBy reads one of an element's attributes.
func VisibilityBy(a html.Attribute) Visibility {
	switch a.Key {
	case "hidden":
		return Removed
	case "style":
		style := strings.ReplaceAll(strings.ToLower(a.Val), " ", "")
		if strings.Contains(style, "display:none") {
			return Removed
		}
		if strings.Contains(style, "visibility:hidden") {
			return Blank
		}
	}
	return Shown
}
