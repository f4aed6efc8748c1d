package response

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/recordid"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// A person reads more into a row than its own words: the heading above it (headings.go), its icons
// (icons.go), and the names of columns that stand apart from it (heads.go). Such fields are added last, and are
// listed in [Record.Implied]. They never tell two rows apart, since one record may stand under another
// heading in the next answer, and since a better reading of them must not change an ID.

// addImpliedFields adds those fields to the records of these items.
func addImpliedFields(a *answer, records []Record, items []region.Item) {
	reader := fieldReader{page: a.page, attributes: a.Attributes}
	heads, headings := headFinder{page: a.page}, headingReader{a.page}.groupHeadings(a.Exchange, items)
	for i, item := range items {
		reader.fields = reader.fields[:0]
		reader.readUnderHeads(heads.columnsOf(item))
		reader.icons(item)
		for _, f := range headings[i] {
			reader.add(f.name, f.value)
		}
		for _, f := range reader.fields {
			records[i].imply(f)
		}
	}
	dropConstantIcons(records)
}

// imply adds an implied field, unless the record is full or says that already.
func (r *Record) imply(f field) {
	for name, value := range r.Fields {
		if name == f.name || strings.EqualFold(name, f.name) && value == f.value {
			return
		}
	}
	if len(r.Fields) < maxFields {
		r.Fields[f.name], r.Implied = f.value, append(r.Implied, f.name)
	}
}

// stated returns the record without its implied fields. r is left as it is.
func (r Record) stated() Record {
	r.Fields, r.Implied = recordid.StatedFields(r.Fields, r.Implied), nil
	return r
}

func stated(records []Record) []Record {
	bare := make([]Record, len(records))
	for i, r := range records {
		bare[i] = r.stated()
	}
	return bare
}
