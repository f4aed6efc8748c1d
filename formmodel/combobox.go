package formmodel

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

const comboBox = "combobox"

// listedChoices are the items of the list that a script lets a person copy into a read-only box. The
// box says which list that is, or stands with it in an element that is named as a combo box.
func (p *page) listedChoices(c *controlSite) (choices []string) {
	const maxClimb, maxNodes = 8, 2000
	if !c.readOnly || !c.isBox() {
		return nil
	}
	list := p.ids[cmp.Or(dom.Attr(c.node, "aria-controls"), dom.Attr(c.node, "aria-owns"))]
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
