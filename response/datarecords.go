package response

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response/internal/data"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// This file turns the rows of an answer in JSON, XML or CSV into records: it flattens each into fields, and finds its
// title, its link and its ID.

// The usual keys of a record, likeliest first.
var (
	urlKeys   = lang.JSONAddress.Entries()
	idKeys    = lang.JSONKey.Entries()
	titleKeys = lang.JSONTitle.Entries()
)

func (a dataAnswer) records() []Record {
	records := make([]Record, len(a.list.Rows))
	for i, row := range a.list.Rows {
		records[i] = a.record(row)
	}
	column := ""
	for i := range records {
		if records[i].Title == "" {
			if column == "" {
				column = titleColumn(records, a.list.Rows[0].Columns)
			}
			records[i].Title = records[i].Fields[column]
		}
		a.rules.filter(&records[i], nil, nil)
	}
	return records
}

// titleColumn is the column that names the records, where no key says so. Such a column has words that differ from
// row to row. A later column wins only if it has half as many different values again.
func titleColumn(records []Record, order []string) string {
	const maxRows, none = 100, "\x00"
	records = records[:min(len(records), maxRows)]
	if order == nil {
		order = slices.Sorted(maps.Keys(records[0].Fields))
	}
	best, most := none, 0
	for _, name := range order {
		names := map[string]bool{}
		for _, record := range records {
			if value := record.Fields[name]; textkind.IsName(value) && !textkind.IsDate(value) && strings.Contains(value, " ") {
				names[value] = true
			}
		}
		if 2*len(names) > 3*most {
			best, most = name, len(names)
		}
	}
	return best
}

func (a dataAnswer) record(row data.Row) Record {
	values := data.Lasting(row.Values)
	sent, fields := object{}, object{}
	sent.add("", values, true)
	if !fields.add("", data.Unwrapped(values), true) {
		leaveOut(a.Exchange, maxPathNote)
	}
	if _, taken := fields["key"]; row.Key != "" && !taken {
		fields["key"] = row.Key
	}
	order := row.Columns
	if order == nil {
		order = slices.Sorted(maps.Keys(fields))
	}
	link := stripMarkup(a.Exchange, fields, order)
	r := Record{Fields: fields, Text: fields.text(), URL: cmp.Or(absoluteAddress(a.Exchange, fields.find(urlKeys, false)), link.address)}
	r.Title = cmp.Or(pick(a.rules.paths.title, row), fields.find(titleKeys, false), link.title, fields.find(titleKeys, true), likelyTitle(fields, order))
	if row.Columns != nil {
		r.Text = strings.Join(fields.inOrder(order), " ")
	}
	// IDs are stored, so a link that only shows once a row is unwrapped or its markup is read does not change one.
	isKnownByLink := absoluteAddress(a.Exchange, sent.find(urlKeys, false)) != "" || row.Columns != nil && r.URL != ""
	if a.rules.paths.link != nil {
		r.URL = absoluteAddress(a.Exchange, pick(a.rules.paths.link, row))
		isKnownByLink = r.URL != ""
	}
	if !isKnownByLink {
		r.ID = a.rowID(sent, row)
	}
	return r
}

// rowID identifies a row by its key, or else by its content.
func (a dataAnswer) rowID(sent object, row data.Row) string {
	key := sent.find(idKeys, false)
	if _, err := strconv.Atoi(row.Key); err != nil { // a number may be only its place in this answer
		key = cmp.Or(key, row.Key)
	}
	if key == "" || row.Columns != nil { // in a flat table, "id" is often that of something that many rows share
		return unlinkedID(a.Exchange, sent.text())
	}
	return unlinkedID(a.Exchange, weburl.Split(a.URL).Path+"\x00"+key)
}

// absoluteAddress resolves a reference against the answer's address. It is empty if there is none, or if it is
// malformed.
func absoluteAddress(x *Exchange, ref string) (address string) {
	if ref != "" {
		address, _ = weburl.Resolve(x.URL, ref) // a record need not have one
	}
	return address
}

// pick is the first value that a caller's path finds in a row.
func pick(path *jsonpath.Path, row data.Row) string {
	if path == nil {
		return ""
	}
	found := path.Select(row.Values)
	if len(found) == 0 && row.Columns != nil { // a table's cells go by their place too
		cells := make([]any, len(row.Columns))
		for i, name := range row.Columns {
			cells[i] = row.Values[name]
		}
		found = path.Select(cells)
	}
	picked := object{}
	if len(found) > 0 {
		picked.add("", found[0], true)
	}
	return picked.text()
}

// likelyTitle is the first field whose name ends as a title's does, such as "caseTitle".
func likelyTitle(fields object, order []string) string {
	for _, key := range titleKeys {
		for _, name := range order {
			if strings.HasSuffix(data.PlainKey(name), key) && textkind.IsName(fields[name]) {
				return fields[name]
			}
		}
	}
	return ""
}

func (o object) inOrder(names []string) (values []string) {
	for _, name := range names {
		if o[name] != "" {
			values = append(values, o[name])
		}
	}
	return values
}
