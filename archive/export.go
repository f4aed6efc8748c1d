package archive

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"iter"
)

// This file has the archive's exports of records. The work is done by an exporter, or for sitemaps by a sitemapper.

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
	return exporter{a.Records(ctx, filter)}.writeJSONLines(w)
}

// WriteCSV writes the records for a spreadsheet: UTF-8 with a byte order mark, and CRLF after a row.
//
// The columns are id, url, title, text, site, form and query, then one for each field, commonest
// first, and last other_fields. That holds, as JSON, the fields that got no column: those past the
// 1,000 commonest, those with a name over 255 bytes, and those that a running crawl first stored
// during the export. A field whose name is taken is headed like "fields.title".
//
// If any record has documents, a column named files follows query, with their paths, one to a line.
//
// A cell that a spreadsheet would run as a formula gets an apostrophe before it, as does such a part
// of a cell after a semicolon, tab or line end. A cell past a spreadsheet's 32,767 characters is cut
// to end in "…".
func (a *Archive) WriteCSV(ctx context.Context, w io.Writer, filter Filter) (Tally, error) {
	return exporter{a.Records(ctx, filter)}.writeCSV(w)
}

// WriteCSVColumns is [Archive.WriteCSV] with only these columns, in this order. They are named as its
// headings are, in any case, and "links" is one more, in JSON.
// It writes nothing if there are records and none has one of them.
func (a *Archive) WriteCSVColumns(ctx context.Context, w io.Writer, filter Filter, names []string) (Tally, error) {
	return exporter{a.Records(ctx, filter)}.writeCSVColumns(w, names)
}

// WriteSitemap writes the records' own http and https links as one sitemap: each once, less its
// fragment and any password. Links of 2,048 characters or more are left out, as the protocol
// demands. If the rest do not fit, it writes nothing and returns [ErrSitemapTooBig].
//
// With [Filter.Site], links that lead off that site are left out. If it names a host within a
// domain, such as www.example.com, so are links to any other host.
func (a *Archive) WriteSitemap(ctx context.Context, w io.Writer, filter Filter) (Tally, error) {
	return sitemapper{a.Records(ctx, filter), filter.ownLinks()}.writeOne(w)
}

// WriteSitemapIndex splits what [Archive.WriteSitemap] would write over as many sitemaps as it
// takes, and writes their index to w. It calls part for each, counting from 1. That must call
// write once, with where the sitemap is to go, and return the URL that it will be published at.
func (a *Archive) WriteSitemapIndex(ctx context.Context, w io.Writer, filter Filter,
	part func(n int, write func(io.Writer) error) (url string, err error),
) (Tally, error) {
	return sitemapper{a.Records(ctx, filter), filter.ownLinks()}.writeIndex(w, part)
}

// exporter writes some records as a file, for an export or for a download from the handler. It streams them,
// so there may be any number.
type exporter struct{ records recordSeq }

func (e exporter) writeJSONLines(w io.Writer) (Tally, error) { return writeJSONLines(w, e.records) }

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
