package region

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file says what can be told of one link by itself, and by the markup right around it.

// MainLink returns the link at or below n that looks most like its title, or nil.
func MainLink(p *outline.Page, n *outline.Node) *outline.Node {
	var best *outline.Node
	s, bestScore := scorer{page: p, prior: &noPrior, query: &noQuery}, 0.0
	for i := n.Index; i < n.End; i++ {
		if link := &p.Nodes[i]; leadsAway(link) {
			if score := s.weigh(linkSignals, []Item{{First: n, Last: n, Link: link}}); score > bestScore {
				best, bestScore = link, score
			}
		}
	}
	return best
}

// These stand for a search of which nothing is known. They are never written to.
var (
	noPrior Prior
	noQuery query
)

// Acts reports whether going to a control's address may change something on the site.
func Acts(p *outline.Page, control *outline.Node, ref string) bool {
	return acting.Link(p.Resolve(ref), p.Label(control))
}

// Stem is an address up to its last part, which is often a record's key: "/case?id=" for "/case?id=17".
func Stem(href string) string {
	return href[:strings.LastIndexAny(strings.TrimSuffix(href, "/"), "/=")+1]
}

// IsAddress reports whether text is a URL or a path, not a name.
func IsAddress(text string) bool {
	if strings.Contains(text, " ") {
		return false
	}
	return strings.Contains(text, "://") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "www.")
}

// leadsAway reports whether n is a link to another page.
func leadsAway(n *outline.Node) bool {
	if n.Href == "" {
		return false
	}
	if n.Href[0] == '#' {
		// A site that runs in one page names its other pages so.
		return strings.HasPrefix(n.Href, "#!") || strings.HasPrefix(n.Href, "#/")
	}
	scheme, _, _ := strings.Cut(n.Href, ":")
	return !strings.EqualFold(scheme, "javascript") && scheme != "mailto" && scheme != "tel"
}

// isTitled reports whether a link is, holds or is held by a heading.
func isTitled(p *outline.Page, link *outline.Node) bool {
	if link.Len() == 0 {
		return false
	}
	const levelsUp, nodesDown = 3, 12 // enough to get past the wrappers that only style it
	for n, up := link, 0; n != nil && up < levelsUp; n, up = n.Parent, up+1 {
		if n.Hints&outline.Title != 0 && n.Len() < 2*link.Len()+leadIn {
			return true
		}
	}
	for i := link.Index + 1; i < min(link.End, link.Index+nodesDown); i++ {
		if p.Nodes[i].Hints&outline.Title != 0 {
			return true
		}
	}
	return false
}

// servesHeading holds for a card that opens with a plain heading, has more to say, and links to
// one page only, by its picture or by "details". That link then stands in for a linked title.
func servesHeading(p *outline.Page, card, link *outline.Node) bool {
	if card.End-card.Index > cardNodes || card.LinkText*2 > card.Len() {
		return false // It is too large for a card, or is mostly links.
	}
	if link.Len() > longButton || inSentence(p, link) {
		return false // The link is no button.
	}
	hasPlainHeading := false
	for i := card.Index + 1; i < card.End; i++ {
		n := &p.Nodes[i]
		if leadsAway(n) && n.Href != link.Href {
			return false
		}
		// An h1 is the heading of the whole page.
		isHeading := n.Hints&outline.Title != 0 && n.Tag != atom.H1 && n.Len() > 0
		if isHeading && n.From-card.From < adjacent {
			hasPlainHeading = n.LinkText == 0 && !link.Contains(n)
		}
	}
	return hasPlainHeading
}

// inSentence reports whether words come before a link on its line.
func inSentence(p *outline.Page, link *outline.Node) bool {
	before := p.Text[max(0, link.From-sentenceLag):link.From]
	return len(before) == sentenceLag && !strings.Contains(before, "\n")
}
