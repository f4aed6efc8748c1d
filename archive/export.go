package archive

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"iter"
)

// Tally is what an export wrote.
type Tally struct {
	// Written counts records, or a sitemap's URLs.
	Written int
	// TooLong counts what the format has no room for: cells that were cut short, or URLs that were
	// left out.
	TooLong int
}

// WriteJSONLines writes each record whole, as the line that a crawl prints.
func (a *Archive) WriteJSONLines(ctx context.Context, w io.Writer, filter Filter) (Tally, error) {
	return writeJSONLines(w, a.Records(ctx, filter))
}

func writeJSONLines[T any](w io.Writer, records iter.Seq2[T, error]) (Tally, error) {
	var tally Tally
	out := bufio.NewWriter(w)
	lines := jsonEncoder(out)
	for record, err := range records {
		if err != nil {
			return tally, err
		}
		if err := lines.Encode(record); err != nil {
			return tally, err
		}
		tally.Written++
	}
	return tally, out.Flush()
}

// jsonEncoder leaves &, < and > in URLs and text as they are.
func jsonEncoder(w io.Writer) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc
}
