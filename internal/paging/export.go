package paging

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// exportMark ends the address of a request for an export. A fragment is not sent, and it stays with the
// request in a journal, so that a run that resumes still knows what it is asking for.
const exportMark = "#export"

var saysCSV = regexp.MustCompile(`(?i)\b[ct]sv\b`)

// IsExport reports whether a request came from [Export].
func IsExport(request formmodel.Request) bool { return strings.HasSuffix(request.URL, exportMark) }

// Export is the request for an answer's matches as CSV, or nil. Its link passes the same objections as a pager does.
func Export(p *outline.Page, answer Answer) *formmodel.Request {
	g := newPager(p, answer)
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if !isPlainLink(n) || answer.InRecord(n) || !saysCSV.MatchString(p.Label(n)+" "+n.Href) {
			continue
		}
		t := g.visit(n.Href)
		if t == nil {
			continue
		}
		t.control, t.sent = control{node: n, label: p.Label(n)}, parameters(t.request)
		mayAct := MayAct(p, n) || g.acts(t) || g.namesCommand(t)
		if !mayAct && g.leadsBack(t) {
			address, _, _ := strings.Cut(t.request.URL, "#")
			return &formmodel.Request{Method: http.MethodGet, URL: address + exportMark}
		}
	}
	return nil
}
