package archive

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// ErrNoColumn is wrapped by the error for a column that no record has.
var ErrNoColumn = errors.New("no record has the column")

func (e exporter) writeCSVColumns(w io.Writer, names []string) (Tally, error) {
	all, err := columnsFor(e.records)
	if err != nil {
		return Tally{}, err
	}
	table := csvTable[*hiddenweb.Result]{all.header, e.records, all.cells}
	return table.writeColumns(w, names, func(r *hiddenweb.Result) []response.Link { return r.Links })
}

// writeColumns writes the named columns, or without names all of the table's.
func (t csvTable[T]) writeColumns(w io.Writer, names []string, linksOf func(T) []response.Link) (Tally, error) {
	if len(names) == 0 {
		return t.write(w)
	}
	places, unknown := findColumns(append(slices.Clip(t.header), "links"), names) // a field of that name comes first
	if unknown != nil {
		for _, err := range t.rows {
			return Tally{}, errors.Join(err, unknown)
		}
		noRows := func(func(T, error) bool) {}
		return csvTable[T]{header: names, rows: noRows}.write(w)
	}
	chosen := make([]string, len(names))
	return csvTable[T]{names, t.rows, func(row T) []string {
		cells := t.cells(row)
		for i, place := range places {
			if place < len(cells) {
				chosen[i] = cells[place]
			} else {
				chosen[i] = linksCell(linksOf(row))
			}
		}
		return chosen
	}}.write(w)
}

func linksCell(links []response.Link) string {
	if len(links) == 0 {
		return ""
	}
	var text strings.Builder
	_ = jsonEncoder(&text).Encode(links) // strings always encode
	return strings.TrimSuffix(text.String(), "\n")
}

// findColumns returns the places of headings.
func findColumns(header, names []string) ([]int, error) {
	const shown = 50
	places := make([]int, len(names))
	for i, name := range names {
		places[i] = slices.IndexFunc(header, func(heading string) bool {
			return strings.EqualFold(strings.TrimSpace(heading), strings.TrimSpace(name))
		})
		if places[i] < 0 {
			return nil, fmt.Errorf("%w %q; the columns begin with %q", ErrNoColumn, name, header[:min(len(header), shown)])
		}
	}
	return places, nil
}
