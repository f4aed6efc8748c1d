package response

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file reads a table's row into fields that are named by the table's header. A header may have several rows,
// with groups of columns above the columns' own names.

// readTableRow reads a record by its table's header, and reports whether there is one.
func (r *fieldReader) readTableRow(item region.Item) bool {
	header := region.Header(r.page, item.First)
	if header == nil {
		return false
	}
	r.readHeader(header, item.First)
	rows := []*outline.Node{item.First}
	for n := item.First; n != item.Last && n != nil; {
		if n = r.page.After(n); n != nil && n.Tag == atom.Tr {
			rows = append(rows, n)
		}
	}
	named := 1
	if r.grid == nil {
		r.columns(header, item.First)
	} else {
		named = r.readStacked(rows)
	}
	for _, row := range rows[named:] {
		r.readLabelledLines(strings.TrimSpace(r.page.Text[row.From:row.To]), "")
	}
	return true
}

// columnName is a header cell's text, without the arrows that show how the table is sorted.
func (r *fieldReader) columnName(cell *outline.Node) string {
	if cell == nil {
		return ""
	}
	return strings.Trim(outline.Line(r.page.Label(cell)), " :?▲▼△▽↑↓⇅↕▴▾")
}

// readHeader sets the names of the columns, unless it has read this header already.
func (r *fieldReader) readHeader(header, row *outline.Node) {
	if header == r.header {
		return
	}
	r.header, r.names, r.grid = header, r.names[:0], nil
	for _, cell := range region.Cells(r.page, header) {
		name := r.columnName(cell)
		if name == "" || slices.Contains(r.names, name) {
			name = strings.TrimSpace(name + " " + unnamed + strconv.Itoa(len(r.names)+1))
		}
		for range min(span(cell), maxFields-len(r.names)) {
			r.names = append(r.names, name)
		}
	}
	// A row of filters under the names is no part of them.
	const maxRows = 4
	rows := slices.DeleteFunc(region.Headers(r.page, row), func(n *outline.Node) bool { return n.Fields > 0 })
	if len(rows) > 1 && len(rows) <= maxRows && rows[0] == header {
		r.grid = region.Grid(r.page, rows)
	}
}

// unnamed begins the name of a column that has none of its own, as in "column 3".
const unnamed = "column "

// columns reads a row by one row of names.
func (r *fieldReader) columns(header, row *outline.Node) {
	r.readHeader(header, row)
	column := 0
	for _, cell := range region.Cells(r.page, row) {
		if column < len(r.names) {
			r.add(r.names[column], r.page.Raw(cell))
		} else if column >= maxFields && cell.Len() > 0 {
			r.overflowed = true
		}
		column += span(cell)
	}
}

func span(cell *outline.Node) int { return region.Span(cell, "colspan") }

// readStacked reads a record under a header of several rows, and returns how many of its rows that names.
// Either the record has the same rows as the header, or the upper names are those of groups of columns.
func (r *fieldReader) readStacked(rows []*outline.Node) int {
	cells := region.Grid(r.page, rows[:min(len(rows), len(r.grid))])
	parallel := len(cells) > 1 && slices.Equal(edges(cells[0]), edges(r.grid[0]))
	if !parallel {
		cells = cells[:1]
	}
	r.overflowed = r.overflowed || len(region.Cells(r.page, rows[0])) > maxFields // a grid ends there
	for y, row := range cells {
		for x, cell := range row {
			switch {
			case cell == nil || isSpannedFromEarlier(cells, x, y):
			case parallel && x < len(r.grid[y]):
				r.add(r.columnName(r.grid[y][x]), r.page.Raw(cell))
			case !parallel:
				r.add(r.groupedName(x), r.page.Raw(cell))
			}
		}
	}
	return len(cells)
}

// isSpannedFromEarlier reports whether a place in a grid belongs to a cell that begins to its left or above it.
func isSpannedFromEarlier(grid [][]*outline.Node, x, y int) bool {
	cell := grid[y][x]
	if x > 0 && grid[y][x-1] == cell {
		return true
	}
	return y > 0 && x < len(grid[y-1]) && grid[y-1][x] == cell
}

// edges are the columns at which a row's cells begin.
func edges(row []*outline.Node) (columns []int) {
	for x := range row {
		if x == 0 || row[x] != row[x-1] {
			columns = append(columns, x)
		}
	}
	return columns
}

// groupedName is the name of column x under a header of several rows. It is mostly the lowest name. If other columns
// have that name too, the group's goes before it, as in "Plaintiff Name". If the name above belongs to this column
// alone, the lower one is a unit or a note, and the upper one is taken.
func (r *fieldReader) groupedName(x int) string {
	name := ""
	for _, row := range slices.Backward(r.grid) {
		if x >= len(row) || r.columnName(row[x]) == "" {
			continue
		}
		own, cell := r.columnName(row[x]), row[x]
		if name != "" && span(cell) > 1 {
			if r.isRepeatedName(name) {
				return own + " " + name
			}
			return name
		}
		name = own
	}
	if name == "" {
		return unnamed + strconv.Itoa(x+1)
	}
	return name
}

func (r *fieldReader) isRepeatedName(name string) bool {
	count := 0
	for _, cell := range r.grid[len(r.grid)-1] {
		if r.columnName(cell) == name {
			count++
		}
	}
	return count > 1
}
