package region

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file turns each place in the template into the lists that it could be. A place that holds links shows
// where the records are, but not how far each reaches. That is found by widening them until they meet.

// proposer makes lists of a page's slots. It does not say how good they are.
type proposer struct {
	page     *outline.Page
	prior    *Prior
	template *template
}

func (p proposer) propose(s *slot) []List {
	if s.nodes[0].Tag != atom.A {
		return p.unlinked(s)
	}
	links := make([]*outline.Node, 0, len(s.nodes))
	for _, n := range s.nodes {
		// A record's picture and its title often lead to the same page, one after the other.
		if leadsAway(n) && (len(links) == 0 || links[len(links)-1].Href != n.Href) {
			links = append(links, n)
		}
	}
	switch {
	case len(links) == 0:
		return nil
	case len(links) == 1, p.areInOneRecord(s, links):
		return p.single(s, links[0])
	}
	return p.widened(s, links)
}

// areInOneRecord reports whether a slot's links all stand in one element of the kind that earlier answers had
// for their records. Widened only until they meet, they would cut that record up. They must be no more than
// those records had, since what passed for a record there may have been a group with one row.
func (p proposer) areInOneRecord(s *slot, links []*outline.Node) bool {
	if len(links) > p.prior.Links[s.path] {
		return false
	}
	record := links[0]
	for level := p.prior.Levels[s.path]; level > 0 && record.Parent != nil; level-- {
		record = record.Parent
	}
	return record.Contains(links[len(links)-1])
}

// widened takes each link up through its ancestors, and proposes the last level at which the links are
// still apart. A record may hold several links of one slot, so it goes on to propose a second level.
func (p proposer) widened(s *slot, links []*outline.Node) (lists []List) {
	const mergeShare = 0.8 // Once no more than this share of the items is left, they have begun to meet.
	items := make([]Item, len(links))
	for i, link := range links {
		items[i] = Item{First: link, Last: link, Link: link}
	}
	for level := 0; len(items) > 1 && len(lists) < 2; level++ {
		parents := parentsOf(items)
		if float64(len(parents)) <= mergeShare*float64(len(items)) || len(parents) == 1 {
			lists = append(lists, List{Items: p.withTails(items), Path: s.path, Level: level, Links: (len(links)-1)/len(items) + 1})
		}
		items = parents
	}
	return lists
}

