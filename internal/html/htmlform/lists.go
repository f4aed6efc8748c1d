package htmlform

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// A box may come with a list of values that is no select. This file reads such lists.

// comboBox is the word by which a class or a role names a widget that joins a box to a list.
const comboBox = "combobox"

// listedChoices are the items of the list that a script lets a person copy into a read-only box. The
// box says which list that is, or stands with it in an element that is named as a combo box.
func (f *flow) listedChoices(c *placedControl) (choices []string) {
	const maxClimb, maxNodes = 8, 2000
	if !c.ReadOnly || !c.IsBox() {
		return nil
	}
	list := f.ids[cmp.Or(dom.Attr(c.node, "aria-controls"), dom.Attr(c.node, "aria-owns"))]
	for n, i := c.node.Parent, 0; list == nil && n != nil && i < maxClimb; n, i = n.Parent, i+1 {
		if strings.Contains(strings.ToLower(joinAttrs(n, "class", "role")), comboBox) {
			list = n
		}
	}
	if list == nil {
		return nil
	}
	budget := maxNodes
	for n := range list.Descendants() {
		if budget--; budget == 0 {
			break
		}
		if n.Type == html.ElementNode && (n.DataAtom == atom.Li || dom.Attr(n, "role") == "option") {
			choices = append(choices, labelText(n))
		}
	}
	return choices
}

// suggestionsFor reads an input's datalist, once however many inputs share it.
func (f *flow) suggestionsFor(input *html.Node) []string {
	const maxSuggestions = 500
	list := f.ids[dom.Attr(input, "list")]
	if list == nil || list.DataAtom != atom.Datalist {
		return nil
	}
	values, ok := f.datalists[list]
	if !ok {
		for _, o := range readOptions(nil, list, false) {
			if !o.Disabled && o.Value != "" && len(values) < maxSuggestions {
				values = append(values, o.Value)
			}
		}
		f.datalists[list] = values
	}
	return values
}
