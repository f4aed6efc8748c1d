package region

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file has the signs for and against a list's being the records. A weight over 1 raises the list's
// score, and one under 1 lowers it. [Explain] reports them by their names.

// A signal multiplies a list's score by its weight, to the power of the share of items that show it.
type signal struct {
	name   string
	weight float64
	holds  func(*scorer, Item) bool
}

func inZone(hint outline.Hint) func(*scorer, Item) bool {
	return func(_ *scorer, it Item) bool { return it.First.Zone&hint != 0 }
}

// itemSignals are about where an item stands, and what it holds.
var itemSignals = []signal{
	{"in a menu", 0.1, inZone(outline.Menu)},
	{"in a sidebar", 0.2, inZone(outline.Aside)},
	{"in the page's header or footer", 0.15, inZone(outline.Banner)},
	{"an advert", 0.2, inZone(outline.Advert)},
	{"marked as paid for", 0.4, func(_ *scorer, it Item) bool { return it.First.Badged }},
	{"only suggested", 0.2, inZone(outline.Offer)},
	{"in a pager", 0.3, inZone(outline.Pager)},
	{"among results", 1.8, inZone(outline.Result)},
	{"in the main content", 1.2, inZone(outline.Main)},
	{"marked as an item", 1.4, func(_ *scorer, it Item) bool { return it.First.Hints&outline.Item != 0 }},
	{"only links", 0.45, func(_ *scorer, it Item) bool { return it.onlyLinks() }},
	{"a row under column names", 2.2, (*scorer).isUnderColumnNames},
	{"holds the query", 1.5, func(s *scorer, it Item) bool { return s.query.isIn(it) }},
	{"only links, and not the query's", 0.3, (*scorer).isUnrelatedLink},
	{"one of a row's buttons", 0.2, func(_ *scorer, it Item) bool { return it.isButtonInRow() }},
	{"holds a form", 0.6, func(s *scorer, it Item) bool { return it.First.Fields > 0 && Header(s.page, it.First) == nil }},
	{"is a form", 0.3, func(_ *scorer, it Item) bool { return it.First.Fields > 1 && it.First.Tag == atom.Tr }},
	{"has no link", 0.25, func(_ *scorer, it Item) bool { return it.Link == nil }},
	{"mostly links, none its own", 0.2, func(_ *scorer, it Item) bool { return it.Link == nil && isMostlyLinks(it.First) }},
	{"plain data under a name", 2.5, (*scorer).isPlainData},
}

// linkSignals are about how much an item's link looks like its title. They need an item that has a link.
var linkSignals = []signal{
	{"a heading", 1.8, func(s *scorer, it Item) bool { return isTitled(s.page, it.Link) }},
	{"serves a heading that is no link", 2.2, func(s *scorer, it Item) bool { return servesHeading(s.page, it.First, it.Link) }},
	{"heads a whole post", 2.5, (*scorer).headsPost},
	{"a byline", 0.5, func(_ *scorer, it Item) bool { return (linkZone(it)|it.Link.Hints)&outline.Byline != 0 }},
	{"in the item's menu", 0.4, func(_ *scorer, it Item) bool { return linkZone(it)&(outline.Menu|outline.Aside|outline.Pager) != 0 }},
	{"one of a list of links", 0.4, func(_ *scorer, it Item) bool { return it.listsLinks() }},
	{"in the column of titles", 2, func(s *scorer, it Item) bool { return linksTitleColumn(s.page, it) }},
	{"no text", 0.6, func(_ *scorer, it Item) bool { return it.Link.Len() == 0 }},
	{"a bare number", 0.4, (*scorer).isBareNumber},
	{"short text", 0.75, func(_ *scorer, it Item) bool { return it.Link.Len() < shortLink }},
	{"an address as text", 0.6, func(s *scorer, it Item) bool { return IsAddress(s.page.Raw(it.Link)) }},
	{"late in the item", 0.7, func(_ *scorer, it Item) bool { return (it.Link.From-it.First.From)*2 > it.len() }},
	{"inside a sentence", 0.4, func(s *scorer, it Item) bool { return inSentence(s.page, it.Link) }},
	{"a column name", 0.05, func(s *scorer, it Item) bool {
		return it.Link.Parent.Tag == atom.Th && isHeaderRow(s.page, it.Link.Parent.Parent)
	}},
	{"the same search again", 0.15, func(s *scorer, it Item) bool { return s.query.isRepeatedBy(it.Link.Href) }},
	{"on every answer", 0.05, (*scorer).isOnEveryAnswer},
}

