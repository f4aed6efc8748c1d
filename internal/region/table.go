package region

import (
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/outline"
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
	table, rows := row.Parent.Parent, 0
	for i := table.Index + 1; i < row.Index && rows < 3; i++ {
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
	headings := 0
	for i := row.Index + 1; i < row.End; i = p.Nodes[i].End {
		cell := &p.Nodes[i]
		switch {
		case cell.Tag == atom.Th || row.Parent.Tag == atom.Thead:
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
	return filled > 1 && !isHeaderRow(p, row)
}
