package response

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// This file turns the rows of a list into records. It calls on the readers of fields (fields.go), titles (titles.go),
// links (rowlinks.go) and text (text.go), and then has the records identified.

// rowList is one list of a page, as the readers of its titles, links and text need it.
type rowList struct {
	page  *outline.Page
	items []region.Item
	asked asked
}

// rowMemory is what a form's longer lists have shown of their rows. A list of one or two rows cannot show these
// things by itself, so it goes by them, and a record reads the same in both.
type rowMemory struct {
	labels      map[string]bool   // that its lists have without a colon
	fillers     map[string]bool   // texts that stand where titles might, and name no record
	decorations map[string]string // fields that were the same all down its last list
}

// recordReader turns the rows of one list into records.
type recordReader struct {
	rowList
	exchange *Exchange
	rules    rules
	memory   *rowMemory // may be nil
}

func newRecordReader(a *answer, list region.List) *recordReader {
	reader := &recordReader{rowList: rowList{a.page, list.Items, a.asked}, exchange: a.Exchange, rules: a.rules}
	if a.Memory != nil {
		reader.memory = &a.Memory.rows
	}
	return reader
}

// readRecords turns the main list and any further ones into records, each once.
func readRecords(a *answer, out *Judgement, further []region.List) {
	main := newRecordReader(a, a.list)
	records, items := main.records(), a.list.Items
	for _, list := range further {
		records, items = append(records, newRecordReader(a, list).records()...), slices.Concat(items, list.Items)
	}
	lists := make([]uint16, len(records))
	for i, item := range items {
		if item.First.Parent != nil {
			lists[i] = uint16(item.First.Parent.Index)
		}
	}
	addImpliedFields(a, records, items)
	identify(a.Exchange, records, a.rules.key, lists)
	if a.rules.link == nil {
		linkReader{main.rowList}.dropCommandLinks(records[:len(a.list.Items)])
	}
	private.Of(out).Open = openers(a, records[:len(a.list.Items)])
	out.Records, out.Rows = distinct(records), len(records)
}

// records returns one record for each of the list's items, in their order.
func (rr *recordReader) records() []Record {
	records := make([]Record, 0, len(rr.items))
	reader := fieldReader{page: rr.page, attributes: rr.exchange.Attributes}
	linked, links := readLinkedData(rr.page), linkReader{rr.rowList}
	scripts := script.NewReader(rr.page.Root)
	reader.learnLabels(rr.items)
	rr.memory.recallLabels(&reader, len(rr.items))
	fieldsOf := make([][]field, len(rr.items))
	for i, item := range rr.items {
		fieldsOf[i] = slices.Clone(reader.read(item))
	}
	titles := titleReader{rr.rowList, rr.memory}.readTitles(fieldsOf, rr.rules.title != nil)
	for i, item := range rr.items {
		var r Record
		if item.Link != nil {
			r.URL = strings.Clone(rr.page.Resolve(item.Link.Href))
		}
		if r.URL == "" || item.LinkedLate {
			r.ID = unlinkedID(rr.exchange, reader.key(item))
		}
		fields := fieldsOf[i]
		r.Fields = make(map[string]string, len(fields))
		for _, f := range fields {
			r.Fields[f.name] = f.value
		}
		r.Title = titles[i]
		r.Text = rr.text(i, reader.end(item))
		if r.URL == "" {
			r.URL = links.clickedAddress(scripts, item, r.Title)
		}
		r.Links = withLinks(rr.exchange, nil, rr.page, rr.page.Nodes[item.First.Index:item.Last.End])
		linked.describe(&r, rr.exchange)
		rr.rules.apply(&r, rr.page, rr.page.Nodes[item.First.Index:item.Last.End])
		records = append(records, r)
	}
	if reader.overflowed {
		leaveOut(rr.exchange, maxFieldsNote)
	}
	if rr.rules.records == nil {
		links.mendActingLinks(records)
	}
	dropDecorations(records, rr.memory)
	return records
}

// dropDecorations removes what is the same in every record and has no name of the page's own: an
// icon, or a column of buttons. A list that is too short to tell goes by the form's last long one.
func dropDecorations(records []Record, m *rowMemory) {
	m = cmp.Or(m, &rowMemory{})
	if len(records) >= minList {
		m.decorations = maps.Clone(records[0].Fields)
		maps.DeleteFunc(m.decorations, func(name, value string) bool {
			hasOwnName := name != "image" && name != "image_caption" && !strings.HasPrefix(name, unnamed)
			return hasOwnName || slices.ContainsFunc(records, func(r Record) bool { return r.Fields[name] != value })
		})
	}
	for _, r := range records {
		for name, value := range m.decorations {
			if r.Fields[name] == value {
				delete(r.Fields, name)
			}
		}
	}
}
