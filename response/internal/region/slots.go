package region

import (
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// A slot is a place in the page's template: the elements that one line of it has produced. The
// children of a slot's elements share a slot if they have the same class or look alike, so the
// title links of a list fall together even across the rows of a grid or two lists.
type slot struct {
	nodes    []*outline.Node
	children []*slot
	column   int    // of a table cell
	path     uint64 // the same on every page made from the template
}

// maxRivals bounds the slots that an element is compared with, which keeps the work linear.
const maxRivals = 32

// isStripe holds for a sibling of model that differs only in its class, as every other row may, or the
// rows of closed cases. It has the same elements up to its first link, which is to the same kind of address.
func (f *finder) isStripe(n, model *outline.Node) bool {
	if n.Class == model.Class || n.Parent != model.Parent || (n.Hints^model.Hints)&(outline.Item|outline.Title|outline.Byline) != 0 {
		return false
	}
	if n.Len()-n.LinkText < adjacent || n.Shape.Likeness(model.Shape) < related && n.End-n.Index != model.End-model.Index {
		return false
	}
	for i := range min(n.End-n.Index, model.End-model.Index, cardNodes) {
		a, b := &f.Nodes[n.Index+i], &f.Nodes[model.Index+i]
		if a.Tag != b.Tag {
			return false
		}
		if leadsAway(a) {
			return a.Href != b.Href && Stem(a.Href) == Stem(b.Href)
		}
	}
	return false
}

const fnvPrime = 1099511628211 // mixes a path's steps

// assignSlots returns the slots in document order, and each node's slot.
func (f *finder) assignSlots() (all, of []*slot) {
	p := f.Page
	of = make([]*slot, len(p.Nodes))
	of[0] = &slot{}
	cells := make([]int32, len(p.Nodes))
	for i := 1; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		parent, column := of[n.Parent.Index], 0
		if n.Tag == atom.Td || n.Tag == atom.Th {
			cells[n.Parent.Index]++
			column = int(cells[n.Parent.Index])
		}
		s := parent.childFor(f, n, column)
		if s == nil {
			step := uint64(n.Tag)<<8 ^ uint64(column)
			if f.isLinkList(n) {
				step = ^step
			}
			s = &slot{column: column, path: (parent.path ^ step) * fnvPrime}
			parent.children = append(parent.children, s)
			all = append(all, s)
		}
		s.nodes = append(s.nodes, n)
		of[i] = s
	}
	return all, of
}

// isLinkedTermOrItsDefinition holds for a dt that has a link, and for the first dd after one. Those of
// one list are alike by their tags, whatever their classes say of each record's kind or state.
func (f *finder) isLinkedTermOrItsDefinition(n *outline.Node) bool {
	if n.Tag == atom.Dd {
		before := &f.Nodes[n.Index-1]
		for before.Parent != nil && before.Parent != n.Parent {
			before = before.Parent
		}
		n = before
	}
	return n.Tag == atom.Dt && n.LinkText > 0
}

// isLinkList holds for a list of nothing but links. On a page without class names, that is all
// that tells a menu's place in the template from the results'.
func (f *finder) isLinkList(n *outline.Node) bool {
	return n.Tag == atom.Ul && n.Class == 0 && n.Images == 0 && n.Len()-n.LinkText <= n.End-n.Index && !f.announced(n)
}

func (s *slot) childFor(f *finder, n *outline.Node, column int) *slot {
	var similar *slot
	for _, c := range s.children[max(0, len(s.children)-maxRivals):] {
		m := c.nodes[0]
		if m.Tag != n.Tag || (m.Hints^n.Hints)&(outline.Chrome|outline.Offer) != 0 || f.isLinkList(m) != f.isLinkList(n) {
			continue
		}
		likeness, rich := m.Shape.Likeness(n.Shape), min(m.Shape.Size(), n.Shape.Size()) >= richShape
		switch {
		case c.column != column:
			if rich && likeness >= twins && n.Images > 0 && n.LinkText > 0 { // a table used as a grid
				return c
			}
		case n.Tag == atom.Tr && m.Class == n.Class && isSecondRow(f.Page, m) != isSecondRow(f.Page, n):
		case m.Class == n.Class, m.Parent == n.Parent && f.isLinkedTermOrItsDefinition(m) && f.isLinkedTermOrItsDefinition(n):
			return c
		case similar == nil && f.isStripe(n, m):
			similar = c
		case similar == nil && (rich && likeness >= alike || column > 0 || n.Tag == atom.Tr && likeness >= alike && isSecondRow(f.Page, m) == isSecondRow(f.Page, n)):
			similar = c
		}
	}
	return similar
}
