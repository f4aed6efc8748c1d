package formmodel

import (
	"fmt"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

const (
	// maxPageControls bounds the forms and controls of a page, each of which takes a kilobyte to model.
	maxPageControls = 50_000
	// maxSearchFields is twice the parameters that PHP and Tomcat take by default.
	maxSearchFields = 2000
)

var errTooManyControls = fmt.Errorf("%w: over the limit of %d forms and controls", dom.ErrTooLarge, maxPageControls)

func countControls(root *html.Node) (n int) {
	for node := range root.Descendants() {
		switch node.DataAtom {
		case atom.Form, atom.Input, atom.Select, atom.Textarea, atom.Button:
			n++
		default:
		}
	}
	return n
}
