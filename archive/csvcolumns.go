package archive

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// ErrNoColumn is wrapped by the error for a column that no record has.
var ErrNoColumn = errors.New("no record has the column")

// WriteCSVColumns is [Archive.WriteCSV] with only these columns, in this order. They are named as its
// headings are, in any case, and "links" is one more, in JSON.
// It writes nothing if there are records and none has one of them.
func (a *Archive) WriteCSVColumns(ctx context.Context, w io.Writer, filter Filter, names []string) (Tally, error) {
	if len(names) == 0 {
		return a.WriteCSV(ctx, w, filter)
	}
	all, err := columnsFor(a.Records(ctx, filter))
	if err != nil {
		return Tally{}, err
	}
	all.header = append(all.header, "links") // a field of that name comes first
	places, unknown := all.find(names)
	out, row := sheet{out: bufio.NewWriter(w)}, make([]string, len(names))
	if unknown != nil {
		for _, err := range a.Records(ctx, filter) {
			return Tally{}, errors.Join(err, unknown)
		}
	}
	if err := out.begin(names); err != nil {
		return out.Tally, err
	}
	for record, err := range a.Records(ctx, filter) {
		if err = errors.Join(err, unknown); err != nil {
			return out.Tally, err
		}
		cells := all.cells(record)
		for i, place := range places {
			if place < len(cells) {
				row[i] = cells[place]
			} else {
				row[i] = linksCell(record.Links)
			}
		}
		if err := out.writeRow(row); err != nil {
			return out.Tally, err
		}
		out.Written++
	}
	return out.Tally, out.out.Flush()
}

func linksCell(links []response.Link) string {
	if len(links) == 0 {
		return ""
	}
	var text strings.Builder
	_ = jsonEncoder(&text).Encode(links) // strings always encode
	return strings.TrimSuffix(text.String(), "\n")
}

// find returns the places of headings.
func (c *columns) find(names []string) ([]int, error) {
	const shown = 50
	places := make([]int, len(names))
	for i, name := range names {
		places[i] = slices.IndexFunc(c.header, func(heading string) bool {
			return strings.EqualFold(strings.TrimSpace(heading), strings.TrimSpace(name))
		})
		if places[i] < 0 {
			return nil, fmt.Errorf("%w %q; the columns begin with %q", ErrNoColumn, name, c.header[:min(len(c.header), shown)])
		}
	}
	return places, nil
}
