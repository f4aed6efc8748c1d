package region

import (
	"slices"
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
func Header(p *outline.Page, row *outline.Node) *outline.Node { return header(p, row, isHeaderRow) }

// MarkedHeader is Header, but only for a row that the markup sets apart as one.
func MarkedHeader(p *outline.Page, row *outline.Node) *outline.Node {
	return header(p, row, isMarkedHeader)
}

// Headers is Header with the rows of names under it.
func Headers(p *outline.Page, row *outline.Node) []*outline.Node {
	var rows []*outline.Node
	for n := Header(p, row); n != nil && n.Index < row.Index && (len(rows) == 0 || isMarkedHeader(p, n)); n = p.After(n) {
		rows = append(rows, n)
	}
	return rows
}

func header(p *outline.Page, row *outline.Node, names func(*outline.Page, *outline.Node) bool) *outline.Node {
	if row.Tag != atom.Tr || row.Parent.Parent == nil {
		return nil
	}
	const topRows = 3 // a caption or a pager may stand above the names
	table, rows := row.Parent.Parent, 0
	for i := table.Index + 1; i < row.Index && rows < topRows; i++ {
		if n := &p.Nodes[i]; n.Tag == atom.Tr {
			if names(p, n) {
				return n
			}
			i, rows = n.End-1, rows+1
		}
	}
	return nil
}

func isHeaderRow(p *outline.Page, row *outline.Node) bool {
	return isMarkedHeader(p, row) || isSortingHeader(p, row) || isPlainHeader(p, row)
}

// isSortingHeader holds for a table's first row if most of its cells are each one link that sorts the table.
func isSortingHeader(p *outline.Page, row *outline.Node) bool {
	if row.Index != row.Parent.Index+1 || row.LinkText == 0 || row.Len() > 2*row.LinkText {
		return false
	}
	cells, sorting := Cells(p, row), 0
	for _, cell := range cells {
		if cell.LinkText > 0 && SortsBy(p, cell) {
			sorting++
		}
	}
	second := p.After(row)
	isUnlikeNext := second != nil && !slices.ContainsFunc(Cells(p, second), func(cell *outline.Node) bool { return SortsBy(p, cell) })
	return sorting > 1 && 2*sorting > len(cells) && isUnlikeNext
}

// isPlainHeader holds for a table's first row of ordinary cells, if they are short words and the rows
// below are plainly different: they have numbers where it has none, or another look.
func isPlainHeader(p *outline.Page, row *outline.Node) bool {
	const minColumns, maxName = 3, 40
	second := p.After(row)
	if second == nil || row.Index != row.Parent.Index+1 || row.Fields > 0 || row.Len() > 12*maxName || strings.ContainsAny(p.Raw(row), "0123456789:") ||
		row.Parent.Index > row.Parent.Parent.Index+1 && p.Nodes[row.Parent.Index-1].Tag != atom.Caption && p.Nodes[row.Parent.Index-1].Tag != atom.Col {
		return false
	}
	names, below := Cells(p, row), [][]*outline.Node{Cells(p, second)}
	if len(names) < minColumns || len(below[0]) != len(names) || second.Fields > 0 {
		return false
	}
	styled := look(p, row) != look(p, second)
	for n, tried := p.After(second), 0; n != nil && tried < 3; n, tried = p.After(n), tried+1 {
		if cells := Cells(p, n); len(cells) == len(names) {
			below, styled = append(below, cells), styled && look(p, row) != look(p, n)
		}
	}
	numeric, linked := 0, 0
	for i, name := range names {
		if name.Len() > maxName || name.LinkText > 3 && !SortsBy(p, name) {
			return false
		}
		if p.Raw(name) == "" {
			continue
		}
		if !slices.ContainsFunc(below, func(cells []*outline.Node) bool { return !strings.ContainsAny(p.Raw(cells[i]), "0123456789") }) {
			numeric++
		}
		if name.LinkText <= 3 && !slices.ContainsFunc(below, func(cells []*outline.Node) bool { return cells[i].LinkText == 0 }) {
			linked++
		}
	}
	return numeric > 1 || numeric == 1 && (styled || linked > 0) || styled && len(below) > 1 && linked > 0
}

// look is how a row and its first cell are styled.
func look(p *outline.Page, row *outline.Node) [4]string {
	cell := &p.Nodes[row.Index+1]
	return [4]string{row.Attr("class"), row.Attr("bgcolor") + row.Attr("style"), cell.Attr("class"), cell.Attr("bgcolor")}
}

// SortsBy reports whether a cell's link sorts the table.
func SortsBy(p *outline.Page, cell *outline.Node) bool {
	return slices.ContainsFunc(p.Below(cell), func(n outline.Node) bool {
		href := strings.ToLower(n.Href)
		return strings.Contains(href, "sort") || strings.Contains(href, "order")
	})
}

// isMarkedHeader holds for a row of th cells, and for the bold row that older pages use instead.
func isMarkedHeader(p *outline.Page, row *outline.Node) bool {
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
