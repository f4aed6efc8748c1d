package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file builds an outline. One walk over the document gives the nodes and the text, and one pass over
// the nodes then gives each its zone.

func build(doc *dom.Document, lenient bool) *Page {
	elements, size := measure(doc.Root)
	b := builder{page: &Page{Document: doc, lenient: lenient, Nodes: make([]Node, 0, elements+1)}, names: map[string]naming{}, last: '\n'}
	b.page.resolver = weburl.NewResolver(doc.Base, doc.Encoding)
	b.text.Grow(size)
	b.element(doc.Root, nil)
	b.page.Text = b.text.String()
	b.page.spreadZones()
	return b.page
}

// measure bounds the outline's size. Nodes point at each other, so their slice must never move.
func measure(n *html.Node) (elements, text int) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		switch {
		case c.Type == html.TextNode:
			text += len(c.Data)
		case c.Type == html.ElementNode && !unseen(c.DataAtom):
			e, t := measure(c)
			elements, text = elements+e+1, text+t+1
		}
	}
	return elements, text
}

// builder fills a Page in one walk over its document.
type builder struct {
	page  *Page
	text  strings.Builder
	last  byte              // the last byte of text
	names map[string]naming // what each class attribute says, since a page repeats the same few
}

// element adds an element and its subtree, if it is visible.
func (b *builder) element(h *html.Node, parent *Node) {
	if h.DataAtom == atom.Title {
		if b.page.Title == "" && h.FirstChild != nil {
			b.page.Title = dom.Collapse(h.FirstChild.Data)
		}
		return
	}
	if h.DataAtom == atom.Script && h.FirstChild != nil && strings.EqualFold(dom.Attr(h, "type"), "application/ld+json") {
		b.page.LinkedData = append(b.page.LinkedData, h.FirstChild.Data)
	}
	n := Node{HTML: h, Parent: parent, Tag: h.DataAtom, Index: len(b.page.Nodes)}
	if unseen(h.DataAtom) || !b.describe(&n) {
		return
	}
	b.page.Nodes = append(b.page.Nodes, n)
	self := &b.page.Nodes[n.Index]
	b.separate(self)
	self.From = b.text.Len()
	for c := h.FirstChild; c != nil && n.Fields == 0; c = c.NextSibling { // A field's options are not text.
		switch c.Type {
		case html.TextNode:
			b.write(c.Data)
		case html.ElementNode:
			b.element(c, self)
		}
	}
	self.To, self.End = b.text.Len(), len(b.page.Nodes)
	b.separate(self)
	if self.Href != "" {
		self.LinkText = self.Len()
	}
	if parent != nil {
		parent.LinkText += self.LinkText
		parent.Images += self.Images
		parent.Fields += self.Fields
		parent.Shape = parent.Shape.With(self)
	}
}

// separate keeps words apart at the start and the end of an element. A block has lines of its own. Links, and
// spans with classes, are set apart by their styles even where they touch, but highlighting must not split a word.
func (b *builder) separate(n *Node) {
	switch {
	case b.last == '\n':
	case Block(n.Tag):
		b.last = '\n'
		b.text.WriteByte('\n')
	case b.last != ' ' && n.End == 0 && touches(n): // End is 0 at the element's start.
		b.last = ' '
		b.text.WriteByte(' ')
	}
}

// touches reports whether an inline element comes straight after another, and is apart from it on the screen.
func touches(n *Node) bool {
	prev := n.HTML.PrevSibling
	if prev == nil || prev.Type != html.ElementNode || n.Hints&Highlight != 0 {
		return false
	}
	if n.HTML.FirstChild == nil && n.Tag == prev.DataAtom && n.Attr("class") == dom.Attr(prev, "class") {
		return false // A wildcard matches the nothing between two letters, and some sites highlight even that.
	}
	if n.Tag == atom.A || prev.DataAtom == atom.A {
		return true
	}
	return n.Class != 0 && dom.Attr(prev, "class") != ""
}

// write adds text, with each run of white space as one space, and none at the start of a line.
func (b *builder) write(s string) {
	start := 0
	for i := 0; i < len(s); {
		r, size := rune(s[i]), 1
		if r > ' ' && r < utf8.RuneSelf {
			i++
			continue
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[i:])
		}
		if r <= ' ' || unicode.IsSpace(r) {
			if start < i || b.last != ' ' && b.last != '\n' {
				b.text.WriteString(s[start:i])
				b.text.WriteByte(' ')
				b.last = ' '
			}
			start = i + size
		}
		i += size
	}
	if start < len(s) {
		b.text.WriteString(s[start:])
		b.last = s[len(s)-1]
	}
}

// spreadZones gives each element the hints of its ancestors, once those that would mislead have been dropped.
func (p *Page) spreadZones() {
	prose := len(p.Text) - p.Nodes[0].LinkText // the text outside links
	for i := 1; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		if p.isWrapper(n, prose) {
			n.Hints &= Main | Result
		}
		if p.lenient && n.wrapsContent(prose) {
			n.Hints &^= (Menu | Aside) &^ tagHints(n.Tag)
		}
		if n.Parent.Zone&(Item|Result) != 0 {
			n.Hints &^= Banner // It is a record's own header or footer, not the page's.
		}
		n.Hints |= n.captioned
		n.Zone = n.Hints | n.Parent.Zone
		p.readCaption(n)
	}
}

// isWrapper reports whether an element holds most of the page, so that its names say nothing of its content:
// the class "has-sidebar" does not make it a sidebar. A tag such as <nav> is still believed.
func (p *Page) isWrapper(n *Node, prose int) bool {
	if n.Tag == atom.Body || n.Tag == atom.Html {
		return true
	}
	holdsMost := n.Len()*10 > len(p.Text)*6 && n.UnlinkedLen()*10 > prose*6
	return holdsMost && tagHints(n.Tag)&Chrome == 0
}

// unseen reports whether an element's content is never shown as a page's text.
func unseen(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Svg, atom.Noframes, atom.Noembed, atom.Datalist, atom.Iframe:
		return true
	}
	return false
}
