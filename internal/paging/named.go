package paging

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// A caller may name the way to the next page by a selector. This file finds the control that they mean,
// and tells them why if it cannot be used.

func namedCandidate(g *gate, picked *outline.Node) Candidate {
	n := controlAtOrAround(g.page, picked)
	if n == nil {
		return Candidate{Label: g.page.Label(picked), Signals: []string{"named", "no link or button"}, Fault: "it is no link or button", IsBare: true}
	}
	c := controlAt(g.page, n)
	if isDisabled(n) {
		return Candidate{Label: c.label, Signals: []string{"named", "disabled"}}
	}
	d := g.decide(c)
	return Candidate{Label: c.label, Request: d.request, Scripted: d.needsBrowser, Signals: []string{"named", d.note}, Fault: faultOf(d)}
}

// controlAtOrAround returns the first control in an element, or else the one that the element is the icon
// or the label of, or nil.
func controlAtOrAround(p *outline.Page, picked *outline.Node) *outline.Node {
	if n := firstIn(p, picked, isControl); n != nil {
		return n
	}
	for n := picked.Parent; n != nil && n.Len() <= maxLabel; n = n.Parent {
		if n.Parent != nil && isControl(n) {
			return n
		}
	}
	return nil
}

// faultOf returns [Candidate.Fault] for a decision.
func faultOf(d decision) string {
	switch why, isRefused := strings.CutPrefix(d.note, refused); {
	case d.request != nil, d.note == leadsHere:
		return ""
	case isRefused:
		return why
	case d.needsBrowser:
		return "only a browser can work its script"
	}
	return "it has no web address"
}