// parentsOf widens each item to its parent, keeping the first link of those that meet.
func parentsOf(items []Item) []Item {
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
func (p proposer) single(s *slot, link *outline.Node) []List {
	const maxLevel = 7 // how far above its link a lone record may begin
	knownLevel, isKnown := p.prior.Levels[s.path]
	for n, level := link, 0; n.Parent != nil && level <= max(knownLevel, maxLevel); n, level = n.Parent, level+1 {
		isRecord := level == knownLevel
		if !isKnown {
			isRecord = isMarkedAsItem(n, link)
		}
		if isRecord {
			return []List{{Items: []Item{withDefinition(p.page, Item{First: n, Last: n, Link: link})}, Path: s.path, Level: level}}
		}
	}
	// Any link at all could be a list of one, so it must look like a record's, or the page must say that it has one.
	if p.prior.Count != 1 && !p.looksLikeRecordLink(link) {
		return nil
	}
	n, level := link.Parent, 1
	for ; !hasTextBeside(n, link) && n.Parent.Parent != nil; level++ { // An item must have a parent.
		n = n.Parent
	}
	return []List{{Items: []Item{{First: n, Last: n, Link: link}}, Path: s.path, Level: level}}
}

// isMarkedAsItem reports whether an element around a link is one thing of a list, by its tag or its class.
func isMarkedAsItem(n, link *outline.Node) bool {
	if n.Tag == atom.Li || n.Tag == atom.Tr || n.Tag == atom.Dl {
		return true
	}
	// A class such as "result-title" marks only a part of the record.
	return n.Hints&(outline.Item|outline.Result) != 0 && n.Hints&outline.Title == 0 && hasTextBeside(n, link)
}

// hasTextBeside reports whether an element around a link has more text than the link and the spaces at its sides.
func hasTextBeside(n, link *outline.Node) bool { return n.Len() > link.Len()+2 }

// looksLikeRecordLink reports whether a link is a heading, repeats a picture's link, or belongs to a card's heading.
func (p proposer) looksLikeRecordLink(link *outline.Node) bool {
	return isTitled(p.page, link) || p.followsItsPicture(link) || servesHeading(p.page, link.Parent, link)
}

// followsItsPicture holds for the second link in <a href=/7><img></a> <a href=/7>Oak</a>.
func (p proposer) followsItsPicture(link *outline.Node) bool {
	if link.Parent.Images == 0 || link.Len() == 0 {
		return false
	}
	return link.Index > 2 && p.page.Nodes[link.Index-2].Href == link.Href
}

// withDefinition extends a term over all of its definitions, however few of the other terms have so many.
func withDefinition(p *outline.Page, item Item) Item {
	if item.First.Tag != atom.Dt {
		return item
	}
	for n := p.After(item.Last); n != nil && n.Tag == atom.Dd; n = p.After(n) {
		item.Last = n
	}
	return item
}

// withTails extends items over the siblings that follow most of them, as an excerpt follows its heading
// where no element wraps the two.
func (p proposer) withTails(items []Item) []Item {
	type place struct {
		slot *slot
		nth  int // from 1, or anywhere
	}
	const anywhere = 0
	follows := map[place]int{} // how often each place is filled
	for i := range items {
		p.walkTail(items, i, func(n *outline.Node, nth int) bool {
			follows[place{p.template.slotOf(n), nth}]++
			follows[place{p.template.slotOf(n), anywhere}]++
			return true
		})
	}
	if len(follows) == 0 {
		return items
	}
	isUsual := func(n *outline.Node, nth int) bool { return follows[place{p.template.slotOf(n), nth}]*2 > len(items) }
	items = slices.Clone(items)
	for i := range items {
		// What stands between two items belongs to the first, in any order. After the last there may be
		// anything, so its tail ends at the first sibling that is out of place.
		endsAtNext := i+1 < len(items) && items[i+1].First.Parent == items[i].First.Parent
		p.walkTail(items, i, func(n *outline.Node, nth int) bool {
			if isUsual(n, nth) || endsAtNext && isUsual(n, anywhere) {
				items[i].Last = n
				return true
			}
			return endsAtNext
		})
	}
	return items
}

// walkTail visits the siblings after the ith item, counted from 1, up to the next record or until visit returns false.
func (p proposer) walkTail(items []Item, i int, visit func(n *outline.Node, nth int) bool) {
	const maxTail = 12
	first := items[i].First
	for n, nth := p.page.After(first), 1; n != nil && nth <= maxTail; n, nth = p.page.After(n), nth+1 {
		holdsNextItem := i+1 < len(items) && n.Contains(items[i+1].First)
		if holdsNextItem || p.template.isPeer(n, first) || !visit(n, nth) {
			return
		}
	}
}

// unlinked proposes rows or items that need no link to be records.
func (p proposer) unlinked(s *slot) []List {
	if !p.mayHoldRecords(s) {
		return nil
	}
	var items []Item
	for _, n := range s.nodes {
		if p.mayBeRecord(n) {
			items = append(items, withDefinition(p.page, Item{First: n, Last: n}))
		}
	}
	if len(items) == 0 {
		return nil
	}
	return []List{{Items: items, Path: s.path}}
}

// mayHoldRecords reports whether there is any sign that a slot's elements are records. Without links to
// go by, every run of paragraphs would otherwise be a list.
func (p proposer) mayHoldRecords(s *slot) bool {
	first, count := s.nodes[0], len(s.nodes)
	isKnown := p.prior.hadRecordsAt(s.path)
	switch {
	case first.Tag == atom.Tr:
		return isKnown || count >= minRun || Header(p.page, s.nodes[count-1]) != nil
	case !outline.Block(first.Tag), s.column > 0:
		return false // A word in a line, or a cell in a row, is only a part of a record.
	case isKnown:
		return true
	case count == 1:
		return p.prior.Count == 1 && first.Hints&outline.Title == 0 && p.isMarkedAsRecords(s)
	case count == p.prior.Count, p.isMarkedAsRecords(s):
		return true
	}
	hasParts := first.Shape.Size() >= 2
	return count >= minRun && (hasParts || hasLabelledValues(p.page, first))
}

// isMarkedAsRecords reports whether a slot's markup says that its elements are the things of a list.
func (p proposer) isMarkedAsRecords(s *slot) bool {
	first, last := s.nodes[0], s.nodes[len(s.nodes)-1]
	switch {
	case first.Hints&(outline.Result|outline.Item) != 0:
		return true
	case first.Tag == atom.Li && first.Parent.Zone&outline.Result != 0:
		return true
	case len(s.nodes) == 1:
		return false
	case first.Tag == atom.Dt && first.Parent.Contains(last):
		return true // They are the terms of one list.
	}
	// They are cards, which open with a heading and have more.
	return first.End > first.Index+2 && p.page.FirstChild(first).Hints&outline.Title != 0
}

// mayBeRecord reports whether an element of such a slot has text, and is neither a part of a form nor a row of names.
func (p proposer) mayBeRecord(n *outline.Node) bool {
	if n.Len() == 0 {
		return false
	}
	// A row under column names may have a box, as for a quantity, and still be a record.
	if n.Fields > 0 && Header(p.page, n) == nil {
		return false
	}
	return n.Tag != atom.Tr || isDataRow(p.page, n)
}
