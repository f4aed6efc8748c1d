package outline

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Lenient outlines the page again, with less trust in its markup: a hidden table is shown, as a script
// may show it, and a large box of text is content, though its class says "nav". It returns nil if
// there is neither. It is for a page on which nothing was found, since it lets in more that is not wanted.
func (p *Page) Lenient() *Page {
	tables, misnamed := 0, false
	prose := len(p.Text) - p.Nodes[0].LinkText
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Tag == atom.Table {
			tables++
		}
		misnamed = misnamed || n.Hints&(Menu|Aside)&^tagHints(n.Tag) != 0 && n.wrapsContent(prose)
	}
	for h := range p.Root.Descendants() {
		if h.DataAtom == atom.Table {
			tables--
		}
	}
	if tables == 0 && !misnamed {
		return nil
	}
	return build(p.Document, true)
}

// wrapsContent reports whether an element has a good share of the page's text outside links, as no menu has.
func (n *Node) wrapsContent(prose int) bool {
	own := n.Len() - n.LinkText
	return own*5 > prose && own*4 > n.Len()
}

// holdsTable reports whether an element is a table or a near wrapper of one.
func holdsTable(h *html.Node) bool {
	const nearby = 40 // nodes
	seen := 0
	for n := range h.Descendants() {
		seen++
		if h.DataAtom == atom.Table || n.DataAtom == atom.Table || seen > nearby {
			return seen <= nearby
		}
	}
	return false
}
