// Package outline flattens a page into its visible elements and text in one pass, so that the
// text, links and shape of any subtree can be had without walking it again.
package outline

import (
	"strings"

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
	const maxIconNodes = 8
	for i := n.Index; i < min(n.End, n.Index+maxIconNodes); i++ {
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
