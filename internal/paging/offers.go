package paging

import (
	"net/http"
	"path"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Besides its pager, an answer may have links to records that it does not list: "Include expired", a tab,
// a pager by letters. This file collects every control that leads back to the search and is safe to try.
// It does not decide what each one does. A crawl finds that out by trying one of each kind.

// Link is a control that leads back to the search.
type Link struct {
	Label    string
	URL      string // empty if the control may act, or if no plain GET request does what it does
	IsBeside bool   // little stands between it and the records
	Shows    bool   // its words or its place say that it only shows records
}

// maxOffers bounds the links of one page. A long menu of facets has more, but they are all of a few kinds.
const maxOffers = 300

// Offers are the links outside an answer's records that lead to the search's own address, or that
// carry its query, and the buttons beside the records that do.
func Offers(p *outline.Page, answer Answer) (links []Link) {
	var reader offerReader // Its gate is made when it is first needed.
	seen := map[string]bool{}
	for i := 0; i < len(p.Nodes) && len(links) < maxOffers; i++ {
		n := &p.Nodes[i]
		isVisibleControl := n.Tag != atom.Link && isControl(n)
		if !isVisibleControl || seen[n.Href] || answer.InRecord(n) {
			continue
		}
		if reader.gate == nil {
			reader.gate = newGate(p, answer)
		}
		read := offerReader.button
		if isPlainLink(n) {
			read, seen[n.Href] = offerReader.link, true
		}
		if link, ok := read(reader, n); ok {
			links = append(links, link)
		}
	}
	return links
}

// offerReader decides which of a page's controls are among its [Offers].
type offerReader struct{ gate *gate }

// link returns the offer that a plain link makes, if it makes one.
func (o offerReader) link(n *outline.Node) (_ Link, ok bool) {
	g := o.gate
	r := g.requests.visit(n.Href)
	if r == nil {
		return Link{}, false
	}
	if n.Zone&outline.Chrome != 0 && !strings.Contains(r.request.URL, "?") {
		return Link{}, false // It is a part of the site's navigation.
	}
	r.complete(controlAt(g.page, n))
	if g.numbersRecord(r.control) || !g.search.continuesWith(r) || o.leavesAnswer(r) {
		return Link{}, false
	}
	link := o.describe(r)
	if !link.Shows && saysSameRecords(r) && !lang.Next.In(lang.Read(r.label).Terms) {
		return Link{}, false
	}
	if g.linkMayAct(r) {
		// "Add expired licences" cannot be followed, but it is still no link to pass over in silence.
		link.URL = ""
		return link, lang.Viewing.In(lang.Read(r.label).Terms) && acting.Command(r.label) != acting.Sure && link.IsBeside
	}
	return link, true
}

// leavesAnswer reports whether a link that keeps the search's address or query is for something else all the same.
func (o offerReader) leavesAnswer(r *controlRequest) bool {
	if isTranslation := r.node.Attr("hreflang") != ""; isTranslation || isBreadcrumb(r.node) {
		return true
	}
	return o.gate.partOfTask(r.control) || o.gate.leadsToTask(r) || o.gate.search.changesRoute(r)
}

// isBreadcrumb reports whether a link is in the trail of pages that lead to this one.
func isBreadcrumb(n *outline.Node) bool {
	const levels = 4
	for up := 0; n != nil && up < levels; n, up = n.Parent, up+1 {
		if lang.TrailClass.Within(strings.ToLower(n.Attr("class") + " " + n.Attr("id") + " " + n.Attr("aria-label"))) {
			return true
		}
	}
	return false
}

// saysSameRecords reports whether a link says that it sorts the answer, has it in another format, or leads back to the form.
func saysSameRecords(r *controlRequest) bool {
	said := lang.Read(r.label + " " + path.Ext(weburl.PlainPath(r.request.URL))).Terms
	return lang.Sort.In(said) || lang.OtherFormat.In(said) || lang.Search.In(said)
}

// button returns the offer that a button makes, or a link that only a script follows, if it makes one.
func (o offerReader) button(n *outline.Node) (_ Link, ok bool) {
	g := o.gate
	if n.Len() > maxLabel || !g.records.areNear(n) {
		return Link{}, false
	}
	if isDisabled(n) || firstIn(g.page, n, isOpen) != nil {
		return Link{}, false // It leads nowhere, or to what is shown already.
	}
	c := controlAt(g.page, n)
	if pageNumber(c.label) > 0 || MayAct(g.page, n) {
		return Link{}, false
	}
	if bracketedCount.MatchString(c.label) {
		return Link{}, false // ReadTabs has its count, and so tells just how many records are left.
	}
	isTab := isTab(g.page, n)
	if !isTab && !lang.Viewing.In(lang.Read(c.label).Terms) && !SaysShows("", n.Attr("name")) {
		return Link{}, false
	}
	request := g.decide(c).request
	if request == nil || request.Method != http.MethodGet {
		// A tab that cannot be opened is reported without an address, since it may hide records.
		return Link{Label: outline.Line(c.label), IsBeside: true, Shows: true}, isTab && !g.partOfTask(c)
	}
	r := &controlRequest{request: *request}
	r.complete(c)
	return o.describe(r), g.search.continuesWith(r) && !g.search.addsCommand(r)
}

func (o offerReader) describe(r *controlRequest) Link {
	g := o.gate
	return Link{
		Label: outline.Line(r.label), URL: r.request.URL,
		IsBeside: g.records.areNear(r.node), Shows: onlyShows(g.page, r.control, g.search.changes(r)),
	}
}

// MayAct reports whether a link's words or markup give any sign that it does more than show a page.
func MayAct(p *outline.Page, n *outline.Node) bool {
	mayAskFirst := strings.Contains(n.Attr("onclick"), "confirm") // as confirmRemoval(12) does
	return IsMarkedAsActing(n) || mayAskFirst || acting.LinkOnAnswer(p.URL, p.Resolve(n.Href), p.Label(n))
}
