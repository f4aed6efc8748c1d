// Package region finds a page's main list of records.
//
// Every place in the template that holds links proposes a list: each link, widened to the largest
// subtree that holds no other. The proposals are scored by how much they say and by how much their
// links look like titles. The best then takes in the neighbours that are built differently.
package region

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// Item is one record: a run of siblings, most often of one.
type Item struct {
	First, Last *outline.Node
	Link        *outline.Node // its main link, or nil
	LinkedLate  bool          // it was found as a row without a link
}

func (it Item) onlyLinks() bool {
	n := it.First
	return n == it.Last && n.Images == 0 && (n.Len()-n.LinkText < adjacent || it.listsLinks() && n.LinkText*3 > n.Len()*2)
}

// isButtonInRow holds for a short link that shares a cell with others, in a row that says more than they do.
func (it Item) isButtonInRow() bool {
	cell := it.First.Parent
	return it.First == it.Link && it.Link.Len() <= longButton && cell.Tag == atom.Td && cell.LinkText > it.Link.Len() &&
		cell.LinkText <= maxButtons*longButton && cell.Parent.Len()-cell.Parent.LinkText > longButton
}

// maxButtons is the most that one cell is taken to hold.
const maxButtons = 5

// listsLinks reports whether the item's link is just one of a list inside it.
func (it Item) listsLinks() bool {
	if it.Link == nil {
		return false
	}
	li := it.Link.Parent
	return li.Tag == atom.Li && li.Index > it.First.Index && li.Len() <= it.Link.Len()+2*adjacent && li.Parent.LinkText > li.LinkText &&
		li.Hints&outline.Title == 0
}

// List is a page's records, in document order.
type List struct {
	Items []Item
	Score float64 // compare with Plausible and Strong
	Path  uint64  // the place of its links in the template
	Level int     // how far an item stands above its link

	Matching int  // how many of its first items hold a word of the query
	Titled   bool // its links are headings
}

// SaysMoreThanLinks reports whether a list could pass for records by its own look, which a menu cannot.
func (l List) SaysMoreThanLinks() bool { return l.Score >= Plausible && !l.Items[0].onlyLinks() }

// Scores that tell how sure a list is.
const (
	Plausible = 8  // more than a menu
	Strong    = 90 // several full records
)

// Prior is what is known beyond the page's structure. Its zero value knows nothing.
type Prior struct {
	Levels   map[uint64]int         // List.Level by List.Path, from earlier answers
	Beside   map[uint64]int         // the same, from the site's other searches
	Refuted  map[uint64]bool        // by List.Path, the lists that have proved not to be the records
	Template func(href string) bool // whether a link is there whatever the query
	Count    int                    // how many records the page says it shows
	Size     int                    // how many a full page has had, or 0
	Heading  int                    // where in the text the line that announces the results ends, or 0
	Terms    []string               // the words searched for, in lower case
	Choices  []string               // the names of the form's fields that have options

	from, to int    // the part of the text to look in; all of it if to is 0
	skip     [2]int // the start and end of a part not to look in
}

// How much of their kinds of element two subtrees share: see [outline.Shape.Likeness].
const (
	twins     = 0.8 // cells of one grid
	alike     = 0.6 // records of one list, of which some lack a picture or a price
	related   = 0.3 // records of different kinds, such as a video among pages
	richShape = 3   // kinds of element, below which any two look alike
)

const (
	mergeShare = 0.8 // once widening leaves no more than this share of the items, it has gone past the records
	maxLevel   = 7   // how far above its link a lone record may begin
	minRun     = 3   // fewer unlinked siblings are as likely to be the layout
)

type finder struct {
	*outline.Page
	prior  Prior
	slotOf []*slot
	lower  string // the page's text, if there are terms to look for
}

