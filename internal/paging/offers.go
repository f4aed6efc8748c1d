package paging

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Link is a control that leads back to the search, and that shows no sign of acting.
type Link struct {
	Label    string
	URL      string // empty if no plain GET request does what it does
	IsBeside bool   // little stands between it and the records
	Shows    bool   // its words or its place say that it only shows records
}

// maxOffers bounds the links of one page. A long menu of facets has more, but they are all of a few kinds.
const maxOffers = 300

// Offers are the links outside an answer's records that lead to the search's own address, or that
// carry its query, and the buttons beside the records that do. They pass the same objections as a pager does.
func Offers(p *outline.Page, answer Answer) (links []Link) {
	var g *Pager
	seen := map[string]bool{}
	for i := 0; i < len(p.Nodes) && len(links) < maxOffers; i++ {
		n := &p.Nodes[i]
		if n.Tag == atom.Link || !isControl(n) || seen[n.Href] || answer.InRecord(n) {
			continue
		}
		if g == nil {
			g = newPager(p, answer)
		}
		offer := g.offerOfButton
		if isPlainLink(n) {
			offer, seen[n.Href] = g.offer, true
		}
		if link, ok := offer(n); ok {
			links = append(links, link)
		}
	}
	return links
}

func (g *Pager) offer(n *outline.Node) (_ Link, ok bool) {
	t := g.visit(n.Href)
	if t == nil || !strings.Contains(t.request.URL, "?") && n.Zone&outline.Chrome != 0 {
		return Link{}, false
	}
	t.control, t.sent = control{node: n, label: g.page.Label(n)}, parameters(t.request)
	if g.numbersRecord(t.control) {
		return Link{}, false
	}
	if !g.leadsBack(t) || n.Attr("hreflang") != "" || isInTrail(n) || g.partOfTask(t.control) || g.leadsToTask(t) || g.changesRoute(t) {
		return Link{}, false
	}
	link := g.linkOf(t)
	if !link.Shows && saysSameRecords(t) && !lang.Next.In(lang.Read(t.label).Terms) {
		return Link{}, false
	}
	if MayAct(g.page, n) || g.acts(t) || g.namesCommand(t) {
		// "Add expired licences" cannot be followed, but it is still no link to pass over in silence.
		link.URL = ""
		return link, lang.Viewing.In(lang.Read(t.label).Terms) && acting.Command(t.label) != acting.Sure && link.IsBeside
	}
	return link, true
}

// isInTrail reports whether a link is a breadcrumb, which leads to a page that came before.
func isInTrail(n *outline.Node) bool {
	const levels = 4
	for up := 0; n != nil && up < levels; n, up = n.Parent, up+1 {
		if lang.TrailClass.Within(strings.ToLower(n.Attr("class") + " " + n.Attr("id") + " " + n.Attr("aria-label"))) {
			return true
		}
	}
	return false
}

// saysSameRecords reports whether a link says that it sorts the answer, has it in another format, or leads back to the form.
func saysSameRecords(t *turn) bool {
	said := lang.Read(t.label + " " + path.Ext(pathOf(t.request.URL))).Terms
	return lang.Sort.In(said) || lang.OtherFormat.In(said) || lang.Search.In(said)
}

// offerOfButton is offer for a button, or for a link that only a script follows.
func (g *Pager) offerOfButton(n *outline.Node) (_ Link, ok bool) {
	c := control{node: n, label: g.page.Label(n)}
	if n.Len() > maxLabel || !g.isNear(n) || isDisabled(n) || g.firstIn(n, isOpen) != nil || pageNumber(c.label) > 0 || MayAct(g.page, n) {
		return Link{}, false
	}
	isTab := g.isTab(n)
	if bracketedCount.MatchString(c.label) {
		return Link{}, false // ReadTabs has its count, and so tells just how many records are left
	}
	if !isTab && !lang.Viewing.In(lang.Read(c.label).Terms) && !SaysShows("", n.Attr("name")) {
		return Link{}, false
	}
	u := g.use(c)
	if u.request == nil || u.request.Method != http.MethodGet {
		return Link{Label: strings.Clone(outline.Line(c.label)), IsBeside: true, Shows: true}, isTab && !g.partOfTask(c)
	}
	t := &turn{control: c, request: *u.request, sent: parameters(*u.request)}
	return g.linkOf(t), g.leadsBack(t) && !g.namesCommand(t)
}

func (g *Pager) linkOf(t *turn) Link {
	return Link{Label: strings.Clone(outline.Line(t.label)), URL: t.request.URL, IsBeside: g.isNear(t.node), Shows: g.shows(t.control, g.changes(t))}
}

// leadsBack reports whether a request is for another page of this search.
func (g *Pager) leadsBack(t *turn) bool {
	address := t.request.URL
	isOwnAddress := slices.ContainsFunc(g.addresses(), func(own string) bool { return pathOf(own) == pathOf(address) })
	isBare := len(t.sent) == 0 && (isOwnAddress || strings.Trim(pathOf(address), "/") == "") // the empty form, or the home page
	isAboutSearch := isOwnAddress || g.carriesQuery(t) || g.staysOnPath(address)
	return isAboutSearch && !isBare && g.staysOnSite(t) && !sameAddress(address, g.page.URL)
}

// isNear is isBeside with room for a row of tabs and a line or two of text.
func (g *Pager) isNear(n *outline.Node) bool {
	const gap = 300 // bytes
	first, last := g.answer.First, g.answer.Last
	return first != nil && n.From-last.To <= gap && first.From-n.To <= gap
}

// namesCommand holds for a link with a new parameter such as "clear_history=1", which does something
// whatever else the link carries.
func (g *Pager) namesCommand(t *turn) bool {
	for name := range g.changes(t) {
		if acting.ParameterName(name) {
			return true
		}
	}
	return false
}

// MayAct reports whether a link's words or markup give any sign that it does more than show a page.
func MayAct(p *outline.Page, n *outline.Node) bool {
	label := p.Label(n)
	asksFirst := n.Attr("data-method")+n.Attr("data-turbo-method") != "" || n.Attr("data-confirm") != "" || strings.Contains(n.Attr("onclick"), "confirm")
	return asksFirst || acting.LinkOnAnswer(p.URL, p.Resolve(n.Href), label)
}
