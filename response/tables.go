package response

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file reads the tables on a record's own page, such as a case's hearings, into [Table] values.

// readTables reads the tables in main that name their columns. One of labels beside values gives
// fields instead, and one that holds other tables is the layout.
func readTables(x *Exchange, p *outline.Page, main *outline.Node) (tables []Table) {
	var heading *outline.Node
	room := maxTableCells
	for i := main.Index; i < main.End; i++ {
		switch n := &p.Nodes[i]; {
		case n.Zone&outline.Chrome != 0:
		case slices.Contains([]atom.Atom{atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Legend}, n.Tag):
			heading = n
		case n.Tag == atom.Table && !slices.ContainsFunc(p.Below(n), func(in outline.Node) bool { return in.Tag == atom.Table && in.Index != i }):
			if table := readTable(x, p, n, heading, &room); len(table.Rows) > 0 {
				tables = append(tables, table)
			}
			heading, i = nil, n.End-1
		}
	}
	return tables
}

// readTable reads one table. room is how many more cells the record may have, and is counted down.
func readTable(x *Exchange, p *outline.Page, table, heading *outline.Node, room *int) (out Table) {
	var header *outline.Node
	var above []spanningCell
	for i := table.Index + 1; i < table.End; i++ {
		switch n := &p.Nodes[i]; {
		case n.Tag == atom.Caption:
			heading = n
		case n.Tag != atom.Tr:
		case header == nil && !namesColumns(p, n):
		case *room <= 0:
			leaveOut(x, maxTableCellsNote)
			i = table.End
		default:
			if len(region.Cells(p, n)) > maxFields {
				leaveOut(x, maxFieldsNote)
			}
			if header == nil {
				header = region.Header(p, n)
				out.Columns = columnNames(p, header)
				above = make([]spanningCell, len(out.Columns))
			}
			if row := readRow(p, n, out.Columns, above); len(row) > 0 {
				out.Rows, *room = append(out.Rows, row), *room-len(row)
			}
		}
	}
	if heading != nil {
		out.Name = strings.TrimRight(outline.Line(p.Raw(heading)), " :")
	}
	return out
}

// namesColumns reports whether a row above this one names its columns. A row of label, value, label,
// value does not.
func namesColumns(p *outline.Page, row *outline.Node) bool {
	header := region.Header(p, row)
	if header == nil {
		return false
	}
	cells := region.Cells(p, header)
	return len(cells) < 2 || cells[0].Tag != atom.Th || cells[1].Tag == atom.Th
}

func columnNames(p *outline.Page, header *outline.Node) (names []string) {
	for _, cell := range region.Cells(p, header) {
		for range min(span(cell), maxFields-len(names)) {
			name := strings.Trim(outline.Line(p.Label(cell)), " :▲▼△▽↑↓⇅↕▴▾")
			if name == "" || slices.Contains(names, name) {
				name = strings.TrimSpace(name + " column " + strconv.Itoa(len(names)+1))
			}
			names = append(names, name)
		}
	}
	return names
}

// spanningCell is a cell's text, and how many more rows it stands in.
type spanningCell struct {
	text string
	rows int
}

// readRow reads a row's cells by column. above has the cells that span down from earlier rows, and is kept up to
// date.
func readRow(p *outline.Page, row *outline.Node, columns []string, above []spanningCell) map[string]string {
	values, cells := map[string]string{}, region.Cells(p, row)
	for column := 0; column < len(columns); {
		here, width := &above[column], 1
		switch {
		case here.rows > 0:
			here.rows--
		case len(cells) > 0:
			rows, _ := strconv.Atoi(cells[0].Attr("rowspan")) // 0 if it has none
			*here, width, cells = spanningCell{outline.Line(shownIn(p, cells[0])), rows - 1}, span(cells[0]), cells[1:]
		default:
			here.text = ""
		}
		if here.text != "" {
			values[columns[column]] = here.text
		}
		column += width
	}
	return values
}