// Find returns the likeliest list, which may be empty or implausible. If its length is not what the
// page states, or what the other pages have, a rival in the same place that has that length is taken.
func Find(p *outline.Page, prior Prior) List {
	f, ranked := rank(p, prior)
	if len(ranked) == 0 {
		return List{}
	}
	best := f.finish(ranked[0])
	want := prior.Count
	if want == 0 && (len(best.Items) > prior.Size || len(best.Items)*2 == prior.Size) {
		want = prior.Size
	}
	if want < 2 || len(best.Items) == want {
		return best
	}
	const leastShare = 0.25 // of the best score
	for _, rival := range ranked[1:] {
		if rival.Score < best.Score*leastShare || !coversMost(rival, best) {
			continue
		}
		if rival = f.finish(rival); len(rival.Items) == want {
			return rival
		}
	}
	return best
}

// FindBetween is Find for the part of the page between two places in its text.
func FindBetween(p *outline.Page, prior Prior, from, to int) List {
	prior.from, prior.to = from, to
	list := Find(p, prior)
	list.Items = slices.DeleteFunc(list.Items, func(it Item) bool { return !prior.admits(it.First) })
	return list
}

func (p Prior) admits(n *outline.Node) bool { return p.to == 0 || p.from <= n.From+1 && n.From < p.to }

// coversMost reports whether two lists are ways to divide much the same text.
func coversMost(a, b List) bool {
	span := func(l List) (from, to int) { return l.Items[0].First.From, l.Items[len(l.Items)-1].Last.To }
	fromA, toA := span(a)
	fromB, toB := span(b)
	return (min(toA, toB)-max(fromA, fromB))*3 > (max(toA, toB)-min(fromA, fromB))*2
}

// finish takes in the records that a proposal lacks, and drops the strangers.
func (f *finder) finish(list List) List {
	if list.Items[0].Link != nil {
		list.Titled = isTitled(f.Page, list.Items[0].Link)
		list.Items = f.adoptNeighbours(withoutMenus(list.Items))
		for i, it := range list.Items {
			list.Items[i] = f.withDefinition(it)
		}
		list.Items = without(list.Items, func(it Item) bool {
			return it.First.Badged || it.First.Hints&outline.Advert != 0 || it.Link != nil && it.Link.Hints&outline.Advert != 0
		})
		list.Items = without(list.Items, func(it Item) bool { return it.Link != nil && f.searchesAgain(it.Link.Href) })
		f.rowsOfGroups(list.Items)
	} else {
		f.linkRows(list.Items)
	}
	list.Items = f.withFurtherRows(list.Items)
	for _, it := range list.Items[:min(len(list.Items), sampleSize)] {
		if f.holdsQuery(it) {
			list.Matching++
		}
	}
	return list
}

// maxCandidates is how many lists are kept in mind.
const maxCandidates = 4

// rank returns the best proposals, the earlier first on a tie.
func rank(p *outline.Page, prior Prior) (*finder, []List) {
	f := &finder{Page: p, prior: prior}
	if len(prior.Terms) > 0 {
		f.lower = lowerInPlace(p.Text)
	}
	var slots []*slot
	slots, f.slotOf = f.assignSlots()
	var ranked []List
	for _, s := range slots {
		if prior.to > 0 {
			s = &slot{column: s.column, path: s.path, nodes: slices.DeleteFunc(slices.Clone(s.nodes), func(n *outline.Node) bool { return !prior.admits(n) })}
			if len(s.nodes) == 0 {
				continue
			}
		}
		for _, list := range f.propose(s) {
			if list.Items = f.withoutFacets(list.Items); len(list.Items) == 0 || prior.rulesOut(list) {
				continue
			}
			list.Score = f.score(list)
			at := len(ranked)
			for at > 0 && ranked[at-1].Score < list.Score {
				at--
			}
			if at < maxCandidates && list.Score > 0 {
				ranked = slices.Insert(ranked, at, list)[:min(len(ranked)+1, maxCandidates)]
			}
		}
	}
	return f, ranked
}

// without drops the items that are strangers to the list. What most items are, the list is.
func without(items []Item, stranger func(Item) bool) []Item {
	if kept := slices.DeleteFunc(slices.Clone(items), stranger); len(kept)*2 >= len(items) {
		return kept
	}
	return items
}

