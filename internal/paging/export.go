package paging

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// Many answers offer all their matches as one CSV file. This file finds that link, which can spare a crawl every further page.

// exportMark ends the address of a request for an export. A fragment is not sent, and it stays with the
// request in a journal, so that a run that resumes still knows what it is asking for.
const exportMark = "#export"

var saysCSV = regexp.MustCompile(`(?i)\b[ct]sv\b`)

// IsExport reports whether a request came from [Export].
func IsExport(request formmodel.Request) bool { return strings.HasSuffix(request.URL, exportMark) }

// Export returns the request for an answer's matches as CSV, or nil. Its link must stay with the search, and show no sign of acting.
func Export(p *outline.Page, answer Answer) *formmodel.Request {
	g := newGate(p, answer)
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if !isPlainLink(n) || answer.InRecord(n) || !saysCSV.MatchString(p.Label(n)+" "+n.Href) {
			continue
		}
		r := g.requests.visit(n.Href)
		if r == nil {
			continue
		}
		r.complete(controlAt(p, n))
		if !g.linkMayAct(r) && g.search.continuesWith(r) {
			address, _, _ := strings.Cut(r.request.URL, "#")
			return &formmodel.Request{Method: http.MethodGet, URL: address + exportMark}
		}
	}
	return nil
}
