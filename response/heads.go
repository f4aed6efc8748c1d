package response

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// The names of a list's columns need not be in its table. A grid that scrolls keeps them in a table of
// their own, and many lists are no tables at all. Wherever they are, they stand just above the first row,
// one short name for each of its cells.

// headedRow is a row's cells, each with the element that names its column.
type headedRow struct{ heads, cells []*outline.Node }

// headFinder finds those names for the items of one page, in order.
type headFinder struct {
	page  *outline.Page
	box   *outline.Node // that held the last item
	heads []*outline.Node
}

// columnsOf pairs an item's cells with their heads. The result is empty for a row that its own table's header has
// named, and for one that nothing names.
func (f *headFinder) columnsOf(item region.Item) headedRow {
	p, row := f.page, item.First
	if region.Header(p, row) != nil {
		return headedRow{}
	}
	if row.Tag == atom.Tbody && row.End > row.Index+1 {
		if first := &p.Nodes[row.Index+1]; region.Header(p, first) != nil {
			return headedRow{cells: region.Cells(p, row)}
		}
	}
	cells := cellsOf(p, item)
	if row.Parent != f.box {
		f.box = row.Parent
		// Rows in several boxes, as under headings, may share the heads above the first.
		if heads := headsAbove(p, item, cells); heads != nil {
			f.heads = heads
		}
	}
	if len(cells) != len(f.heads) {
		return headedRow{}
	}
	return headedRow{f.heads, cells}
}

// readUnderHeads reads a row by its heads. Without any, the cells are the rows of a tbody in a table with a header.
func (r *fieldReader) readUnderHeads(row headedRow) {
	if row.heads == nil && row.cells != nil {
		r.readTableRow(region.Item{First: row.cells[0], Last: row.cells[len(row.cells)-1]})
	}
	for i, head := range row.heads {
		name := r.columnName(head)
		// A narrow screen shows the name in each cell.
		r.add(name, strings.TrimPrefix(shownIn(r.page, row.cells[i]), name+":"))
	}
}

// cellsOf are an item's elements if it is a run of them, as in a CSS grid, or else the parts of its one element.
func cellsOf(p *outline.Page, item region.Item) (cells []*outline.Node) {
	switch first := item.First; {
	case first.Tag == atom.Tbody && first.End > first.Index+1:
		return region.Cells(p, &p.Nodes[first.Index+1])
	case first.Tag == atom.Tr:
		return region.Cells(p, first)
	case first == item.Last:
		return partsOf(p, first)
	}
	for n := item.First; n != nil && n.Index <= item.Last.Index; n = p.After(n) {
		cells = append(cells, n)
	}
	return cells
}

// partsOf are an element's children, below any wrappers.
func partsOf(p *outline.Page, n *outline.Node) []*outline.Node {
	parts := region.Cells(p, n)
	for len(parts) == 1 {
		parts = region.Cells(p, parts[0])
	}
	return parts
}

// headsAbove returns one head for each of the cells of a list's first item, or nil.
func headsAbove(p *outline.Page, item region.Item, cells []*outline.Node) []*outline.Node {
	const reach, gap = 400, 80 // elements, and bytes of text, between the heads and the row
	if len(cells) < 2 {
		return nil
	}
	if heads := runBefore(p, item.First, len(cells)); cells[0] == item.First && areHeads(p, heads, cells, true) {
		return heads
	}
	for i := item.First.Index - 1; i > max(item.First.Index-reach, 0); i-- {
		n := &p.Nodes[i]
		if n.Contains(item.First) {
			continue
		}
		if item.First.From-n.To > gap+maxHead*len(cells) {
			break
		}
		heads := region.Cells(p, n)
		for len(heads) > len(cells) && p.Label(heads[len(heads)-1]) == "" { // room for the scroll bar
			heads = heads[:len(heads)-1]
		}
		if item.First.From-n.To <= gap && areHeads(p, heads, cells, n.Tag == cells[0].Parent.Tag) {
			return heads
		}
	}
	return nil
}

