package paging

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/command"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Link is a plain link that is safe to follow.
type Link struct {
	Label, URL string
	IsBeside   bool // little stands between it and the records
}

// maxOffers bounds the links of one page. A long menu of facets has more, but they are all of a few kinds.
const maxOffers = 300

// Offers are the links outside an answer's records that lead to the search's own address, or that
// carry its query. They pass the same objections as a pager does.
func Offers(p *outline.Page, answer Answer) (links []Link) {
	var g *Pager
	seen := map[string]bool{}
	for i := 0; i < len(p.Nodes) && len(links) < maxOffers; i++ {
		n := &p.Nodes[i]
		if n.Tag != atom.A || n.Href == "" || seen[n.Href] || !isPlainLink(n) || answer.InRecord(n) {
			continue
		}
		if g == nil {
			g = newPager(p, answer)
		}
		seen[n.Href] = true
		if link, ok := g.offer(n); ok {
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
	if len(t.sent) == 0 && strings.Trim(pathOf(t.request.URL), "/") == "" {
		return Link{}, false // the home page
	}
	isOwnAddress := slices.ContainsFunc(g.addresses(), func(own string) bool { return pathOf(own) == pathOf(t.request.URL) })
	if !isOwnAddress && !g.carriesQuery(t) && !g.staysOnPath(t.request.URL) || len(t.sent) == 0 && isOwnAddress {
		return Link{}, false
	}
	if !g.staysOnSite(t) || sameAddress(t.request.URL, g.page.URL) || n.Attr("hreflang") != "" || MayAct(g.page, n) {
		return Link{}, false
	}
	if g.partOfTask(t.control) || g.acts(t) || g.leadsToTask(t) || g.changesRoute(t) || g.namesCommand(t) {
		return Link{}, false
	}
	return Link{Label: strings.Clone(outline.Line(t.label)), URL: t.request.URL, IsBeside: g.isNear(n)}, true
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
		if slices.ContainsFunc(nameWords(name), func(word string) bool { return command.Of(word) != command.None || lang.ResetParameter.Has(word) }) {
			return true
		}
	}
	return false
}

// MayAct reports whether a link's words or markup give any sign that it does more than show a page.
func MayAct(p *outline.Page, n *outline.Node) bool {
	label := p.Label(n)
	asksFirst := n.Attr("data-method")+n.Attr("data-turbo-method") != "" || n.Attr("data-confirm") != "" || strings.Contains(n.Attr("onclick"), "confirm")
	if asksFirst || labelHasVerb(label) || addressHasVerb(p.URL, p.Resolve(n.Href)) {
		return true
	}
	return command.Of(label) != command.None || frontier.Acts(frontier.Link{URL: weburl.Root(p.URL), Anchor: label})
}
