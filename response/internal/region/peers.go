package region

import (
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// A list is found by one place of its links in the template, but not every record has a link there. A pinned
// thread has it elsewhere in its markup, and a sealed case has none. This file finds such records among the
// siblings of those that were found, by comparing each with one of them, the model.

// withNeighbours adds to items those of their siblings that are records too.
func (t *template) withNeighbours(items []Item) []Item {
	model := items[len(items)/2]
	out := make([]Item, 0, len(items))
	for i := 0; i < len(items); {
		parent := items[i].First.Parent
		if parent == nil {
			return items
		}
		for n := t.page.FirstChild(parent); n != nil; n = t.page.After(n) {
			if i < len(items) && n == items[i].First {
				out, n = append(out, items[i]), items[i].Last
				i++
			} else if link := t.neighbourLink(n, model); link != nil {
				out = append(out, Item{First: n, Last: n, Link: link})
			} else if t.isPeer(n, model.First) {
				peer := t.withTailLike(Item{First: n, Last: n, Link: t.linkLike(n, model)}, model)
				out, n = append(out, peer), peer.Last
			}
		}
	}
	return out
}

// neighbourLink returns n's main link if n is a record whose link sits elsewhere than model's, as in the
// video or news blocks of a search engine. Otherwise it returns nil.
func (t *template) neighbourLink(n *outline.Node, model Item) *outline.Node {
	areBothResults := n.Hints&model.First.Hints&outline.Result != 0
	if n.Tag != model.First.Tag && !areBothResults || standsApart(n, model.First) {
		return nil
	}
	link := MainLink(t.page, n)
	if link == nil || standsApart(link, model.Link) {
		return nil
	}
	likeness, sameSlot := n.Shape.Likeness(model.First.Shape), t.inSameSlot(n, model.First)
	if sameSlot && likeness >= alike && n.Shape.Size() >= richShape {
		return link
	}
	// Where both links are headings, a looser likeness will do.
	isRelated := sameSlot || likeness >= related || areBothResults
	if isRelated && isTitled(t.page, link) && isTitled(t.page, model.Link) {
		return link
	}
	return nil
}

// standsApart reports whether n is in a menu, a pager or the like, and model is not.
func standsApart(n, model *outline.Node) bool {
	return (n.Zone&^model.Zone)&(outline.Chrome|outline.Pager) != 0
}

// isPeer reports whether n is a record like model, whatever links it has.
func (t *template) isPeer(n, model *outline.Node) bool {
	if n.Tag != model.Tag || n.Len() == 0 {
		return false
	}
	// A row of filters or a pager may stand among the records, and be built like them.
	if n.Fields > model.Fields || standsApart(n, model) {
		return false
	}
	switch {
	case n.Tag == atom.Tr:
		return t.isPeerRow(n, model)
	case n.Tag == atom.Tbody && n.HasChildren() && model.HasChildren():
		return t.isPeerRow(t.page.FirstChild(n), t.page.FirstChild(model))
	case t.isStripe(n, model):
		return true
	}
	return t.isUnlinkedPeer(n, model)
}

// isUnlinkedPeer reports whether n is built like model, but has no link.
func (t *template) isUnlinkedPeer(n, model *outline.Node) bool {
	if n.LinkText > 0 || !t.inSameSlot(n, model) {
		return false
	}
	// All the plain divs of a box share a slot, so that alone says nothing of one.
	if n.Class == 0 && n.Tag != atom.Li && n.Tag != atom.Article {
		return false
	}
	// In a list of bare links, an entry without one is a caption.
	if model.UnlinkedLen() < adjacent {
		return false
	}
	return n.Shape.Size() > 0 && n.Shape.Likeness(model.Shape) >= halfAlike
}

// isPeerRow reports whether a row of data fills the same columns as model.
func (t *template) isPeerRow(row, model *outline.Node) bool {
	p := t.page
	if !isDataRow(p, row) || isSecondRow(p, row) {
		return false
	}
	cells, differ := 0, 0
	cell, modelCell := p.FirstChild(row), &p.Nodes[min(model.Index+1, model.End-1)]
	for ; cell != nil && modelCell != nil; cell, modelCell = p.After(cell), p.After(modelCell) {
		if cell.Tag != modelCell.Tag || cell.Attr("colspan") != modelCell.Attr("colspan") {
			return false
		}
		cells++
		// The cell in which model has its link may well be empty in a row that has none.
		if (p.Raw(cell) == "") != (p.Raw(modelCell) == "") && modelCell.LinkText == 0 {
			differ++
		}
	}
	if hasSameWidth := cell == nil && modelCell == nil; !hasSameWidth || differ*3 > cells {
		return false
	}
	if Header(p, row) != nil {
		return true
	}
	// With no header, two columns may be a label and its value, and the first row may be the names.
	return cells > 2 && !row.IsFirstChild() && t.inSameSlot(row, model)
}

// withTailLike extends an item over the siblings that are like those after model's first element.
func (t *template) withTailLike(item, model Item) Item {
	for like := model.First; like != model.Last; {
		like = t.page.After(like)
		next := t.page.After(item.Last)
		if next == nil || !t.inSameSlot(next, like) {
			break
		}
		if next.LinkText > 0 || t.isPeer(next, model.First) {
			break // The next record begins here.
		}
		item.Last = next
	}
	return item
}

// linkLike returns n's link in the column where model has its own, or nil.
func (t *template) linkLike(n *outline.Node, model Item) *outline.Node {
	column := t.columnOf(model.Link, model.First)
	for i := n.Index; i < n.End; i++ {
		if link := &t.page.Nodes[i]; leadsAway(link) && t.columnOf(link, n) == column {
			return link
		}
	}
	return nil
}

// columnOf returns the number of the row's cell that holds n, or 0.
func (t *template) columnOf(n, row *outline.Node) int {
	for n != nil && n.Parent != row {
		n = n.Parent
	}
	if n == nil {
		return 0
	}
	return t.slotOf(n).column
}

// linksByColumn returns, for each column, the first safe link that each item has there, by the item's index.
func (t *template) linksByColumn(items []Item) []map[int]*outline.Node {
	var columns []map[int]*outline.Node
	for i, it := range items {
		for at := it.First.Index; at < it.First.End; at++ {
			link := &t.page.Nodes[at]
			if !leadsAway(link) || Acts(t.page, link, link.Href) {
				continue
			}
			column := t.columnOf(link, it.First)
			for len(columns) <= column {
				columns = append(columns, map[int]*outline.Node{})
			}
			if columns[column][i] == nil {
				columns[column][i] = link
			}
		}
	}
	return columns
}