// runBefore returns the count siblings before a node, in the page's order, or fewer if it has not as many.
func runBefore(p *outline.Page, n *outline.Node, count int) (run []*outline.Node) {
	for n = siblingBefore(p, n); n != nil && len(run) < count; n = siblingBefore(p, n) {
		run = append(run, n)
	}
	slices.Reverse(run)
	return run
}

// maxHead is the longest name of a column, in bytes.
const maxHead = 60

// areHeads reports whether some elements name these cells. The markup may say so. Otherwise they must be built
// like the cells and yet be plainly no record. inLikeBox says that they are in the same kind of element.
func areHeads(p *outline.Page, heads, cells []*outline.Node, inLikeBox bool) bool {
	if len(heads) != len(cells) || heads[0].Zone&^cells[0].Zone&(outline.Pager|outline.Aside) != 0 {
		return false
	}
	names := map[string]bool{}
	for _, head := range heads {
		if head.Len() > maxHead {
			return false
		}
		if textkind.IsName(p.Raw(head)) {
			names[p.Raw(head)] = true
		}
	}
	if len(names) < 2 || 2*len(names) < len(heads) {
		return false
	}
	if !slices.ContainsFunc(heads, func(head *outline.Node) bool { return !isMarkedHead(head) && p.Raw(head) != "" }) {
		return true
	}
	return inLikeBox && len(heads) >= minList && arePlainHeads(p, heads, cells)
}

// isMarkedHead reports whether the markup says that an element names a column.
func isMarkedHead(n *outline.Node) bool {
	if n.Tag == atom.Th || n.Attr("role") == "columnheader" {
		return true
	}
	return n.Parent.Parent != nil && n.Parent.Parent.Tag == atom.Thead
}

// arePlainHeads reports whether elements with no special markup name these cells. They must be words without numbers
// or controls, over cells of the same tags, of which some have numbers or links.
func arePlainHeads(p *outline.Page, heads, cells []*outline.Node) bool {
	differs := false
	for i, head := range heads {
		leadsAway := head.LinkText > 0 && !region.SortsBy(p, head)
		if leadsAway || head.Fields > 0 || strings.ContainsAny(p.Raw(head), "0123456789:") {
			return false
		}
		isBuiltOtherwise := head.Tag != cells[i].Tag && cells[i].Href == ""
		repeatsCell := p.Raw(head) != "" && p.Raw(head) == p.Raw(cells[i]) // as a record above a record may
		if isBuiltOtherwise || repeatsCell {
			return false
		}
		differs = differs || cells[i].LinkText > 0 || strings.ContainsFunc(p.Raw(cells[i]), textkind.IsDigit)
	}
	return differs
}

// withoutHeadRow drops a list's first item if it only names the columns of the others. A record with words such as
// "pending" in place of a number looks much the same, so it takes markup or two signs to tell.
func withoutHeadRow(p *outline.Page, list region.List) region.List {
	if len(list.Items) < 2 || region.Header(p, list.Items[0].First) != nil {
		return list
	}
	first, rows := list.Items[0], list.Items[1:]
	heads := cellsOf(p, first)
	if len(heads) < 2 || !areHeads(p, heads, cellsOf(p, rows[0]), true) {
		return list
	}
	signs := 0
	if !slices.ContainsFunc(rows, func(row region.Item) bool { return row.First.Attr("class") == first.First.Attr("class") }) {
		signs++
	}
	for column, head := range heads {
		isWordsToo := func(row region.Item) bool {
			cells := cellsOf(p, row)
			return len(cells) != len(heads) || cells[column].LinkText == 0 && !strings.ContainsFunc(p.Raw(cells[column]), textkind.IsDigit)
		}
		if isMarkedHead(head) || p.Raw(head) != "" && !slices.ContainsFunc(rows, isWordsToo) {
			signs++
		}
	}
	if signs > 1 {
		list.Items = rows
	}
	return list
}
