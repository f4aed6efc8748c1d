package region

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// A record in a table may take several rows. This file finds the rows that each record has.

// rowsOfGroups turns each item that is a tbody into its rows, so that the table's header names their cells.
func rowsOfGroups(p *outline.Page, items []Item) {
	for i, it := range items {
		if it.First.Tag != atom.Tbody || it.Last != it.First || !it.First.HasChildren() {
			continue
		}
		if rows := Cells(p, it.First); Header(p, rows[0]) != nil {
			items[i].First, items[i].Last = rows[0], rows[len(rows)-1]
		}
	}
}

// withFurtherRows extends records over the rows in which they go on. Such a row is indented. A row of
// one wide cell may as well be the heading of those below, so it counts only if every record has one.
func withFurtherRows(p *outline.Page, items []Item) []Item {
	if items[0].First.Tag != atom.Tr {
		return items
	}
	allHaveSecondRow := len(items) > 1 && !slices.ContainsFunc(items, func(it Item) bool {
		next := p.After(it.First)
		return next == nil || !isSecondRow(p, next)
	})
	out := items[:0]
	for i := 0; i < len(items); i++ {
		it := items[i]
		for row := p.After(it.Last); row != nil && it.First.Tag == atom.Tr && row.Zone&outline.Pager == 0; row = p.After(row) {
			if isNextItem := i+1 < len(items) && row.Contains(items[i+1].First); isNextItem {
				// A row that was taken for a record is a part of this one only if it has no link of its own.
				if items[i+1].Link != nil || !isIndented(p, row, it.First) {
					break
				}
				i++
			} else if isOwnSecondRow := allHaveSecondRow && row == p.After(it.First); !isOwnSecondRow && !isIndented(p, row, it.First) {
				break
			}
			it.Last = row
		}
		out = append(out, it)
	}
	return out
}

// isIndented holds for a row that begins with an empty cell where first has text, and has fewer cells.
func isIndented(p *outline.Page, row, first *outline.Node) bool {
	if !row.HasChildren() || !first.HasChildren() {
		return false
	}
	if row.Len() == 0 || row.LinkText*2 > row.Len() {
		return false // It is a spacer, or a row of links such as a pager.
	}
	cell := p.FirstChild(row)
	if p.Raw(cell) != "" || cell.Images > 0 {
		return false
	}
	return p.Raw(p.FirstChild(first)) != "" && len(Cells(p, row)) < len(Cells(p, first))
}
