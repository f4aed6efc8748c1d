package region

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// rowsOfGroups turns each item that is a tbody into its rows, so that the table's header names their cells.
func (f *finder) rowsOfGroups(items []Item) {
	for i, it := range items {
		if it.First.Tag != atom.Tbody || it.Last != it.First || it.First.End == it.First.Index+1 {
			continue
		}
		if rows := Cells(f.Page, it.First); Header(f.Page, rows[0]) != nil {
			items[i].First, items[i].Last = rows[0], rows[len(rows)-1]
		}
	}
}

// withFurtherRows extends records over the rows in which they go on. Such a row is indented. A row of
// one wide cell may as well be the heading of those below, so it counts only if every record has one.
func (f *finder) withFurtherRows(items []Item) []Item {
	if items[0].First.Tag != atom.Tr {
		return items
	}
	wide := len(items) > 1 && !slices.ContainsFunc(items, func(it Item) bool {
		next := f.After(it.First)
		return next == nil || !isSecondRow(f.Page, next)
	})
	out := items[:0]
	for i := 0; i < len(items); i++ {
		it := items[i]
		for n := f.After(it.Last); n != nil && it.First.Tag == atom.Tr && n.Zone&outline.Pager == 0; n = f.After(n) {
			isItem := i+1 < len(items) && n.Contains(items[i+1].First)
			if !f.isIndented(n, it.First) && (isItem || !wide || n != f.After(it.First)) || isItem && items[i+1].Link != nil {
				break
			}
			it.Last = n
			if isItem {
				i++
			}
		}
		out = append(out, it)
	}
	return out
}

// isIndented holds for a row that begins with an empty cell where first has text, and has fewer cells.
func (f *finder) isIndented(row, first *outline.Node) bool {
	if row.End == row.Index+1 || first.End == first.Index+1 || row.Len() == 0 || row.LinkText*2 > row.Len() {
		return false
	}
	cell := &f.Nodes[row.Index+1]
	return f.Raw(cell) == "" && cell.Images == 0 && f.Raw(&f.Nodes[first.Index+1]) != "" && len(Cells(f.Page, row)) < len(Cells(f.Page, first))
}

// maxSpan bounds the rows or columns that one cell covers.
const maxSpan = 256

// Span is a cell's colspan or rowspan, within that bound.
func Span(cell *outline.Node, attribute string) int {
	return min(dom.Span(cell.HTML, attribute), maxSpan)
}

// Grid lays rows out as a browser does: a cell is in every place that it spans. A gap is nil.
func Grid(p *outline.Page, rows []*outline.Node) [][]*outline.Node {
	grid := make([][]*outline.Node, len(rows))
	for y, row := range rows {
		x := 0
		for _, cell := range Cells(p, row) {
			for x < len(grid[y]) && grid[y][x] != nil {
				x++
			}
			end := min(x+Span(cell, "colspan"), maxSpan)
			for down := y; down < min(y+Span(cell, "rowspan"), len(rows)); down++ {
				grid[down] = append(grid[down], make([]*outline.Node, max(0, end-len(grid[down])))...)
				for across := x; across < end; across++ {
					grid[down][across] = cell
				}
			}
			x = end
		}
	}
	return grid
}
