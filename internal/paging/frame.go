package paging

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Frame is the request for the frame of a page that holds the answer, or nil. The frame must repeat
// the query, and is then sure, or else be named for results or, in a frameset, for the content.
func Frame(p *outline.Page, answer Answer) (request *formmodel.Request, sure bool) {
	g := newPager(p, answer)
	for n := range p.Root.Descendants() {
		if n.DataAtom != atom.Iframe && n.DataAtom != atom.Frame || slices.ContainsFunc(n.Attr, isHiding) {
			continue
		}
		t := g.visit(dom.Attr(n, "src"))
		if t == nil || !g.staysOnSite(t) || sameAddress(t.request.URL, p.URL) {
			continue
		}
		t.sent = parameters(t.request)
		if g.acts(t) || g.leadsToTask(t) {
			continue
		}
		if g.carriesQuery(t) {
			return &t.request, true
		}
		name := dom.Attr(n, "name") + " " + dom.Attr(n, "id") + " " + dom.Attr(n, "title") + " " + pathOf(t.request.URL)
		if request == nil && (slices.ContainsFunc(nameWords(name), namesResults) || n.DataAtom == atom.Frame && names(name, lang.ContentFrame)) {
			request = &t.request
		}
	}
	return request, false
}

func isHiding(a html.Attribute) bool {
	return dom.VisibilityBy(a) != dom.Shown || (a.Key == "width" || a.Key == "height") && (a.Val == "0" || a.Val == "1")
}

func namesResults(word string) bool {
	letter := countWords[word]
	return letter == 'r' || word == "list" || word == "liste" || word == "lista"
}
