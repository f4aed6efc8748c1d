package paging

import (
	"net/http"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// styles are the ways in which a control turns the page. The first that a control has is the one
// that is used. To teach the library another, add it here.
var styles = []struct {
	name string
	has  func(*outline.Node) bool
	turn func(*Pager, *outline.Node) *turn // nil if what it sends cannot be told
}{
	{"a request in its markup", statesRequest, (*Pager).sendStated},
	{"a submit button", isSubmit, (*Pager).press},
	{"a postback link", func(n *outline.Node) bool { return postBackFields(n) != nil }, (*Pager).postBack},
	{"a link", isPlainLink, func(g *Pager, n *outline.Node) *turn { return g.visit(n.Attr("href")) }},
	{"a simple script", func(n *outline.Node) bool { return n.Scripted || n.Href != "" }, (*Pager).click},
}

func isPlainLink(n *outline.Node) bool {
	href := strings.TrimSpace(n.Attr("href"))
	return href != "" && href[0] != '#' && !weburl.IsScript(href)
}

// leadsHere is the note on a control that asks for its own page again, as the "Next" of a last page may.
const leadsHere = "refused: it leads to this page"

// use is what comes of using a control.
type use struct {
	request *formmodel.Request // nil if it is not to be used
	note    string             // its style, or why not
	unknown bool               // it may be the search's, but only a browser could use it
}

func (g *Pager) use(c control) use {
	if g.partOfTask(c) {
		return use{note: "refused: it is part of another task"}
	}
	for _, style := range styles {
		if style.has(c.node) {
			if t := style.turn(g, c.node); t != nil {
				return g.admit(c, t, style.name)
			}
			return use{note: style.name, unknown: !isPlainLink(c.node)}
		}
	}
	return use{note: "no known style", unknown: true}
}

// admit lets a request through if it goes to another page of the same answer.
func (g *Pager) admit(c control, t *turn, style string) use {
	t.control = c
	if !g.staysOnSite(t) {
		return use{note: "refused: it leads to another site"}
	}
	if t.form == nil && t.request.Method == http.MethodGet && sameAddress(t.request.URL, g.page.URL) {
		return use{note: leadsHere}
	}
	if why := g.objection(t); why != "" {
		return use{note: "refused: " + why}
	}
	if t.form != nil && g.isHazard(t) {
		return use{note: "refused: its form asks for personal details", unknown: g.wrapsRecords(t)}
	}
	return use{request: &t.request, note: style}
}

func (g *Pager) staysOnSite(t *turn) bool {
	site := weburl.Site(t.request.URL)
	return site == weburl.Site(g.page.Base) || g.answer.Form != nil && site == weburl.Site(g.answer.Form.Action)
}

// visit is the turn to an address, or nil if it is none.
func (g *Pager) visit(href string) *turn {
	url := weburl.WithoutFragment(g.page.Resolve(href))
	if url == "" {
		return nil
	}
	return &turn{request: formmodel.Request{Method: http.MethodGet, URL: strings.Clone(url)}}
}

// follow is the request for an address that a control holds, or nil if it is not to be used.
func (g *Pager) follow(n *outline.Node, href string) *formmodel.Request {
	c := control{node: n}
	if t := g.visit(href); t != nil && !g.partOfTask(c) {
		return g.admit(c, t, "").request
	}
	return nil
}
