package paging

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// Named is a control that the caller has picked, or the one that is inside or around the element that they
// picked. It is not weighed, but it is refused as any other is if it could act.
func (g *Pager) Named(picked *outline.Node) Candidate {
	n := g.firstIn(picked, isControl)
	for around := picked.Parent; n == nil && around != nil && around.Len() <= maxLabel; around = around.Parent {
		if around.Parent != nil && isControl(around) {
			n = around
		}
	}
	if n == nil {
		return Candidate{Label: g.page.Label(picked), Signals: []string{"named", "no link or button"}, Fault: "it is no link or button", IsBare: true}
	}
	c := control{node: n, label: g.page.Label(n)}
	if isDisabled(n) || dom.HasAttr(n.HTML, "disabled") {
		return Candidate{Label: c.label, Signals: []string{"named", "disabled"}}
	}
	u := g.use(c)
	named := Candidate{Label: c.label, Request: u.request, Scripted: u.unknown, Signals: []string{"named", u.note}}
	switch why, isRefused := strings.CutPrefix(u.note, "refused: "); {
	case u.request != nil, u.note == leadsHere:
	case isRefused:
		named.Fault = why
	case u.unknown:
		named.Fault = "only a browser can work its script"
	default:
		named.Fault = "it has no web address"
	}
	return named
}
