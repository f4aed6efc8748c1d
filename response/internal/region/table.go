package region

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// Cells lists a table row's cells.
func Cells(p *outline.Page, row *outline.Node) []*outline.Node {
	var cells []*outline.Node
	for i := row.Index + 1; i < row.End; i = p.Nodes[i].End {
		cells = append(cells, &p.Nodes[i])
	}
	return cells
}

// Header returns the row that names the columns of row's table, or nil.
func Header(p *outline.Page, row *outline.Node) *outline.Node {
	if row.Tag != atom.Tr || row.Parent.Parent == nil {
		return nil
	}
	const topRows = 3 // a caption or a pager may stand above the names
	table, rows := row.Parent.Parent, 0
	for i := table.Index + 1; i < row.Index && rows < topRows; i++ {
		if n := &p.Nodes[i]; n.Tag == atom.Tr {
			if isHeaderRow(p, n) {
				return n
			}
			i, rows = n.End-1, rows+1
		}
	}
	return nil
}

// isHeaderRow holds for a row of th cells, and for the bold row that older pages use instead.
func isHeaderRow(p *outline.Page, row *outline.Node) bool {
	headings, named := 0, row.Index == row.Parent.Index+1 && strings.Contains(strings.ToLower(row.Attr("class")), "head")
	for i := row.Index + 1; i < row.End; i = p.Nodes[i].End {
		cell := &p.Nodes[i]
		switch {
		case cell.Tag == atom.Th || row.Parent.Tag == atom.Thead || named:
			headings++
		case p.Raw(cell) == "":
		case cell.End > i+1 && (p.Nodes[i+1].Tag == atom.B || p.Nodes[i+1].Tag == atom.Strong) && p.Raw(&p.Nodes[i+1]) == p.Raw(cell):
			headings++
		default:
			return false
		}
	}
	return headings > 1
}

func isDataRow(p *outline.Page, row *outline.Node) bool {
	filled := 0
	for i := row.Index + 1; i < row.End; i = p.Nodes[i].End {
		if p.Nodes[i].Len() > 0 {
			filled++
		}
	}
	return filled > 1 && row.Parent.Tag != atom.Tfoot && !isHeaderRow(p, row)
}

// isSecondRow holds for a row that goes on with the one above: it is indented by a cell that spans
// columns or is empty, and says the rest in one cell.
func isSecondRow(p *outline.Page, row *outline.Node) bool {
	if row.End == row.Index+1 {
		return false
	}
	first := &p.Nodes[row.Index+1]
	second := p.After(first)
	if second == nil {
		return first.Attr("colspan") != ""
	}
	return first.End == first.Index+1 && p.Raw(first) == "" && second.End == row.End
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
