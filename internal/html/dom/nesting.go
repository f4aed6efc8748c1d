package dom

import (
	"bytes"
	"slices"

	"golang.org/x/net/html/atom"
)

// nesting follows which elements are open, roughly as the parser does.
type nesting struct {
	text []byte
	open []element
}

type element struct {
	tag
	traits trait
}

// opens reports whether a start tag leaves an element open.
func (n *nesting) opens(e element) bool {
	return e.traits&void == 0 && (!e.selfClosing || e.traits&foreignRoot == 0 &&
		!slices.ContainsFunc(n.open, func(o element) bool { return o.traits&foreignRoot != 0 }))
}

// find is the depth of the innermost open element that matches, or -1 if a barrier comes first.
func (n *nesting) find(barrier trait, matches func(element) bool) int {
	for i, o := range slices.Backward(n.open) {
		if matches(o) {
			return i
		}
		if o.traits&barrier != 0 {
			break
		}
	}
	return -1
}

// closedBy is the depth of the element that an end tag closes, or -1 if the tag is a stray.
func (n *nesting) closedBy(e element) int {
	barrier := scope
	switch {
	case e.traits&tablePart != 0, e.atom == atom.Template:
		barrier = 0
	case e.traits&(block|scope|formatting|essential) == 0:
		barrier |= block
	}
	return n.find(barrier, func(o element) bool {
		return o.atom == e.atom && (e.atom != 0 || bytes.EqualFold(o.name(n.text), e.name(n.text)))
	})
}

// endedBy is the depth of the element whose end a start tag implies, or -1.
func (n *nesting) endedBy(e element) int {
	if e.traits&optionalEnd != 0 {
		kind := siblingKind(e.atom)
		i := n.find(0, func(o element) bool { return siblingKind(o.atom) == kind || contains(o, e) })
		if i >= 0 && siblingKind(n.open[i].atom) == kind {
			return i
		}
	}
	if e.traits&block != 0 {
		return n.find(block|scope, func(o element) bool { return o.atom == atom.P })
	}
	return -1
}

// contains reports whether parent is as far out as the siblings of child can lie.
func contains(parent, child element) bool {
	if child.traits&tablePart != 0 {
		return parent.atom == atom.Table
	}
	return parent.traits&scope != 0 || parent.atom == atom.Ul || parent.atom == atom.Ol || parent.atom == atom.Dl
}

func siblingKind(a atom.Atom) atom.Atom {
	switch a {
	case atom.Th:
		return atom.Td
	case atom.Dt:
		return atom.Dd
	case atom.Thead, atom.Tfoot:
		return atom.Tbody
	}
	return a
}
