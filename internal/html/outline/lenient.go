package outline

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file has the second reading of a page, for sites whose markup hides or misnames their records.

// Lenient outlines the page again, with less trust in its markup: a hidden table is shown, as a script
// may show it, and a large box of text is content, though its class says "nav". It returns nil if
// there is neither. It is for a page on which nothing was found, since it lets in more that is not wanted.
func (p *Page) Lenient() *Page {
	hiddenTables, misnamed := 0, false
	prose := len(p.Text) - p.Nodes[0].LinkText
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Tag == atom.Table {
			hiddenTables--
		}
		misnamed = misnamed || n.Hints&(Menu|Aside)&^tagHints(n.Tag) != 0 && n.wrapsContent(prose)
	}
	for h := range p.Root.Descendants() {
		if h.DataAtom == atom.Table {
			hiddenTables++
		}
	}
	if hiddenTables == 0 && !misnamed {
		return nil
	}
	return build(p.Document, true)
}

// wrapsContent reports whether an element has over a fifth of the page's text outside links, and over a
// quarter of its own text is such. No menu is like that.
func (n *Node) wrapsContent(prose int) bool {
	own := n.UnlinkedLen()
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
