package response

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file collects all the links of a record, from its row and from its own page. Which of them is its main link is
// decided elsewhere.

// Link is a link in a record.
type Link struct {
	Text string `json:"text"` // its words, or else those that stand in for its picture
	URL  string `json:"url"`
}

// withLinks adds the links among a record's nodes to those that it has.
func withLinks(x *Exchange, links []Link, p *outline.Page, nodes []outline.Node) []Link {
	for i := range nodes {
		if link, ok := readRecordLink(p, &nodes[i]); ok {
			links = withLink(x, links, link)
		}
	}
	return links
}

// readRecordLink reports false for an element that leads to no other document. It does so too for a command, such as
// "/delete?id=7", whose address says nothing about the record and may hold a token against forgery.
func readRecordLink(p *outline.Page, n *outline.Node) (Link, bool) {
	if n.Href == "" || n.Href[0] == '#' {
		return Link{}, false
	}
	address := p.Resolve(n.Href)
	if address == "" || acting.Address(address) {
		return Link{}, false
	}
	return Link{Text: outline.Line(p.Label(n)), URL: strings.Clone(weburl.Redact(address))}, true
}

// withLink adds a link unless it is there. A picture without words, beside a title that leads to the same
// place, is no second link.
func withLink(x *Exchange, links []Link, link Link) []Link {
	at := slices.IndexFunc(links, func(l Link) bool {
		eitherLacksText := l.Text == "" || link.Text == ""
		return l.URL == link.URL && (l.Text == link.Text || eitherLacksText)
	})
	switch {
	case at >= 0 && links[at].Text == "":
		links[at] = link
	case at >= 0:
	case len(links) == maxLinks:
		leaveOut(x, maxLinksNote)
	default:
		links = append(links, link)
	}
	return links
}

// joinLinks returns a new list with the links of both.
func joinLinks(x *Exchange, first, second []Link) []Link {
	links := slices.Clone(first)
	for _, link := range second {
		links = withLink(x, links, link)
	}
	return links
}

// contentLinks are the links of a record's own page, without those of the site's menus and sidebars.
func contentLinks(x *Exchange, p *outline.Page, main *outline.Node) (links []Link) {
	for i := main.Index + 1; i < main.End; i++ {
		if n := &p.Nodes[i]; surroundsContent(p, main, n) {
			i = n.End - 1
		} else if link, ok := readRecordLink(p, n); ok {
			links = withLink(x, links, link)
		}
	}
	return links
}
