package response

import (
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// An answer that is capped may link to an export of all its matches, which is then that answer at a larger size. A
// record must not be delivered once from a page and again from an export. So the export is used only if it has each
// row of the page, cell for cell. Its rows are then given the page's field names, so that they get the same IDs
// whichever is read first.

// offeredExport is the latest page that led to an export.
type offeredExport struct {
	url   string
	shown []Record
	total int
}

// offerExport makes an export the larger size of a first page that has no other way to its further matches.
func offerExport(a *answer, out *Judgement) {
	isCapped := out.Next == nil && out.Larger == nil && out.Total > len(out.Records)
	if a.Page != 1 || !isCapped {
		return
	}
	// The export will be checked against the page's rows, which must be remembered. One row may fit by chance.
	if a.Memory == nil || len(out.Records) < 2 {
		return
	}
	items := a.list.Items
	out.Larger = paging.Export(a.page, paging.Answer{
		Form: a.Form, Query: a.Query, Request: a.Request, Page: a.Page, First: items[0].First, Last: items[len(items)-1].Last, InRecord: a.inRecord,
	})
	if out.Larger == nil {
		return
	}
	shown := stated(out.Records)
	for i := range shown {
		shown[i].Fields = maps.Clone(shown[i].Fields) // the caller may change the records that it gets
	}
	a.Memory.export = offeredExport{url: out.Larger.URL, shown: shown, total: out.Total}
}

// readExport reads the export that the last page offered. It gives no records if the export is of no use, for
// whatever cause. The answer then stays capped.
func readExport(x *Exchange, rules rules) Judgement {
	a := dataAnswer{Exchange: x, format: formatOf(x)}
	wasOffered := x.Memory != nil && x.Memory.export.url == x.Request.URL
	if !wasOffered || a.format != csvFormat || a.parse() != nil {
		return otherTemplate
	}
	offered := x.Memory.export
	if a.findList(); len(a.list.Rows) <= len(offered.shown) || len(a.list.Rows) > offered.total {
		return otherTemplate
	}
	rows := a.records()
	columns, titleColumn := matchColumns(offered.shown, rows, a.columns)
	if titleColumn == "" {
		return otherTemplate
	}
	// A table's row without a link is identified by its cells, in the page's order.
	first := offered.shown[0]
	names := slices.Sorted(maps.Keys(columns))
	slices.SortStableFunc(names, func(p, q string) int {
		return strings.Index(first.Text, first.Fields[p]) - strings.Index(first.Text, first.Fields[q])
	})
	records := make([]Record, len(rows))
	for i, row := range rows {
		fields := object{}
		var cells []field
		for _, name := range names {
			if value := outline.Line(row.Fields[columns[name]]); value != "" {
				fields[name], cells = value, append(cells, field{name: name, value: value})
			}
		}
		records[i] = Record{ID: unlinkedID(x, lastingCells(cells)), Title: outline.Line(row.Fields[titleColumn]), Text: row.Text, Fields: fields}
	}
	records = withIDs(x, records, rules.key)
	for _, shown := range offered.shown {
		i := slices.IndexFunc(records, func(r Record) bool { return r.ID == shown.ID })
		if i < 0 {
			return otherTemplate
		}
		records[i] = shown // it has its link
	}
	return Judgement{Verdict: Results, Records: records, Rows: len(records)}
}

// matchColumns finds the export's column for each field of the page's records, and the column for their titles.
// titleColumn is empty if any of these is missing.
func matchColumns(shown, rows []Record, order []string) (byField map[string]string, titleColumn string) {
	values := map[string]map[string]bool{}
	for _, column := range order {
		values[column] = map[string]bool{"": true}
		for _, row := range rows {
			values[column][outline.Line(row.Fields[column])] = true
		}
	}
	columnWith := func(name string, value func(Record) string) (found string) {
		for _, column := range order {
			hasAll := !slices.ContainsFunc(shown, func(r Record) bool { return !values[column][value(r)] })
			if hasAll && (found == "" || strings.EqualFold(column, name)) {
				found = column
			}
		}
		return found
	}
	byField = map[string]string{}
	for _, record := range shown {
		for name := range record.Fields {
			if byField[name] == "" {
				byField[name] = columnWith(name, func(r Record) string { return r.Fields[name] })
			}
			if byField[name] == "" {
				return nil, ""
			}
		}
	}
	return byField, columnWith("", func(r Record) string { return r.Title })
}
