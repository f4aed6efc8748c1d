package dom

import (
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

// Needs says what a reader will look at in a tree. Half of the parser's work goes on attributes,
// scripts and styles, so those that are not needed are cut from the source. Every node stays, in its place.
type Needs struct {
	// Attributes reports whether a start tag keeps its attributes. It keeps all or none.
	Attributes func(element atom.Atom, written []lex.Attribute) bool
	// Script reports whether a script keeps its code. A style sheet never does.
	Script func(code []byte) bool
}

// trimmer cuts from a page what is not needed.
type trimmer struct {
	*Needs
	page   *editor
	unsure int // open elements in which the parser may read a script or a style as markup or as prose
}

func (t *trimmer) see(e element, held contents) {
	switch e.atom {
	case atom.Svg, atom.Math, atom.Select, atom.Datalist:
		if e.closing {
			t.unsure = max(0, t.unsure-1)
		} else if !e.selfClosing || e.traits&foreignRoot == 0 {
			t.unsure++
		}
	default:
	}
	if !e.closing && e.attributes > 0 && !shapesTree(e) && e.attributes == len(held.attributes) && !t.Attributes(e.atom, held.attributes) {
		end := ">"
		if e.selfClosing {
			end = "/>"
		}
		t.page.replace(e.nameEnd, e.end, end)
	}
	if len(held.rawText) > 0 && t.unsure == 0 && (e.atom == atom.Style || e.atom == atom.Script && !t.Script(held.rawText)) {
		t.page.replace(e.end, e.end+len(held.rawText), " ")
	}
}

// shapesTree reports whether the parser, or [formMarker], goes by an element's attributes.
func shapesTree(e element) bool {
	switch e.atom {
	case atom.Html, atom.Body, atom.Form, atom.Template, atom.AnnotationXml:
		return true
	default:
		return e.traits&(formatting|control) != 0
	}
}
