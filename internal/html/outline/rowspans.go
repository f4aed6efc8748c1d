package outline

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// A table may give a holder's name once, in a cell that spans the rows of all their licences. The later
// rows then have fewer cells, in the wrong columns. Where they are built like the rest of the first row,
// each gets a copy of the spanning cells, and so is a whole record. A picture beside a record's two
// different lines spans rows too, and is left as it is.

// Bounds on what is copied into one row.
const (
	maxShared     = 4   // cells
	maxSharedText = 200 // bytes of each
)

// repeatSharedCells copies the spanning cells in each of a page's tables that has a header.
func repeatSharedCells(root *html.Node) {
	for table := range root.Descendants() {
		if table.DataAtom != atom.Table {
			continue
		}
		if first := firstRow(table); first != nil && slices.ContainsFunc(cellsOf(first), isHeading) {
			for body := range table.ChildNodes() {
				repeatIn(body)
			}
		}
	}
}

func repeatIn(body *html.Node) {
	for row := range body.ChildNodes() {
		for cell := range row.ChildNodes() {
			if rowspan(cell) > 1 {
				repeatBelow(row)
				break
			}
		}
	}
}

// repeatBelow copies a row's spanning cells into the rows that they cover, if all of those are built like it.
func repeatBelow(row *html.Node) {
	cells := cellsOf(row)
	var own []*html.Node                 // the cells that span no further rows
	shared, below := map[int]string{}, 0 // the texts by column, and the further rows that they cover
	for column, cell := range cells {
		if rowspan(cell) == 1 {
			own = append(own, cell)
			continue
		}
		content := contentOf(cell)
		if spansOtherRows := below > 0 && rowspan(cell) != below+1; spansOtherRows || !content.isShortText() {
			return
		}
		shared[column], below = content.text, rowspan(cell)-1
	}
	if len(own) < 2 || len(shared) > maxShared {
		return
	}
	var rows []*html.Node
	for n := row.NextSibling; n != nil && len(rows) < below; n = n.NextSibling {
		if n.DataAtom != atom.Tr {
			continue
		}
		if !areAlike(cellsOf(n), own) {
			return
		}
		rows = append(rows, n)
	}
	for column, cell := range cells {
		if text, ok := shared[column]; ok {
			cell.Attr = slices.DeleteFunc(cell.Attr, func(a html.Attribute) bool { return a.Key == "rowspan" })
			for _, n := range rows {
				insertCell(n, column, cell, text)
			}
		}
	}
}

// insertCell puts a cell like model into a row, at a column or at the row's end.
func insertCell(row *html.Node, column int, model *html.Node, text string) {
	cell := &html.Node{Type: html.ElementNode, DataAtom: model.DataAtom, Data: model.Data, Attr: model.Attr}
	cell.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	row.InsertBefore(cell, append(cellsOf(row), nil)[column])
}

// areAlike reports whether two runs of data cells have links in the same columns, and numbers in nearly the same.
func areAlike(cells, model []*html.Node) bool {
	if len(cells) != len(model) {
		return false
	}
	differ := 0
	for i, cell := range cells {
		a, b := contentOf(cell), contentOf(model[i])
		if isHeading(cell) || a.linked != b.linked || dom.Attr(cell, "colspan") != dom.Attr(model[i], "colspan") {
			return false
		}
		if strings.ContainsFunc(a.text, unicode.IsDigit) != strings.ContainsFunc(b.text, unicode.IsDigit) {
			differ++
		}
	}
	return differ*3 <= len(cells)
}

// cellContent is what a cell holds.
type cellContent struct {
	text   string // its start
	linked bool
}

// isShortText reports whether a cell can be copied as its text alone. A picture has none, and a link would be lost.
func (c cellContent) isShortText() bool {
	return !c.linked && c.text != "" && len(c.text) <= maxSharedText
}

// contentOf reads only the start of a cell, which may hold a whole page.
func contentOf(cell *html.Node) (content cellContent) {
	const maxNodes = 32
	seen := 0
	for n := range cell.Descendants() {
		if seen++; seen > maxNodes {
			return cellContent{linked: content.linked}
		}
		content.linked = content.linked || n.DataAtom == atom.A
		if n.Type == html.TextNode && !unseen(n.Parent.DataAtom) {
			content.text += n.Data[:min(len(n.Data), 4*maxSharedText)]
		} else if n.Type == html.ElementNode && Block(n.DataAtom) {
			content.text += " "
		}
	}
	content.text = dom.Collapse(content.text)
	return content
}

func firstRow(table *html.Node) *html.Node {
	for group := range table.ChildNodes() {
		for row := range group.ChildNodes() {
			if row.DataAtom == atom.Tr {
				return row
			}
		}
	}
	return nil
}

func cellsOf(row *html.Node) (cells []*html.Node) {
	for n := range row.ChildNodes() {
		if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
			cells = append(cells, n)
		}
	}
	return cells
}

func isHeading(cell *html.Node) bool {
	return cell.DataAtom == atom.Th || cell.Parent.Parent.DataAtom == atom.Thead
}

func rowspan(cell *html.Node) int { return dom.Span(cell, "rowspan") }
