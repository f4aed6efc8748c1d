package dom

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A browser's parser gives each control to the form whose tags it lies between, even where the tree
// puts it elsewhere. x/net/html does not say which that was, so the source is marked before parsing.
const formMarkAttr = "data-parser-form"

// FormMark is the same for a form and for the controls that the parser gave to it. It is empty for
// other nodes, and in a tree that Parse did not build.
func FormMark(n *html.Node) string { return Attr(n, formMarkAttr) }

// formMarker adds the marks to a page.
type formMarker struct {
	page             *editor
	forms, templates int
	inForm           bool
}

func (m *formMarker) see(e element) {
	switch {
	case e.atom == atom.Template && e.closing:
		m.templates = max(0, m.templates-1)
	case e.atom == atom.Template:
		m.templates++
	case m.templates > 0:
	case e.atom == atom.Form && e.closing:
		m.inForm = false
	case e.atom == atom.Form && !m.inForm:
		m.inForm = true
		m.forms++
		m.mark(e)
	case m.inForm && !e.closing && e.traits&control != 0:
		m.mark(e)
	}
}

func (m *formMarker) mark(e element) {
	m.page.replace(e.nameEnd, e.nameEnd, " "+formMarkAttr+`="`+strconv.Itoa(m.forms)+`"`)
}