func (f *finder) propose(s *slot) []List {
	if s.nodes[0].Tag != atom.A {
		return f.unlinked(s)
	}
	links := make([]*outline.Node, 0, len(s.nodes))
	for _, n := range s.nodes {
		if leadsAway(n) && (len(links) == 0 || links[len(links)-1].Href != n.Href) {
			links = append(links, n)
		}
	}
	switch len(links) {
	case 0:
		return nil
	case 1:
		return f.single(s, links[0])
	}
	items := make([]Item, len(links))
	for i, link := range links {
		items[i] = Item{First: link, Last: link, Link: link}
	}
	// An item may hold several links of one slot, so a second list keeps each parent's first.
	var lists []List
	for level := 0; len(items) > 1 && len(lists) < 2; level++ {
		parents := f.parents(items)
		if float64(len(parents)) <= mergeShare*float64(len(items)) || len(parents) == 1 {
			lists = append(lists, List{Items: f.withTails(items), Path: s.path, Level: level})
		}
		items = parents
	}
	return lists
}

// parents widens each item to its parent, keeping the first link of those that meet.
func (f *finder) parents(items []Item) []Item {
	out := make([]Item, 0, len(items))
	for _, item := range items {
		if parent := item.First.Parent; len(out) == 0 || out[len(out)-1].First != parent {
			out = append(out, Item{First: parent, Last: parent, Link: item.Link})
		}
	}
	return out
}

// single proposes a list of one. With no neighbour to show where the record ends, it takes the
// level of earlier answers, or else the nearest ancestor that is marked up as an item.
func (f *finder) single(s *slot, link *outline.Node) []List {
	known, learned := f.prior.Levels[s.path]
	n := link
	for level := 0; n.Parent != nil && level <= max(known, maxLevel); level, n = level+1, n.Parent {
		marked := n.Hints&(outline.Item|outline.Result) != 0 && n.Hints&outline.Title == 0 && n.Len() > link.Len()+2
		if learned && level == known || !learned && (marked || n.Tag == atom.Li || n.Tag == atom.Tr || n.Tag == atom.Dl) {
			return []List{{Items: []Item{f.withDefinition(Item{First: n, Last: n, Link: link})}, Path: s.path, Level: level}}
		}
	}
	pictured := link.Parent.Images > 0 && link.Len() > 0 && link.Index > 2 && f.Nodes[link.Index-2].Href == link.Href
	if !isTitled(f.Page, link) && !pictured && !f.servesHeading(link.Parent, link) && f.prior.Count != 1 {
		return nil
	}
	n, level := link.Parent, 1
	for ; n.Len() <= link.Len()+2 && n.Parent.Parent != nil; level++ { // an item has a parent
		n = n.Parent
	}
	return []List{{Items: []Item{{First: n, Last: n, Link: link}}, Path: s.path, Level: level}}
}

// withDefinition extends a term over all of its definitions, however few of the other terms have so many.
func (f *finder) withDefinition(item Item) Item {
	for n := f.After(item.Last); item.First.Tag == atom.Dt && n != nil && n.Tag == atom.Dd; n = f.After(n) {
		item.Last = n
	}
	return item
}

// maxTail is the most siblings that a record may have after its first.
const maxTail = 12

// withTails extends items over the siblings that follow most of them, as dd follows dt.
func (f *finder) withTails(items []Item) []Item {
	tail := func(i int, visit func(*outline.Node) bool) {
		n := f.After(items[i].First)
		for range maxTail {
			if n == nil || i+1 < len(items) && n.Contains(items[i+1].First) || f.isPeer(n, items[i].First) || !visit(n) {
				return
			}
			n = f.After(n)
		}
	}
	type place struct {
		slot *slot
		nth  int
	}
	follows := map[place]int{}
	for i := range items {
		nth := 0
		tail(i, func(n *outline.Node) bool {
			nth++
			follows[place{f.slotOf[n.Index], nth}]++
			follows[place{f.slotOf[n.Index], 0}]++
			return true
		})
	}
	if len(follows) == 0 {
		return items
	}
	items = slices.Clone(items)
	for i := range items {
		nth, closed := 0, i+1 < len(items) && items[i+1].First.Parent == items[i].First.Parent
		tail(i, func(n *outline.Node) bool {
			nth++
			s := f.slotOf[n.Index]
			usual := follows[place{s, nth}]*2 > len(items) || closed && follows[place{s, 0}]*2 > len(items)
			if usual {
				items[i].Last = n
			}
			return usual || closed
		})
	}
	return items
}

