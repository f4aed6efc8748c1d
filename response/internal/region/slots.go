package region

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file works out the template that a page was made from, by grouping the elements that look as if
// one line of it had produced them.

// A slot is a place in the page's template: the elements that one line of it has produced. The
// children of a slot's elements share a slot if they have the same class or look alike, so the
// title links of a list fall together even across the rows of a grid or two lists.
type slot struct {
	nodes    []*outline.Node
	children []*slot
	column   int    // of a table cell, from 1; otherwise 0
	path     uint64 // a hash of the tags that lead to it, the same on every page made from the template
}

// only returns a slot with just those of its elements that pass a test.
func (s *slot) only(keep func(*outline.Node) bool) *slot {
	nodes := slices.DeleteFunc(slices.Clone(s.nodes), func(n *outline.Node) bool { return !keep(n) })
	return &slot{column: s.column, path: s.path, nodes: nodes}
}

// template is a page's slots.
type template struct {
	page    *outline.Page
	prior   *Prior
	slots   []*slot // in document order
	byIndex []*slot // the slot of each of the page's nodes
}

func (t *template) slotOf(n *outline.Node) *slot { return t.byIndex[n.Index] }

func (t *template) inSameSlot(a, b *outline.Node) bool { return t.slotOf(a) == t.slotOf(b) }

func readTemplate(p *outline.Page, prior *Prior) template {
	const fewSlots = 64 // Nearly every page has more.
	t := template{page: p, prior: prior, slots: make([]*slot, 0, fewSlots), byIndex: make([]*slot, len(p.Nodes))}
	t.byIndex[0] = &slot{}
	cells := make([]int32, len(p.Nodes)) // how many each row has had so far
	for i := 1; i < len(p.Nodes); i++ {
		n := &p.Nodes[i]
		parent, column := t.slotOf(n.Parent), 0
		if n.Tag == atom.Td || n.Tag == atom.Th {
			cells[n.Parent.Index]++
			column = int(cells[n.Parent.Index])
		}
		s := t.slotFor(n, parent, column)
		if s == nil {
			s = t.addSlot(n, parent, column)
		}
		s.nodes = append(s.nodes, n)
		t.byIndex[i] = s
	}
	return t
}

// addSlot makes a slot for an element that is like none before it.
func (t *template) addSlot(n *outline.Node, parent *slot, column int) *slot {
	const fnvPrime = 1099511628211 // mixes a path's steps
	step := uint64(n.Tag)<<8 ^ uint64(column)
	if t.isLinkList(n) {
		step = ^step
	}
	s := &slot{column: column, path: (parent.path ^ step) * fnvPrime}
	parent.children = append(parent.children, s)
	t.slots = append(t.slots, s)
	return s
}

// maxCompared bounds the slots that an element is compared with, which keeps the work linear.
const maxCompared = 32

// slotFor returns the child of parent that an element belongs in, or nil. That is the first with the
// element's class, or else the first that looks like it.
func (t *template) slotFor(n *outline.Node, parent *slot, column int) *slot {
	var similar *slot
	for _, s := range parent.children[max(0, len(parent.children)-maxCompared):] {
		model := s.nodes[0]
		if model.Tag != n.Tag || t.differInPurpose(model, n) {
			continue
		}
		switch {
		case s.column != column:
			// Each column has its own slot, unless the table only lays out a grid of linked pictures.
			if n.Images > 0 && n.LinkText > 0 && areRichAndAlike(model, n, twins) {
				return s
			}
		case model.Class == n.Class:
			// The two rows of one record may have the same class.
			if n.Tag != atom.Tr || t.areSameKindOfRow(model, n) {
				return s
			}
		case model.Parent == n.Parent && t.isLinkedTermOrItsDefinition(model) && t.isLinkedTermOrItsDefinition(n):
			return s
		case similar == nil && (column > 0 || t.looksLike(n, model)):
			similar = s
		}
	}
	return similar
}

// differInPurpose reports whether just one of two elements is a menu, a sidebar, a suggestion or the like.
func (t *template) differInPurpose(a, b *outline.Node) bool {
	return (a.Hints^b.Hints)&(outline.Chrome|outline.Offer) != 0 || t.isLinkList(a) != t.isLinkList(b)
}

// looksLike reports whether an element is built like model, though its class differs.
func (t *template) looksLike(n, model *outline.Node) bool {
	if t.isStripe(n, model) || areRichAndAlike(model, n, alike) {
		return true
	}
	// A row often has no kind of element but its cells.
	return n.Tag == atom.Tr && model.Shape.Likeness(n.Shape) >= alike && t.areSameKindOfRow(model, n)
}

// areRichAndAlike reports whether two elements have so much likeness, and enough parts for that to mean something.
func areRichAndAlike(a, b *outline.Node, likeness float64) bool {
	return min(a.Shape.Size(), b.Shape.Size()) >= richShape && a.Shape.Likeness(b.Shape) >= likeness
}

func (t *template) areSameKindOfRow(a, b *outline.Node) bool {
	return isSecondRow(t.page, a) == isSecondRow(t.page, b)
}

// isStripe holds for a sibling of model that differs only in its class, as every other row may, or the
// rows of closed cases. It has the same elements up to its first link, which is to the same kind of address.
func (t *template) isStripe(n, model *outline.Node) bool {
	if n.Class == model.Class || n.Parent != model.Parent {
		return false
	}
	// A class that names a part, such as "title" or "author", is no mere stripe. Nor is a menu's entry.
	if (n.Hints^model.Hints)&(outline.Item|outline.Title|outline.Byline) != 0 || n.UnlinkedLen() < adjacent {
		return false
	}
	// Where each cell has the stripe's class too, the shapes differ, but the elements are as many.
	size, modelSize := n.End-n.Index, model.End-model.Index
	if size != modelSize && n.Shape.Likeness(model.Shape) < related {
		return false
	}
	for i := range min(size, modelSize, cardNodes) {
		a, b := &t.page.Nodes[n.Index+i], &t.page.Nodes[model.Index+i]
		if a.Tag != b.Tag {
			return false
		}
		if leadsAway(a) {
			return a.Href != b.Href && Stem(a.Href) == Stem(b.Href)
		}
	}
	return false
}

// isLinkedTermOrItsDefinition holds for a dt that has a link, and for the first dd after one. Those of
// one list are alike by their tags, whatever their classes say of each record's kind or state.
func (t *template) isLinkedTermOrItsDefinition(n *outline.Node) bool {
	if n.Tag == atom.Dd {
		before := &t.page.Nodes[n.Index-1]
		for before.Parent != nil && before.Parent != n.Parent {
			before = before.Parent
		}
		n = before
	}
	return n.Tag == atom.Dt && n.LinkText > 0
}

// isLinkList holds for a list of nothing but links. On a page without class names, that is all
// that tells a menu's place in the template from the results'.
func (t *template) isLinkList(n *outline.Node) bool {
	if n.Tag != atom.Ul || n.Class != 0 || n.Images > 0 {
		return false
	}
	// Each element may add one byte of white space. Under the results' heading, bare links are the results.
	return n.UnlinkedLen() <= n.End-n.Index && !t.prior.announces(n)
}
