package paging

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Some sites answer a search with a page that is only a shell, and have the records in a frame of it. This file finds that frame.

// Frame returns the request for the frame of a page that holds the answer, or nil. It is sure if the frame's
// address repeats the query. Otherwise the frame is only named as if it held the answer.
func Frame(p *outline.Page, answer Answer) (request *formmodel.Request, sure bool) {
	g := newGate(p, answer)
	for n := range p.Root.Descendants() {
		if n.DataAtom != atom.Iframe && n.DataAtom != atom.Frame || slices.ContainsFunc(n.Attr, isHiding) {
			continue
		}
		r := g.requests.visit(dom.Attr(n, "src"))
		if r == nil || !g.search.isOnSite(r.request.URL) || sameAddress(r.request.URL, p.URL) {
			continue
		}
		r.complete(control{})
		if g.search.addsAction(r) || g.leadsToTask(r) {
			continue
		}
		if g.search.carriesQuery(r) {
			return &r.request, true
		}
		if request == nil && isNamedForAnswer(n, r.request.URL) {
			request = &r.request
		}
	}
	return request, false
}

// isNamedForAnswer reports whether a frame is named for results or, in a frameset, for the content.
func isNamedForAnswer(frame *html.Node, address string) bool {
	name := dom.Attr(frame, "name") + " " + dom.Attr(frame, "id") + " " + dom.Attr(frame, "title") + " " + weburl.PlainPath(address)
	return slices.ContainsFunc(nameWords(name), namesResults) || frame.DataAtom == atom.Frame && mentions(name, lang.ContentFrame)
}

// isHiding reports whether an attribute hides a frame, or shrinks it to a pixel as that of a visitor counter is.
func isHiding(a html.Attribute) bool {
	if dom.VisibilityBy(a) != dom.Shown {
		return true
	}
	isSize := a.Key == "width" || a.Key == "height"
	return isSize && (a.Val == "0" || a.Val == "1")
}

func namesResults(word string) bool {
	return countWords[word] == resultsLetter || slices.Contains([]string{"list", "liste", "lista"}, word)
}