// unlinked proposes rows or items that need no link to be records.
func (f *finder) unlinked(s *slot) []List {
	first := s.nodes[0]
	marked := first.Hints&(outline.Result|outline.Item) != 0 || first.Tag == atom.Li && first.Parent.Zone&outline.Result != 0 ||
		len(s.nodes) > 1 && (first.Tag == atom.Dt && first.Parent.Contains(s.nodes[len(s.nodes)-1]) ||
			first.End > first.Index+2 && f.Nodes[first.Index+1].Hints&outline.Title != 0)
	_, learned := f.prior.Levels[s.path]
	switch {
	case first.Tag == atom.Tr:
		if !learned && len(s.nodes) < minRun && Header(f.Page, s.nodes[len(s.nodes)-1]) == nil {
			return nil
		}
	case !outline.Block(first.Tag) || s.column > 0:
		return nil
	case learned:
	case len(s.nodes) == 1 && (!marked || f.prior.Count != 1 || first.Hints&outline.Title != 0):
		return nil
	case !marked && len(s.nodes) != f.prior.Count && (len(s.nodes) < minRun || first.Shape.Size() < 2 && !f.hasLabelledValues(first)):
		return nil
	}
	var items []Item
	for _, n := range s.nodes {
		if n.Len() > 0 && (n.Fields == 0 || Header(f.Page, n) != nil) && (n.Tag != atom.Tr || isDataRow(f.Page, n)) {
			items = append(items, f.withDefinition(Item{First: n, Last: n}))
		}
	}
	if len(items) == 0 {
		return nil
	}
	return []List{{Items: items, Path: s.path}}
}

// withoutMenus drops lists of bare links from among fuller records. On a page without class names,
// a menu has the same place in the template as the results.
func withoutMenus(items []Item) []Item {
	full := map[*outline.Node]bool{}
	for _, it := range items {
		if !it.onlyLinks() {
			full[it.First.Parent] = true
		}
	}
	if len(full) == 0 {
		return items
	}
	return slices.DeleteFunc(items, func(it Item) bool { return !full[it.First.Parent] })
}

// adoptNeighbours adds the items' siblings whose title link sits elsewhere in their markup: pinned
// threads, and the video or news blocks of a search engine.
func (f *finder) adoptNeighbours(items []Item) []Item {
	model := items[len(items)/2]
	out := make([]Item, 0, len(items))
	for i := 0; i < len(items); {
		parent := items[i].First.Parent
		if parent == nil {
			return items
		}
		for n := &f.Nodes[parent.Index+1]; n != nil; n = f.After(n) {
			if i < len(items) && n == items[i].First {
				out, n = append(out, items[i]), items[i].Last
				i++
			} else if link := f.neighbourLink(n, model); link != nil {
				out = append(out, Item{First: n, Last: n, Link: link})
			} else if f.isPeer(n, model.First) {
				peer := f.withTailLike(Item{First: n, Last: n, Link: f.linkLike(n, model)}, model)
				out, n = append(out, peer), peer.Last
			}
		}
	}
	return out
}

func (f *finder) neighbourLink(n *outline.Node, model Item) *outline.Node {
	if n.Tag != model.First.Tag && n.Hints&model.First.Hints&outline.Result == 0 || (n.Zone&^model.First.Zone)&(outline.Chrome|outline.Pager) != 0 {
		return nil
	}
	link := MainLink(f.Page, n)
	if link == nil || link.Zone&^model.Link.Zone&(outline.Chrome|outline.Pager) != 0 {
		return nil
	}
	likeness, sameSlot := n.Shape.Likeness(model.First.Shape), f.slotOf[n.Index] == f.slotOf[model.First.Index]
	headed := isTitled(f.Page, link) && isTitled(f.Page, model.Link)
	if sameSlot && likeness >= alike && n.Shape.Size() >= richShape || headed && (sameSlot || likeness >= related || n.Hints&model.First.Hints&outline.Result != 0) {
		return link
	}
	return nil
}
