package response

import "github.com/hiddenweb-go/hiddenweb/internal/private"

// Limits on what one record holds. A record that passes one is delivered without the rest, and
// the crawl is told.
const (
	maxFields     = 256 // of a record, and columns of a table
	maxFieldsNote = "some records lack fields: the limit is 256 fields of a record, or columns of a table"

	maxTableCells     = 50_000
	maxTableCellsNote = "some records lack rows of their tables: the limit is 50,000 cells for a record"

	maxLinks     = 2000
	maxLinksNote = "some records lack links: the limit is 2,000 for a record"

	maxPath     = 200 // bytes of a dotted path, which bounds the cost of deep nesting
	maxPathNote = "some records lack deeply nested JSON values: the limit is a path of 200 bytes"
)

// leaveOut tells the crawl, if there is one, that a limit has kept a part of a record out.
func leaveOut(x *Exchange, note string) {
	if private.Of(x).LeftOut != nil {
		private.Of(x).LeftOut(note)
	}
}
