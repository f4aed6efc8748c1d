package region

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file reads a table's cells, and says what kind of row and column each is in.

// Cells lists a table row's cells.
func Cells(p *outline.Page, row *outline.Node) []*outline.Node {
	var cells []*outline.Node
	for i := row.Index + 1; i < row.End; i = p.Nodes[i].End {
		cells = append(cells, &p.Nodes[i])
	}
	return cells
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

// isDataRow reports whether a row has text in several cells, and is neither a header nor a footer.
func isDataRow(p *outline.Page, row *outline.Node) bool {
	filled := 0
	for i := row.Index + 1; i < row.End; i = p.Nodes[i].End {
		if p.Nodes[i].Len() > 0 {
			filled++
		}
	}
	return filled > 1 && row.Parent.Tag != atom.Tfoot && !isHeaderRow(p, row)
}

// isSecondRow holds for a row that goes on with the one above: it is one cell that spans
// columns, or an empty cell and one more.
func isSecondRow(p *outline.Page, row *outline.Node) bool {
	first := p.FirstChild(row)
	if first == nil {
		return false
	}
	second := p.After(first)
	if second == nil {
		return first.Attr("colspan") != ""
	}
	return !first.HasChildren() && p.Raw(first) == "" && second.End == row.End
}

// columnName is the heading of the column that holds n, which is in row, or empty.
func columnName(p *outline.Page, row, n *outline.Node) string {
	header := Header(p, row)
	if header == nil {
		return ""
	}
	name := &p.Nodes[header.Index+1]
	for cell := &p.Nodes[row.Index+1]; name != nil && cell != nil; cell, name = p.After(cell), p.After(name) {
		if cell.Contains(n) {
			return strings.ToLower(p.Raw(name))
		}
	}
	return ""
}

// TitleNames are what a column or a key that holds titles is called.
var TitleNames = lang.TitleColumn.Set()

// linksTitleColumn reports whether an item's link is in the column of titles or names.
func linksTitleColumn(p *outline.Page, it Item) bool {
	return TitleNames[columnName(p, it.First, it.Link)]
}

// IsInTitleColumn reports whether a text is what an item has in the column of titles or names.
func IsInTitleColumn(p *outline.Page, it Item, text string) bool {
	return it.First.Tag == atom.Tr && slices.ContainsFunc(Cells(p, it.First), func(cell *outline.Node) bool {
		return strings.Contains(p.Raw(cell), text) && TitleNames[columnName(p, it.First, cell)]
	})
}
