package region

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file finds the row that names a table's columns. Markup marks it on most pages. On the rest it is
// told by its links that sort the table, or by being unlike the rows below it.

// Header returns the row that names the columns of row's table, or nil.
func Header(p *outline.Page, row *outline.Node) *outline.Node { return header(p, row, isHeaderRow) }

// MarkedHeader is Header, but only for a row that the markup sets apart as one.
func MarkedHeader(p *outline.Page, row *outline.Node) *outline.Node {
	return header(p, row, isMarkedHeader)
}

// Headers is Header with the further rows of names under it.
func Headers(p *outline.Page, row *outline.Node) []*outline.Node {
	first := Header(p, row)
	if first == nil {
		return nil
	}
	rows := []*outline.Node{first}
	for n := p.After(first); n != nil && n.Index < row.Index && isMarkedHeader(p, n); n = p.After(n) {
		rows = append(rows, n)
	}
	return rows
}

// header returns the first of the top rows of row's table that is above row and passes a test, or nil.
func header(p *outline.Page, row *outline.Node, isHeader func(*outline.Page, *outline.Node) bool) *outline.Node {
	if row.Tag != atom.Tr || row.Parent.Parent == nil {
		return nil
	}
	const topRows = 3 // A caption or a pager may stand above the names.
	table, rows := row.Parent.Parent, 0
	for i := table.Index + 1; i < row.Index && rows < topRows; i++ {
		if n := &p.Nodes[i]; n.Tag == atom.Tr {
			if isHeader(p, n) {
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

// isMarkedHeader holds for a row of th cells, and for the bold row that older pages use instead.
func isMarkedHeader(p *outline.Page, row *outline.Node) bool {
	isMarkedWhole := row.Parent.Tag == atom.Thead || row.IsFirstChild() && strings.Contains(strings.ToLower(row.Attr("class")), "head")
	headings := 0
	for i := row.Index + 1; i < row.End; i = p.Nodes[i].End {
		switch cell := &p.Nodes[i]; {
		case isMarkedWhole, cell.Tag == atom.Th:
			headings++
		case p.Raw(cell) == "":
			// A column of pictures or check boxes has no name.
		case isAllBold(p, cell):
			headings++
		default:
			return false
		}
	}
	return headings > 1
}

func isAllBold(p *outline.Page, cell *outline.Node) bool {
	inner := p.FirstChild(cell)
	if inner == nil || inner.Tag != atom.B && inner.Tag != atom.Strong {
		return false
	}
	return p.Raw(inner) == p.Raw(cell)
}

// isSortingHeader holds for a table's first row if most of its cells are each one link that sorts the table.
func isSortingHeader(p *outline.Page, row *outline.Node) bool {
	if !row.IsFirstChild() || row.LinkText == 0 || row.Len() > 2*row.LinkText {
		return false
	}
	cells, sorting := Cells(p, row), 0
	for _, cell := range cells {
		if cell.LinkText > 0 && SortsBy(p, cell) {
			sorting++
		}
	}
	// The links of a list of orders have "order" in them too, but then so have those of the next row.
	second := p.After(row)
	isUnlikeNext := second != nil && !slices.ContainsFunc(Cells(p, second), func(cell *outline.Node) bool { return SortsBy(p, cell) })
	return sorting > 1 && 2*sorting > len(cells) && isUnlikeNext
}

// SortsBy reports whether a cell's link sorts the table.
func SortsBy(p *outline.Page, cell *outline.Node) bool {
	return slices.ContainsFunc(p.Below(cell), func(n outline.Node) bool {
		href := strings.ToLower(n.Href)
		return strings.Contains(href, "sort") || strings.Contains(href, "order")
	})
}

// Bounds on a row of names that has no markup of its own.
const (
	minPlainColumns = 3
	maxName         = 40           // bytes of one name
	maxNames        = 12 * maxName // bytes of them all
	maxMarkLink     = 3            // bytes of a link beside a name, such as an arrow or a "?"
)

const digits = "0123456789"

// isPlainHeader holds for a table's first row of ordinary cells, if they are short words and the rows
// below are plainly different. Taking a record for the header would lose it, so that needs two signs.
func isPlainHeader(p *outline.Page, row *outline.Node) bool {
	second := p.After(row)
	if second == nil || !row.IsFirstChild() {
		return false
	}
	if !mayBeNames(p, row) || !isFirstGroup(p, row.Parent) {
		return false
	}
	names, below := Cells(p, row), [][]*outline.Node{Cells(p, second)}
	if len(names) < minPlainColumns || len(below[0]) != len(names) || second.Fields > 0 {
		return false
	}
	const furtherRows = 3
	isStyledApart := styleOf(p, row) != styleOf(p, second)
	for n, tried := p.After(second), 0; n != nil && tried < furtherRows; n, tried = p.After(n), tried+1 {
		if cells := Cells(p, n); len(cells) == len(names) {
			below, isStyledApart = append(below, cells), isStyledApart && styleOf(p, row) != styleOf(p, n)
		}
	}
	numeric, linked, ok := contrastColumns(p, names, below)
	switch {
	case !ok:
		return false
	case numeric > 0:
		return numeric > 1 || isStyledApart || linked > 0
	}
	// With just one row below, another style may be only a stripe.
	return isStyledApart && len(below) > 1 && linked > 0
}

// mayBeNames reports whether a row is short, and has no number, no label with a colon, and nothing to fill in.
func mayBeNames(p *outline.Page, row *outline.Node) bool {
	return row.Fields == 0 && row.Len() <= maxNames && !strings.ContainsAny(p.Raw(row), digits+":")
}

// isFirstGroup reports whether a tbody has nothing before it in its table but a caption or the columns' widths.
func isFirstGroup(p *outline.Page, group *outline.Node) bool {
	if group.IsFirstChild() {
		return true
	}
	before := p.Nodes[group.Index-1].Tag
	return before == atom.Caption || before == atom.Col
}

// contrastColumns counts the columns that have a number in every row below their name, and those that
// have a link in every row below a name that has none. ok is false if one of the cells cannot be a name.
func contrastColumns(p *outline.Page, names []*outline.Node, below [][]*outline.Node) (numeric, linked int, ok bool) {
	for i, name := range names {
		isLink := name.LinkText > maxMarkLink
		if name.Len() > maxName || isLink && !SortsBy(p, name) {
			return 0, 0, false
		}
		if p.Raw(name) == "" {
			continue
		}
		if !slices.ContainsFunc(below, func(cells []*outline.Node) bool { return !strings.ContainsAny(p.Raw(cells[i]), digits) }) {
			numeric++
		}
		if !isLink && !slices.ContainsFunc(below, func(cells []*outline.Node) bool { return cells[i].LinkText == 0 }) {
			linked++
		}
	}
	return numeric, linked, true
}

// rowStyle is how a row and its first cell are styled.
type rowStyle struct{ class, style, cellClass, cellColour string }

func styleOf(p *outline.Page, row *outline.Node) rowStyle {
	cell := &p.Nodes[row.Index+1]
	return rowStyle{row.Attr("class"), row.Attr("bgcolor") + row.Attr("style"), cell.Attr("class"), cell.Attr("bgcolor")}
}
