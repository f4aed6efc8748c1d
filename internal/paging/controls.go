package paging

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file says what counts as a control, and collects those of a page. Anything that can be clicked
// and has a short label is one: which of them turns the page is decided later.

// maxLabel is the longest label of a paging control, in bytes.
const maxLabel = 64

// A control is a link or a button that may turn the page.
type control struct {
	node        *outline.Node
	label       string
	number      int  // its label as a number, or 0
	isFollowing bool // it stands for the page after the current one, in a row of page numbers
	byNumbers   bool // it stands in or next to a row of page numbers
	inRecord    bool
}

// controlAt is the control for an element, before anything is known of its neighbours.
func controlAt(p *outline.Page, n *outline.Node) control { return control{node: n, label: p.Label(n)} }

// withPageNumbers reports whether a control belongs to a row of page numbers, which polls and baskets do not have.
func (c control) withPageNumbers() bool { return c.isFollowing || c.byNumbers }

// inPager reports whether a control's neighbours or its markup place it in a pager.
func (c control) inPager() bool {
	return c.byNumbers || inPagerZone(c.node) || hasRelNext(c.node)
}

// controlList is a page's controls, in document order.
type controlList struct {
	page  *outline.Page
	all   []control
	atEnd bool // a row of page numbers ends with the current page, so this is the last
}

func readControls(g *gate) controlList {
	list := controlList{page: g.page}
	for i := range g.page.Nodes {
		n := &g.page.Nodes[i]
		if n.Len() > maxLabel || !isControl(n) {
			continue
		}
		c := controlAt(g.page, n)
		c.number, c.inRecord = pageNumber(c.label), g.records.contain(n)
		// A record's own number, such as a case's, would be taken for that of a page.
		if c.number != 0 && (c.inRecord || g.numbersRecord(c)) {
			continue
		}
		list.all = append(list.all, c)
	}
	list.readNumbers(g.search.page, g.records.last)
	list.readEllipses(g.search.page)
	return list
}

// isControl reports whether clicking an element does something.
func isControl(n *outline.Node) bool {
	switch n.Tag {
	case atom.A:
		return n.Href != "" || n.Scripted || statesRequest(n)
	case atom.Button:
		return true
	case atom.Input:
		return isSubmit(n) || strings.EqualFold(n.Attr("type"), "button")
	case atom.Link:
		return n.Hints&outline.Next != 0
	}
	// Where an element with an onclick holds a link, or is held by one, the link is the control.
	return n.Scripted && n.LinkText == 0 && n.Parent.Href == ""
}

func isSubmit(n *outline.Node) bool {
	if n.Tag != atom.Input && n.Tag != atom.Button {
		return false
	}
	switch strings.ToLower(n.Attr("type")) {
	case "submit", "image":
		return true
	case "":
		return n.Tag == atom.Button // An input with no type is a text box.
	}
	return false
}

// isPlainLink reports whether an element has an address that is neither a place on its page nor a script.
func isPlainLink(n *outline.Node) bool {
	href := strings.TrimSpace(n.Attr("href"))
	return href != "" && href[0] != '#' && !weburl.IsScript(href)
}

func isDisabled(n *outline.Node) bool {
	for _, a := range n.HTML.Attr {
		if a.Key == "disabled" || a.Key == "aria-disabled" && a.Val == "true" {
			return true
		}
	}
	return strings.Contains(strings.ToLower(n.Attr("class")+n.Parent.Attr("class")), "disabled")
}

// isOpen reports whether an element is marked as the tab or page that is shown now.
func isOpen(n *outline.Node) bool {
	return n.Hints&outline.Current != 0 && !isDisabled(n) || n.Attr("aria-selected") == "true"
}

func inPagerZone(n *outline.Node) bool { return n.Zone&outline.Pager != 0 }

func hasRelNext(n *outline.Node) bool { return strings.EqualFold(n.Attr("rel"), "next") }

// isArrow reports whether a label is just one of these characters, with or without brackets or a shaft.
func isArrow(label, arrows string) bool {
	chars := []rune(strings.Trim(label, " []()-"))
	return len(chars) == 1 && strings.ContainsRune(arrows, chars[0])
}

// firstIn returns the first element at or below n that passes a test, or nil.
func firstIn(p *outline.Page, n *outline.Node, test func(*outline.Node) bool) *outline.Node {
	for i := n.Index; i < n.End; i++ {
		if test(&p.Nodes[i]) {
			return &p.Nodes[i]
		}
	}
	return nil
}
