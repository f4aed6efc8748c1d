// Package region finds a page's main list of records.
//
// A page is made from a template, so its records stand in one place of that template, and are built alike.
// The search has four steps, and each has its own part:
//
//   - [template] groups the page's elements by their place in it (slots.go).
//   - [proposer] makes a list of each place: each link is widened to the largest subtree that holds no
//     other (propose.go). [facetFilter] drops the menus of facets (facets.go).
//   - [scorer] scores each list by how much it says, and by how much its links look like titles (score.go, signals.go).
//   - [finder] ranks the lists, and completes the best with the records that are built differently (find.go, peers.go).
package region

import (
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// Item is one record: a run of siblings, most often of one.
type Item struct {
	First, Last *outline.Node
	Link        *outline.Node // its main link, or nil
	LinkedLate  bool          // it was found as a row without a link, and given its link afterwards
}

// len is the length of the item's text, in bytes.
func (it Item) len() int { return it.Last.To - it.First.From }

// onlyLinks reports whether an item has next to nothing outside its links, as a menu's entry has.
func (it Item) onlyLinks() bool {
	n := it.First
	if n != it.Last || n.Images > 0 {
		return false
	}
	// An entry with a submenu may have a caption that is no link.
	return n.UnlinkedLen() < adjacent || it.listsLinks() && isMostlyLinks(n)
}

// isMostlyLinks reports whether over two thirds of an element's text is in links.
func isMostlyLinks(n *outline.Node) bool { return n.LinkText*3 > n.Len()*2 }

// isButtonInRow holds for a short link that shares a cell with others, as "View" does with "Edit", in a row
// that says more than they do.
func (it Item) isButtonInRow() bool {
	const maxButtons = 5 // in one cell
	cell := it.First.Parent
	if it.First != it.Link || it.Link.Len() > longButton || cell.Tag != atom.Td {
		return false
	}
	hasOtherButtons := cell.LinkText > it.Link.Len() && cell.LinkText <= maxButtons*longButton
	return hasOtherButtons && cell.Parent.UnlinkedLen() > longButton
}

// listsLinks reports whether the item's link is just one of a list inside it, such as a list of tags.
func (it Item) listsLinks() bool {
	if it.Link == nil {
		return false
	}
	li := it.Link.Parent
	if li.Tag != atom.Li || li.Index <= it.First.Index || li.Hints&outline.Title != 0 {
		return false
	}
	fillsEntry := li.Len() <= it.Link.Len()+2*adjacent
	return fillsEntry && li.Parent.LinkText > li.LinkText
}

// List is a page's records, in document order.
type List struct {
	Items []Item
	Score float64 // compare with Plausible and Strong
	Path  uint64  // the place of its links in the template
	Level int     // how far an item stands above its link
	Links int     // how many links of that place an item has on average, rounded up

	Matching int  // how many of its first items hold a word of the query
	Titled   bool // its links are headings
}

// SaysMoreThanLinks reports whether a list could pass for records by its own look, which a menu cannot.
func (l List) SaysMoreThanLinks() bool { return l.Score >= Plausible && !l.Items[0].onlyLinks() }

// span is the part of the page's text that a list covers. The list must have items.
func (l List) span() span { return span{l.Items[0].First.From, l.Items[len(l.Items)-1].Last.To} }

// A span is a part of a page's text.
type span struct{ from, to int }

func (s span) overlaps(t span) bool { return s.from < t.to && t.from < s.to }

// isMuchOf reports whether two spans share over two thirds of what they cover together.
func (s span) isMuchOf(t span) bool {
	shared, together := min(s.to, t.to)-max(s.from, t.from), max(s.to, t.to)-min(s.from, t.from)
	return shared*3 > together*2
}

// Scores that tell how sure a list is.
const (
	Plausible = 8  // more than a menu
	Strong    = 90 // several full records
)

// Prior is what is known beyond the page's structure. Its zero value knows nothing.
type Prior struct {
	Levels          map[uint64]int         // List.Level by List.Path, from earlier answers
	Links           map[uint64]int         // List.Links, likewise
	Beside          map[uint64]int         // List.Level, from the site's other searches
	Refuted         map[uint64]bool        // by List.Path, the lists that have proved not to be the records
	IsOnEveryAnswer func(href string) bool // whether a link is there whatever the query
	Count           int                    // how many records the page says it shows
	Size            int                    // how many a full page has had, or 0
	Heading         int                    // where in the text the line that announces the results ends, or 0
	Terms           []string               // the words searched for, in lower case
	Choices         []string               // the names of the form's fields that have options

	within span // the part of the text to look in; all of it if this is zero
	skip   span // a part not to look in
}

// admits reports whether an element begins in the part of the text to look in.
func (p *Prior) admits(n *outline.Node) bool {
	return p.within.to == 0 || p.within.from <= n.From+1 && n.From < p.within.to
}

// rulesOut reports whether a list stands in a refuted place, or reaches into the text that is to be skipped.
func (p *Prior) rulesOut(list List) bool { return p.Refuted[list.Path] || list.span().overlaps(p.skip) }

// hadRecordsAt reports whether earlier answers had their records at a place in the template.
func (p *Prior) hadRecordsAt(path uint64) bool {
	_, had := p.Levels[path]
	return had
}

// announces reports whether n comes straight after the line that announces the results.
func (p *Prior) announces(n *outline.Node) bool {
	gap := n.From - p.Heading
	return p.Heading > 0 && gap >= 0 && gap < adjacent
}

// How much of their kinds of element two subtrees share: see [outline.Shape.Likeness].
const (
	twins     = 0.8 // cells of one grid
	alike     = 0.6 // records of one list, of which some lack a picture or a price
	halfAlike = 0.5 // a record with a link, and one without
	related   = 0.3 // records of different kinds, such as a video among pages
	richShape = 3   // kinds of element, below which any two look alike
)

// Sizes, in bytes of text unless they say otherwise.
const (
	fullRecord  = 400 // the length past which an item is no more of a record
	shortLink   = 14  // a word or two, as menus have
	longButton  = 24  // the most that a link such as "view details" has
	leadIn      = 40  // what may come before a title or share its heading: a rank, a date, a badge
	adjacent    = 4   // a gap that is only white space and punctuation
	sentenceLag = 16  // the text before a link, on its line, that puts it in a sentence
	cardNodes   = 64  // how many elements of an item are looked through
	minRun      = 3   // how many siblings with no link it takes to make a list; fewer are as likely to be the layout
)