// listSignals are about a list as a whole. Each that holds multiplies its score.
var listSignals = []struct {
	name   string
	weight float64
	holds  func(*scorer, List) bool
}{
	{"where earlier answers had their records", 4, func(s *scorer, l List) bool { return s.prior.hadRecordsAt(l.Path) }},
	{"where the site's other searches have theirs", 3, func(s *scorer, l List) bool {
		level, ok := s.prior.Beside[l.Path]
		return ok && level == l.Level && len(s.prior.Levels) == 0
	}},
	{"as many items as the page says", 2.5, func(s *scorer, l List) bool { return len(l.Items) == s.prior.Count }},
	{"one item, with no heading", 0.7, func(s *scorer, l List) bool {
		return len(l.Items) == 1 && (l.Items[0].Link == nil || !isTitled(s.page, l.Items[0].Link))
	}},
	{"the fields of cards", 0.05, (*scorer).repeatsLabels},
	{"straight after the results' heading", 4, func(s *scorer, l List) bool { return s.prior.announces(l.Items[0].First) }},
}

// linkZone is the hints that an item's link has from inside the item.
func linkZone(it Item) outline.Hint { return it.Link.Zone &^ it.First.Zone }

// isUnderColumnNames holds for a row of a table with a header, and for a tbody that groups one record's rows.
func (s *scorer) isUnderColumnNames(it Item) bool {
	row := it.First
	if row.Tag == atom.Tbody && row.HasChildren() {
		row = s.page.FirstChild(row)
	}
	return Header(s.page, row) != nil
}

// isUnrelatedLink holds for a bare link with no word of the query. That is likely a menu's, unless its
// list comes straight after the results' heading.
func (s *scorer) isUnrelatedLink(it Item) bool {
	if len(s.prior.Terms) == 0 || !it.onlyLinks() {
		return false
	}
	return !s.query.isIn(it) && !s.prior.announces(it.First.Parent)
}

// isPlainData holds for a row under column names, a box under a heading, or a line of labelled values, that leads nowhere.
func (s *scorer) isPlainData(it Item) bool {
	p, n := s.page, it.First
	if it.Link != nil {
		return false
	}
	isHeaded := n.HasChildren() && (Header(p, n) != nil || p.FirstChild(n).Hints&outline.Title != 0)
	if !isHeaded && !hasLabelledValues(p, n) {
		return false
	}
	for i := n.Index; n.LinkText > 0 && i < min(n.End, n.Index+cardNodes); i++ {
		if link := &p.Nodes[i]; link.Len() > 1 && leadsAway(link) {
			return false
		}
	}
	return true
}

// hasLabelledValues reports whether a short item reads like "Town: Ashby · Status: Active · Since: 2020".
func hasLabelledValues(p *outline.Page, n *outline.Node) bool {
	const leastLabels = 3
	return n.Tag == atom.Li && n.Len() < fullRecord && strings.Count(p.Raw(n), ": ") >= leastLabels
}

// headsPost holds for the linked heading of a long article. A blog shows few posts on a page, and the
// lists of links inside them would otherwise outscore them.
func (s *scorer) headsPost(it Item) bool {
	isPost := it.First.Hints&outline.Item != 0 && it.First.UnlinkedLen() > fullRecord
	return isPost && it.Link.From-it.First.From < leadIn && isTitled(s.page, it.Link)
}

// isBareNumber holds for a link that is only a number, as in a pager or a calendar. In a table's row it
// may well be the record's own.
func (s *scorer) isBareNumber(it Item) bool {
	if it.Link.Len() == 0 || it.First.Tag == atom.Tr {
		return false
	}
	return it.onlyLinks() && !strings.ContainsFunc(s.page.Raw(it.Link), unicode.IsLetter)
}

// isOnEveryAnswer holds for a link that empty answers have too, as a menu's. But one that stands where
// records have stood is a record all the same.
func (s *scorer) isOnEveryAnswer(it Item) bool {
	if s.prior.IsOnEveryAnswer == nil || !s.prior.IsOnEveryAnswer(it.Link.Href) {
		return false
	}
	return !s.prior.hadRecordsAt(s.template.slotOf(it.Link).path)
}

// repeatsLabels holds if a list's items are the lines of several cards: those of the second card
// begin with the same labels as those of the first.
func (s *scorer) repeatsLabels(l List) bool {
	const minLabels = 3
	first := l.Items[0].First
	secondCard := slices.IndexFunc(l.Items, func(it Item) bool { return it.First.Parent != first.Parent })
	if secondCard < minLabels || len(l.Items) < secondCard+minLabels || Header(s.page, l.Items[1].First) != nil {
		return false
	}
	for i := range minLabels {
		label := s.labelOf(l.Items[i])
		if !strings.ContainsFunc(label, unicode.IsLetter) || label != s.labelOf(l.Items[secondCard+i]) {
			return false
		}
		if i > 0 && label == s.labelOf(l.Items[0]) {
			return false // A card's labels differ from each other. These are records that open alike.
		}
	}
	return true
}

// labelOf returns the text of an item's first element, or else what it has before a colon, as in "Town: Ashby".
func (s *scorer) labelOf(it Item) string {
	if label := s.page.FirstChild(it.First); label != nil {
		return s.page.Raw(label)
	}
	text := s.page.Raw(it.First)
	return text[:max(0, strings.Index(text, ": "))]
}
