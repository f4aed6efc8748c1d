package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Many pages have class names that mean nothing, but tell a reader what each part is. This file takes
// hints from such words: a heading like "Related searches", or a badge like "Sponsored".

// sectionHeadings are how the headings of parts that are not the answer begin.
var sectionHeadings = []struct {
	hints   Hint
	phrases *lang.Concept
}{
	{Offer | Aside, lang.OfferHeading},
	{Aside, lang.AsideHeading},
}

const (
	maxHeading = 80 // bytes
	maxBadge   = 16 // bytes
)

// readCaption marks what an element's own text says is an advert, a suggestion or a sidebar.
func (p *Page) readCaption(n *Node) {
	if n.Len() < 2 || n.Len() > maxHeading {
		return
	}
	if n.LinkText > 0 || n.Parent.Href != "" {
		return // Linked text may be a record's title, which can say anything.
	}
	if p.isAdvertBadge(n) {
		for m := n; m != nil && !m.Badged; m = m.Parent {
			m.Badged = true
		}
	}
	if n.Hints&Title == 0 || n.Tag == atom.H1 {
		return
	}
	line := lang.Read(p.Raw(n))
	for _, section := range sectionHeadings {
		if section.phrases.Opens(line.Terms) {
			p.markSection(n, section.hints)
		}
	}
}

// isAdvertBadge reports whether an element is only a word such as "Ad". The same word in a title, or
// highlighted because it was searched for, is no badge.
func (p *Page) isAdvertBadge(n *Node) bool {
	isPlainBox := n.Tag == atom.Span || n.Tag == atom.Div || n.Tag == atom.Small
	if !isPlainBox || n.Len() > maxBadge || n.Hints&(Highlight|Title) != 0 {
		return false
	}
	return lang.AdvertBadge.Has(strings.ToLower(strings.Trim(p.Raw(n), " ·:")))
}

// markSection gives hints to what follows a heading: the next element, and those like it after that.
func (p *Page) markSection(heading *Node, hints Hint) {
	// A heading may have wrappers of its own, and the section then follows the outermost.
	for heading.Parent.Parent != nil && heading.Parent.Len() <= heading.Len()+2 && heading.Parent.Hints&Aside == 0 {
		heading = heading.Parent
	}
	first := p.After(heading)
	for n := first; n != nil && n.Tag == first.Tag && n.Class == first.Class; n = p.After(n) {
		if n.Hints&(Title|Result) != 0 {
			return // Another section begins, or the results do.
		}
		if n.captioned&hints == hints {
			return // The rest has been marked before, and stopping here keeps the work linear.
		}
		n.captioned |= hints
	}
}
