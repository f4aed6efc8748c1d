// Package outline flattens a page into its visible elements and text in one pass, so that the
// text, links and shape of any subtree can be had without walking it again.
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

// Page is what a person sees of a document.
type Page struct {
	*dom.Document
	Nodes []Node // the root, then the visible elements in document order
	Text  string // white space collapsed, with a newline between blocks
	Title string
	// LinkedData are the texts of its JSON-LD scripts.
	LinkedData []string

	resolver *weburl.Resolver
	lenient  bool
}

// Node is a visible element. Its subtree is Nodes[Index:End] and its text is Text[From:To].
type Node struct {
	HTML       *html.Node
	Parent     *Node
	Href       string // of a link, as written
	Shape      Shape  // the kinds of element below it
	Index, End int
	From, To   int
	LinkText   int // bytes of its text that are inside links
	Images     int
	Fields     int // text boxes, selects and text areas
	Tag        atom.Atom
	Class      uint32 // a hash of its leading class name, or 0
	Hints      Hint   // what its own tag and names suggest
	Zone       Hint   // the hints of it and its ancestors
	Scripted   bool   // it has an onclick
	Badged     bool   // it holds a mark such as "Sponsored"

	captioned Hint // what the heading before it says
}

// New outlines a document. It may add cells to the document's tables: see rowspans.go.
func New(doc *dom.Document) *Page {
	repeatSharedCells(doc.Root)
	return build(doc, false)
}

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

type builder struct {
	page  *Page
	text  strings.Builder
	last  byte // the last byte of text
	names map[string]naming
}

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
	for c := h.FirstChild; c != nil && n.Fields == 0; c = c.NextSibling { // a field's options are not text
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

// separate keeps words apart at the edge of a block. Links and labelled spans that touch are
// apart on screen too, but highlighting must not split a word.
func (b *builder) separate(n *Node) {
	switch {
	case b.last == '\n':
	case Block(n.Tag):
		b.last = '\n'
		b.text.WriteByte('\n')
	case b.last != ' ' && n.End == 0 && touches(n):
		b.last = ' '
		b.text.WriteByte(' ')
	}
}

func touches(n *Node) bool {
	prev := n.HTML.PrevSibling
	if prev == nil || prev.Type != html.ElementNode || n.Hints&Highlight != 0 {
		return false
	}
	if n.HTML.FirstChild == nil && n.Tag == prev.DataAtom && n.Attr("class") == dom.Attr(prev, "class") {
		return false // a wildcard matches the nothing between two letters, and some sites mark even that
	}
	return n.Tag == atom.A || prev.DataAtom == atom.A || n.Class != 0 && dom.Attr(prev, "class") != ""
}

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

// spreadZones hands hints down. An element that holds most of the page is a wrapper whatever it is
// called: "has-sidebar" does not make the content a sidebar.
func (p *Page) spreadZones() {
	prose := len(p.Text) - p.Nodes[0].LinkText
	for i := 1; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		wraps := n.Len()*10 > len(p.Text)*6 && (n.Len()-n.LinkText)*10 > prose*6
		if n.Tag == atom.Body || n.Tag == atom.Html || wraps && tagHints(n.Tag)&Chrome == 0 {
			n.Hints &= Main | Result
		}
		if p.lenient && n.wrapsContent(prose) {
			n.Hints &^= (Menu | Aside) &^ tagHints(n.Tag)
		}
		if n.Parent.Zone&(Item|Result) != 0 {
			n.Hints &^= Banner // a record's own header or footer
		}
		n.Hints |= n.captioned
		n.Zone = n.Hints | n.Parent.Zone
		p.readCaption(n)
	}
}

// Len is the length of the node's text in bytes.
func (n *Node) Len() int { return n.To - n.From }

// UnlinkedLen is the length of the node's text outside links, in bytes.
func (n *Node) UnlinkedLen() int { return n.Len() - n.LinkText }

// HasChildren reports whether there are visible elements below the node.
func (n *Node) HasChildren() bool { return n.End > n.Index+1 }

// IsFirstChild reports whether the node is the first visible element in its parent. It must have a parent.
func (n *Node) IsFirstChild() bool { return n.Index == n.Parent.Index+1 }

// Attr is the value of an attribute, or empty.
func (n *Node) Attr(name string) string { return dom.Attr(n.HTML, name) }

// Contains reports whether m is n or is below it.
func (n *Node) Contains(m *Node) bool { return n.Index <= m.Index && m.Index < n.End }

// Raw is the node's text, sharing the page's memory.
func (p *Page) Raw(n *Node) string { return strings.TrimSpace(p.Text[n.From:n.To]) }

// Below lists the node's descendants.
func (p *Page) Below(n *Node) []Node { return p.Nodes[n.Index+1 : n.End] }

// FirstChild is the node's first child, or nil.
func (p *Page) FirstChild(n *Node) *Node {
	if !n.HasChildren() {
		return nil
	}
	return &p.Nodes[n.Index+1]
}

// After is the node's next sibling, or nil.
func (p *Page) After(n *Node) *Node {
	if n.Parent == nil || n.End == n.Parent.End {
		return nil
	}
	return &p.Nodes[n.End]
}

// Label is a link's or button's text, or else what stands in for it.
func (p *Page) Label(n *Node) string {
	if text := p.Raw(n); text != "" {
		return text
	}
	if n.Tag == atom.Input && n.Attr("value") != "" {
		return strings.TrimSpace(n.Attr("value"))
	}
	for i := n.Index; i < min(n.End, n.Index+8); i++ {
		for _, name := range [...]string{"aria-label", "alt", "title"} {
			if text := strings.TrimSpace(p.Nodes[i].Attr(name)); text != "" {
				return text
			}
		}
	}
	return ""
}

// Resolve makes a reference absolute. It returns empty for what is not a web address.
func (p *Page) Resolve(ref string) string {
	url, err := p.resolver.Resolve(ref)
	if err != nil {
		return ""
	}
	return url
}

// Line makes one line of text, in memory of its own.
func Line(text string) string {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "\n") {
		return strings.Clone(text)
	}
	var b strings.Builder
	b.Grow(len(text))
	for part := range strings.SplitSeq(text, "\n") {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(strings.TrimSpace(part))
	}
	return b.String()
}

func unseen(tag atom.Atom) bool {
	return tag == atom.Script || tag == atom.Style || tag == atom.Template || tag == atom.Svg ||
		tag == atom.Noframes || tag == atom.Noembed || tag == atom.Datalist || tag == atom.Iframe
}

// Block reports whether an element starts a new line or cell.
func Block(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.Span, atom.B, atom.I, atom.Em, atom.Strong, atom.Mark, atom.Font, atom.U, atom.S,
		atom.Small, atom.Big, atom.Sub, atom.Sup, atom.Abbr, atom.Acronym, atom.Code, atom.Tt, atom.Cite,
		atom.Q, atom.Time, atom.Wbr, atom.Nobr, atom.Ins, atom.Del, atom.Bdi, atom.Bdo, atom.Var, atom.Kbd,
		atom.Samp, atom.Dfn, atom.Data, atom.Label, atom.Strike:
		return false
	}
	return true
}
