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
	name    string
	has     func(*outline.Node) bool
	request func(*Pager, *outline.Node) *formmodel.Request // nil if it leads nowhere, or to this page
}{
	{"a submit button", isSubmit, (*Pager).press},
	{"a postback link", func(n *outline.Node) bool { return strings.Contains(n.Href, "PostBack") }, (*Pager).postBack},
	{
		"a link", func(n *outline.Node) bool { return !strings.HasPrefix(n.Attr("href"), "#") },
		func(g *Pager, n *outline.Node) *formmodel.Request { return g.visit(n.Attr("href")) },
	},
}

// request is what using a control would send, or nil, and the name of its style.
func (g *Pager) request(c control) (*formmodel.Request, string) {
	for _, style := range styles {
		if style.has(c.node) {
			return style.request(g, c.node), style.name
		}
	}
	return nil, "no known style"
}

// visit is the request for another page of this site, or nil.
func (g *Pager) visit(href string) *formmodel.Request {
	url := weburl.WithoutFragment(g.page.Resolve(href))
	if url == "" || weburl.Site(url) != weburl.Site(g.page.Base) || sameAddress(url, g.page.URL) {
		return nil
	}
	return &formmodel.Request{Method: http.MethodGet, URL: strings.Clone(url)}
}
