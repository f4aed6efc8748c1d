package archive

import (
	"bufio"
	"cmp"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
)

// Records need not have the same fields, so a sheet's columns are known only after all of them have been seen.
// This file chooses the columns and lays out the rows. How a cell is made safe is in csvcell.go.

const (
	// maxFieldColumns keeps a sheet within the 1,024 columns that every spreadsheet can hold, and
	// keeps rows from being mostly commas.
	maxFieldColumns = 1000
	maxHeaderBytes  = 255
	maxCountedNames = 50_000
)

// writeCSV reads the records twice: for the columns, and for the rows.
func (e exporter) writeCSV(w io.Writer) (Tally, error) {
	columns, err := columnsFor(e.records)
	if err != nil {
		return Tally{}, err
	}
	return csvTable[*hiddenweb.Result]{columns.header, e.records, columns.cells}.write(w)
}

// csvTable is what a sheet is written from. Its rows can be read more than once.
type csvTable[T any] struct {
	header []string
	rows   iter.Seq2[T, error]
	cells  func(T) []string
}

func (t csvTable[T]) write(w io.Writer) (Tally, error) {
	out := sheet{out: bufio.NewWriter(w)}
	if err := out.begin(t.header); err != nil {
		return out.Tally, err
	}
	for row, err := range t.rows {
		if err != nil {
			return out.Tally, err
		}
		if err := out.writeRow(t.cells(row)); err != nil {
			return out.Tally, err
		}
		out.Written++
	}
	return out.Tally, out.out.Flush()
}

// columnsFor chooses the names that get a column. When there are too many to count them all, every
// count drops by one, which forgets rare names and keeps common ones (the Misra-Gries summary).
// No field is given one of the reserved headings.
func columnsFor(records recordSeq, reserved ...string) (*columns, error) {
	counts, hasFiles := map[string]int{}, false
	for record, err := range records {
		if err != nil {
			return nil, err
		}
		hasFiles = hasFiles || len(record.Files) > 0
		if len(counts) > maxCountedNames {
			for name := range counts {
				if counts[name]--; counts[name] == 0 {
					delete(counts, name)
				}
			}
		}
		for name := range record.Fields {
			if len(name) <= maxHeaderBytes {
				counts[name]++
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return newColumns(names[:min(len(names), maxFieldColumns)], hasFiles, reserved), nil
}

// columns lay records out as rows.
type columns struct {
	header  []string
	ofField map[string]int
	ofFiles int      // 0 if they have no column
	row     []string // reused
}

func newColumns(fields []string, hasFiles bool, reserved []string) *columns {
	const otherFields = "other_fields"
	c := &columns{header: []string{"id", "url", "title", "text", "site", "form", "query"}, ofField: map[string]int{}}
	if hasFiles {
		c.ofFiles, c.header = len(c.header), append(c.header, "files")
	}
	// Spreadsheets and databases take headings that differ only in case for the same.
	key := func(heading string) string { return strings.ToLower(inert(strings.TrimSpace(heading))) }
	taken := map[string]bool{"": true, otherFields: true}
	for _, heading := range slices.Concat(c.header, reserved) {
		taken[heading] = true
	}
	for _, name := range fields {
		heading := name
		for taken[key(heading)] {
			heading = "fields." + heading
		}
		taken[key(heading)], c.ofField[name] = true, len(c.header)
		c.header = append(c.header, heading)
	}
	c.header = append(c.header, otherFields)
	c.row = make([]string, len(c.header))
	return c
}

// cells are valid until the next call.
func (c *columns) cells(r *hiddenweb.Result) []string {
	clear(c.row)
	copy(c.row, []string{r.ID, r.URL, r.Title, r.Text, r.Site, r.Form, jsonCell(r.Query)})
	if c.ofFiles > 0 {
		var paths []string
		for _, file := range r.Files {
			paths = append(paths, file.Path)
		}
		c.row[c.ofFiles] = strings.Join(paths, "\n")
	}
	others := map[string]string{}
	for name, value := range r.Fields {
		if column, ok := c.ofField[name]; ok {
			c.row[column] = value
		} else {
			others[name] = value
		}
	}
	c.row[len(c.row)-1] = jsonCell(others)
	return c.row
}

func jsonCell[V string | []string](object map[string]V) string {
	if len(object) == 0 {
		return ""
	}
	var text strings.Builder
	_ = jsonEncoder(&text).Encode(object) // strings always encode
	return strings.TrimSuffix(text.String(), "\n")
}
