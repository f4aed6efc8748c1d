package paging

import (
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// Named is a control that the caller has picked, or the first one inside the element that they
// picked. It is not weighed, but it is refused as any other is if it could act.
func (g *Pager) Named(picked *outline.Node) Candidate {
	for i := picked.Index; i < picked.End; i++ {
		n := &g.page.Nodes[i]
		if !isControl(n) {
			continue
		}
		c := control{node: n, label: g.page.Label(n)}
		if isDisabled(n) || dom.HasAttr(n.HTML, "disabled") {
			return Candidate{Label: c.label, Signals: []string{"named", "disabled"}}
		}
		u := g.use(c)
		return Candidate{Label: c.label, Request: u.request, Scripted: u.unknown, Signals: []string{"named", u.note}}
	}
	return Candidate{Label: g.page.Label(picked), Signals: []string{"named", "no link or button"}}
}
