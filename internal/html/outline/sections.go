package outline

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Many pages have class names that mean nothing, but tell a reader what each part is.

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
	maxBadge   = 16
)

// readCaption marks what an element's own text says is an advert, a suggestion or a sidebar.
func (p *Page) readCaption(n *Node) {
	if n.Len() < 2 || n.Len() > maxHeading || n.LinkText > 0 || n.Parent.Href != "" {
		return
	}
	if (n.Tag == atom.Span || n.Tag == atom.Div || n.Tag == atom.Small) && n.Len() <= maxBadge && n.Hints&(Highlight|Title) == 0 &&
		lang.AdvertBadge.Has(strings.ToLower(strings.Trim(p.Raw(n), " ·:"))) {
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

// markSection hints what follows a heading: the next element, and those like it after that.
func (p *Page) markSection(heading *Node, hints Hint) {
	for heading.Parent.Parent != nil && heading.Parent.Len() <= heading.Len()+2 && heading.Parent.Hints&Aside == 0 {
		heading = heading.Parent
	}
	first := p.After(heading)
	for n := first; n != nil && n.Tag == first.Tag && n.Class == first.Class && n.Hints&(Title|Result) == 0 && n.captioned&hints != hints; n = p.After(n) {
		n.captioned |= hints
	}
}
