package response

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// readRecords turns the main list and any further ones into records, each once.
func (a *answer) readRecords(out *Judgement, further []region.List) {
	records, items := a.records(), a.list.Items
	for _, list := range further {
		part := *a
		part.list = list
		records, items = append(records, part.records()...), slices.Concat(items, list.Items)
	}
	lists := make([]uint16, len(records))
	for i, item := range items {
		if item.First.Parent != nil {
			lists[i] = uint16(item.First.Parent.Index)
		}
	}
	a.imply(records, items)
	a.identify(records, a.rules.key, lists)
	if a.rules.link == nil {
		a.dropCommandLinks(records[:len(a.list.Items)])
	}
	private.Of(out).Open = a.openers(records[:len(a.list.Items)])
	out.Records, out.Rows = distinct(records), len(records)
}

// records has one for each of the list's items.
func (a *answer) records() []Record {
	records := make([]Record, 0, len(a.list.Items))
	reader := fieldReader{page: a.page, attributes: a.Attributes}
	linked := readLinkedData(a.page)
	scripts := script.NewReader(a.page.Root)
	reader.learnLabels(a.list.Items)
	a.Memory.recallLabels(&reader, len(a.list.Items))
	fieldsOf := make([][]field, len(a.list.Items))
	for i, item := range a.list.Items {
		fieldsOf[i] = slices.Clone(reader.read(item))
	}
	titles := a.readTitles(fieldsOf)
	for i, item := range a.list.Items {
		var r Record
		if item.Link != nil {
			r.URL = strings.Clone(a.page.Resolve(item.Link.Href))
		}
		if r.URL == "" || item.LinkedLate {
			r.ID = a.unlinkedID(reader.key(item))
		}
		fields := fieldsOf[i]
		r.Fields = make(map[string]string, len(fields))
		for _, f := range fields {
			r.Fields[f.name] = f.value
		}
		r.Title = titles[i]
		r.Text = a.text(i, reader.end(item))
		if r.URL == "" {
			r.URL = a.clickedAddress(scripts, item, r.Title)
		}
		r.Links = a.withLinks(nil, a.page, a.page.Nodes[item.First.Index:item.Last.End])
		linked.describe(&r, a.Exchange)
		a.rules.apply(&r, a.page, a.page.Nodes[item.First.Index:item.Last.End])
		records = append(records, r)
	}
	if reader.overflowed {
		a.leaveOut(maxFieldsNote)
	}
	if a.rules.records == nil {
		a.mendActingLinks(records)
	}
	dropDecorations(records, a.Memory)
	return records
}
