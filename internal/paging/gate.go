package paging

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// A poll, a basket and a checkout have a "Next" too, and on an answer's last page theirs is the only
// one. So a control is used only if something ties it to the search (belong.go), and nothing ties it to
// another task (tasks.go).

// gate decides whether one page's controls may be used.
type gate struct {
	page     *outline.Page
	search   search
	records  recordArea
	requests requestBuilder

	// nextSent is what a control that was found to lead on sends, or nil. Forms are compared with it.
	nextSent url.Values
}

func newGate(p *outline.Page, answer Answer) *gate {
	return &gate{
		page:     p,
		search:   newSearch(p, answer),
		records:  recordArea{first: answer.First, last: answer.Last, link: answer.RecordLink, contain: answer.InRecord},
		requests: newRequestBuilder(p, answer.Request),
	}
}

// A decision is the gate's answer for one control.
type decision struct {
	request      *formmodel.Request // nil if the control is not to be used
	note         string             // the control's style, or why it is refused
	needsBrowser bool               // it may be the search's, but only a browser could use it
}

const (
	// refused opens the note on a control that must not be used.
	refused = "refused: "
	// leadsHere is the note on a control that asks for its own page again, as the "Next" of a last page may.
	leadsHere = refused + "it leads to this page"
)

// unknownStyle is the decision on a control of which it cannot be told what it sends.
var unknownStyle = decision{note: "no known style", needsBrowser: true}

// decide works out what using a control would send, and whether that may be sent.
func (g *gate) decide(c control) decision {
	if g.partOfTask(c) {
		return decision{note: refused + "it is part of another task"}
	}
	for _, style := range styles {
		if !style.has(c.node) {
			continue
		}
		if r := style.request(&g.requests, c.node); r != nil {
			return g.admit(c, r, style.name)
		}
		return decision{note: style.name, needsBrowser: !isPlainLink(c.node)}
	}
	return unknownStyle
}

// admitAddress returns the request for an address that a control holds, or nil if it is not to be used.
func (g *gate) admitAddress(n *outline.Node, href string) *formmodel.Request {
	c := control{node: n}
	if r := g.requests.visit(href); r != nil && !g.partOfTask(c) {
		return g.admit(c, r, "").request
	}
	return nil
}

// objections are the reasons not to take a control for the search's. The first that holds is reported.
var objections = []struct {
	name  string
	holds func(*gate, *controlRequest) bool
}{
	{"it acts", func(g *gate, r *controlRequest) bool { return g.search.addsAction(r) }},
	{"it leads to another task", (*gate).leadsToTask},
	{"it asks for other words", func(g *gate, r *controlRequest) bool { return g.search.changesKeywords(r) }},
	{"its form is not the search's", func(g *gate, r *controlRequest) bool { return r.form != nil && !g.ownsForm(r) }},
	{"it leads away from the search", func(g *gate, r *controlRequest) bool { return r.form == nil && !g.ownsLink(r) }},
}

// admit lets a control's request through if it goes to another page of the same answer.
func (g *gate) admit(c control, r *controlRequest, style string) decision {
	if !g.search.isOnSite(r.request.URL) {
		return decision{note: refused + "it leads to another site"}
	}
	if r.form == nil && r.request.Method == http.MethodGet && sameAddress(r.request.URL, g.page.URL) {
		return decision{note: leadsHere}
	}
	r.complete(c)
	for _, objection := range objections {
		if objection.holds(g, r) {
			return decision{note: refused + objection.name}
		}
	}
	if r.form != nil && g.asksPersonalDetails(r) {
		// A form around the records may still be their pager's, so the answer cannot be said to end here.
		return decision{note: refused + "its form asks for personal details", needsBrowser: g.wrapsRecords(r)}
	}
	return decision{request: &r.request, note: style}
}

// linkMayAct is the test for a link that is no pager's. Less is known of what such a link is for, so any
// sign of acting counts, in its words and markup as well as in what it sends.
func (g *gate) linkMayAct(r *controlRequest) bool {
	return MayAct(g.page, r.node) || g.search.addsAction(r) || g.search.addsCommand(r)
}

// asksPersonalDetails reports whether a form takes what the search did not ask for, and no pager needs.
// A form that wraps a whole page is judged by the part around its search button.
func (g *gate) asksPersonalDetails(r *controlRequest) bool {
	// A page that is one form may have a newsletter's box in its footer, but its pager sends no message.
	isRecordsPager := r.inPager() && g.wrapsRecords(r)
	return slices.ContainsFunc(r.form.Focus().Fields, func(field *formmodel.Field) bool {
		if field.Type == "password" || field.Type == "file" {
			return true
		}
		isMessage := field.Type == "textarea" && r.form.Method == http.MethodPost
		isContact := field.Type == "email" || field.Type == "tel" || isMessage
		return isContact && !isRecordsPager && !g.search.hasField(field.Name)
	})
}
