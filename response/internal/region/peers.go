package region

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// A list is found by its links, but a record needs none. These are the rules for rows that lack one.

// isPeer reports whether n is a record like model, whatever links it has.
func (f *finder) isPeer(n, model *outline.Node) bool {
	if n.Tag != model.Tag || n.Len() == 0 || n.Fields > model.Fields || (n.Zone&^model.Zone)&(outline.Chrome|outline.Pager) != 0 {
		return false
	}
	if n.Tag == atom.Tr {
		return f.isPeerRow(n, model)
	}
	if n.Tag == atom.Tbody && n.End > n.Index+1 && model.End > model.Index+1 {
		return f.isPeerRow(&f.Nodes[n.Index+1], &f.Nodes[model.Index+1])
	}
	if f.isStripe(n, model) {
		return true
	}
	if f.slotOf[n.Index] != f.slotOf[model.Index] || n.Class == 0 && n.Tag != atom.Li && n.Tag != atom.Article || model.Len()-model.LinkText < adjacent {
		return false
	}
	return n.LinkText == 0 && n.Shape.Size() > 0 && n.Shape.Likeness(model.Shape) >= 0.5
}

// Stem is an address up to its last part.
func Stem(href string) string {
	return href[:strings.LastIndexAny(strings.TrimSuffix(href, "/"), "/=")+1]
}

// isPeerRow holds for a row that fills the same columns as model.
func (f *finder) isPeerRow(row, model *outline.Node) bool {
	if !isDataRow(f.Page, row) || isSecondRow(f.Page, row) {
		return false
	}
	cells, differ := 0, 0
	a, b := &f.Nodes[row.Index+1], &f.Nodes[min(model.Index+1, model.End-1)]
	for ; a != nil && b != nil; a, b = f.After(a), f.After(b) {
		if a.Tag != b.Tag || a.Attr("colspan") != b.Attr("colspan") {
			return false
		}
		if cells++; (f.Raw(a) == "") != (f.Raw(b) == "") && b.LinkText == 0 {
			differ++
		}
	}
	if a != nil || b != nil || differ*3 > cells {
		return false
	}
	// With no header, two columns may be a label and its value, and the first row may be the names.
	return Header(f.Page, row) != nil || cells > 2 && row.Index > row.Parent.Index+1 && f.slotOf[row.Index] == f.slotOf[model.Index]
}

// linkLike is n's link in the place where model has its own, or nil.
func (f *finder) linkLike(n *outline.Node, model Item) *outline.Node {
	column := f.columnOf(model.Link, model.First)
	for i := n.Index; i < n.End; i++ {
		if link := &f.Nodes[i]; leadsAway(link) && f.columnOf(link, n) == column {
			return link
		}
	}
	return nil
}

// columnOf is the number of the row's cell that holds n, or 0.
func (f *finder) columnOf(n, row *outline.Node) int {
	for n != nil && n.Parent != row {
		n = n.Parent
	}
	if n == nil {
		return 0
	}
	return f.slotOf[n.Index].column
}

// withTailLike extends an item over the siblings that are like those of model's tail.
func (f *finder) withTailLike(item, model Item) Item {
	for like := model.First; like != model.Last; {
		like = f.After(like)
		next := f.After(item.Last)
		if next == nil || f.slotOf[next.Index] != f.slotOf[like.Index] || next.LinkText > 0 || f.isPeer(next, model.First) {
			break
		}
		item.Last = next
	}
	return item
}

// linkRows gives table rows that were found without links those that some of them have: the links of
// the best column in which few rows lead to the same page.
func (f *finder) linkRows(items []Item) {
	if items[0].First.Tag != atom.Tr {
		return
	}
	best, top := map[int]*outline.Node(nil), 0.0
	for _, links := range f.linksByColumn(items) {
		seen, linked := map[string]bool{}, make([]Item, 0, len(links))
		for i, it := range items {
			if link := links[i]; link != nil && !f.searchesAgain(link.Href) {
				seen[link.Href], linked = true, append(linked, Item{First: it.First, Last: it.Last, Link: link})
			}
		}
		if len(seen)*4 < len(links)*3 || len(linked) == 0 {
			continue
		}
		if score := float64(len(linked)) * f.weigh(linkSignals, sampleOf(linked)); score > top {
			best, top = links, score
		}
	}
	for i, link := range best {
		items[i].Link, items[i].LinkedLate = link, true
	}
}

// linksByColumn has, for each column, the first link of each item that has one there.
func (f *finder) linksByColumn(items []Item) []map[int]*outline.Node {
	var columns []map[int]*outline.Node
	for i, it := range items {
		for at := it.First.Index; at < it.First.End; at++ {
			link := &f.Nodes[at]
			if !leadsAway(link) || Acts(f.Page, link, link.Href) {
				continue
			}
			column := f.columnOf(link, it.First)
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

// Acts reports whether going to a control's address may change something on the site.
func Acts(p *outline.Page, control *outline.Node, ref string) bool {
	return acting.Link(p.Resolve(ref), p.Label(control))
}
