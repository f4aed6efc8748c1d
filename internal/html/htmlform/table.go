package htmlform

import (
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Some forms are a table with a row of labels over a row of controls. This file finds a control's label there.

// columnHeading is the text above a control, if its own row has no text and the row above has no control.
func columnHeading(c *placedControl) string {
	const maxColumns = 20
	if c.cell == nil || c.cell.Parent == nil {
		return ""
	}
	row, above := cells(c.cell.Parent, maxColumns), cells(rowAbove(c.cell.Parent), maxColumns)
	for len(above) > len(row) && !words.HasWord(labelText(above[len(above)-1])) {
		above = above[:len(above)-1] // spare cells, or a help button's
	}
	if len(row) < 2 || len(above) < 2 || len(above) > len(row) {
		return ""
	}
	var heading *html.Node
	for i, cell := range above {
		if holdsControl(cell) || words.HasWord(labelText(row[i])) {
			return ""
		}
		if row[i] == c.cell {
			heading = cell
		}
	}
	if heading == nil {
		return ""
	}
	return labelText(heading)
}

// rowAbove is the row before this one, which may be the last of the table's head.
func rowAbove(row *html.Node) *html.Node {
	above := previousElement(row)
	if above == nil && row.Parent != nil {
		if head := previousElement(row.Parent); head != nil && head.LastChild != nil {
			if above = head.LastChild; above.Type != html.ElementNode {
				above = previousElement(above)
			}
		}
	}
	return above
}

func previousElement(n *html.Node) *html.Node {
	if n = n.PrevSibling; n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

func cells(row *html.Node, limit int) []*html.Node {
	if row == nil {
		return nil
	}
	var found []*html.Node
	for n, i := row.FirstChild, 0; n != nil && i < 2*limit; n, i = n.NextSibling, i+1 {
		if gapAround(n) == gapCell {
			found = append(found, n)
		}
	}
	return found
}

// holdsControl also holds for a cell with too much in it to be a heading.
func holdsControl(cell *html.Node) bool {
	budget := 20 // nodes
	for n := range cell.Descendants() {
		if budget--; budget < 0 || isControl(n) {
			return true
		}
	}
	return false
}
