package response

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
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
	a.identify(records, a.rules.key, lists)
	out.Open = a.openers(records[:len(a.list.Items)])
	out.Records, out.Rows = distinct(records), len(records)
}

// records has one for each of the list's items.
func (a *answer) records() []Record {
	records := make([]Record, 0, len(a.list.Items))
	reader := fieldReader{page: a.page, attributes: a.Attributes}
	linked := readLinkedData(a.page)
	isFiller, scripts := a.fillers(), script.NewReader(a.page.Root)
	reader.learnLabels(a.list.Items)
	a.Memory.recallLabels(&reader, len(a.list.Items))
	for i, item := range a.list.Items {
		var r Record
		if item.Link != nil {
			r.URL = strings.Clone(a.page.Resolve(item.Link.Href))
		}
		if r.URL == "" || item.LinkedLate {
			r.ID = a.unlinkedID(reader.key(item))
		}
		fields := reader.read(item)
		r.Fields = make(map[string]string, len(fields))
		for _, f := range fields {
			r.Fields[f.name] = f.value
		}
		r.Title = title(a.page, item, fields, isFiller)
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

// fillers returns the test for texts that name no record: addresses, the template's "details", and in
// any language a link's text that comes again and again after something else has opened the record.
func (a *answer) fillers() func(string) bool {
	generic, counts, links := a.genericLinks(), map[string]int{}, 0
	for _, item := range a.list.Items {
		if link := item.Link; link != nil && link.Len() > 0 && link.Len() <= maxLabel && !a.list.Titled &&
			isName(a.page.Text[item.First.From:link.From]) && !region.InTitleColumn(a.page, item) && !a.asked.in(a.page.Raw(link)) {
			counts[outline.Line(a.page.Raw(link))]++
			links++
		}
	}
	repeats := links > 2 && len(counts)*3 <= links && links*2 > len(a.list.Items)
	return func(text string) bool {
		return region.IsAddress(text) || generic && isGeneric(text) || repeats && counts[text] > 0
	}
}

// boldLead is the bold line that opens a record whose link is only a reference in a later sentence.
func boldLead(p *outline.Page, item region.Item) string {
	const shortest, leadIn = 20, 12 // bytes
	before := p.Text[item.First.From:item.Link.From]
	if !isName(before[strings.LastIndexByte(before, '\n')+1:]) {
		return ""
	}
	for i := item.First.Index; i < item.Link.Index && p.Nodes[i].From-item.First.From <= leadIn; i++ {
		n := &p.Nodes[i]
		if (n.Tag == atom.B || n.Tag == atom.Strong) && n.Len() >= shortest && n.To < item.Link.From && strings.HasPrefix(strings.TrimLeft(p.Text[n.To:], " "), "\n") {
			return outline.Line(p.Raw(n))
		}
	}
	return ""
}

// genericLinks reports whether words such as "open" in the main links are the template's. They are
// if most records have them, and otherwise are titles. In a short list, one that opens its record
// must also repeat.
func (a *answer) genericLinks() bool {
	items, labels, count, late := a.list.Items, map[string]bool{}, 0, false
	for _, item := range items {
		if item.Link != nil && isGeneric(a.page.Label(item.Link)) {
			labels[a.page.Label(item.Link)], count = true, count+1
			late = late || item.First.Tag == atom.Tr || isName(a.page.Text[item.First.From:item.Link.From])
		}
	}
	return count*2 > len(items) && (late || len(labels) < count)
}

// title is the main link's text, unless that is a key, an address or "details". Then it is the
// record's heading, its name-like column or its first line.
func title(p *outline.Page, item region.Item, fields []field, isFiller func(string) bool) string {
	label := ""
	if link := item.Link; link != nil {
		if heading := firstHeading(p, link.Index+1, link.End); heading != nil {
			return outline.Line(p.Raw(heading))
		}
		label = outline.Line(p.Label(link))
		if first, rest, _ := strings.Cut(p.Raw(link), "\n"); len(rest) > 2*len(first) && isName(first) && !strings.HasSuffix(first, ":") { // the whole card is the link
			label = outline.Line(first)
		}
		column := slices.IndexFunc(fields, func(f field) bool { return f.value == label })
		key := column >= 0 && (lang.KeyColumn.Has(strings.ToLower(fields[column].name)) || !isName(label))
		// The link of a dt is often the record's number, and the dd has its title.
		key = key || item.First.Tag == atom.Dt && strings.ContainsAny(label, "0123456789") && !strings.Contains(label, " ") &&
			firstHeading(p, item.First.End, item.Last.End) != nil
		if lead := boldLead(p, item); lead != "" {
			return lead
		}
		if link.Len() > 0 && !key && !isFiller(label) {
			return label
		}
	}
	if heading := firstHeading(p, item.First.Index, item.Last.End); heading != nil && item.First.Tag != atom.Tr && !strings.HasSuffix(p.Raw(heading), ":") {
		return outline.Line(p.Raw(heading))
	}
	if name := nameField(fields); name != "" {
		return name
	}
	if item.Link != nil && item.First.Tag != atom.Tr && label != "" && !isFiller(label) {
		return label
	}
	for line := range strings.SplitSeq(p.Text[item.First.From:item.Last.To], "\n") {
		line = strings.TrimSpace(line)
		if isName(line) && !isFiller(line) && !isDate(line) && !slices.ContainsFunc(fields, func(f field) bool { return f.name == line }) {
			return strings.Clone(line)
		}
	}
	return label
}

// nameField is the value of the field that is called a title, or else of the first whose name, or
// the last word of it, suggests one.
func nameField(fields []field) (value string) {
	for _, f := range fields {
		if strings.EqualFold(f.name, "title") {
			return f.value
		}
		if parts := words.Split(f.name); len(parts) > 0 && region.TitleNames[parts[len(parts)-1]] {
			value = cmp.Or(value, f.value)
		}
	}
	return value
}

func firstHeading(p *outline.Page, from, to int) *outline.Node {
	for i := from; i < to; i++ {
		if n := &p.Nodes[i]; n.Hints&outline.Title != 0 && n.Hints&outline.Byline == 0 && n.Len() > 0 {
			return n
		}
	}
	return nil
}

// isName reports whether text could be what a person calls a record.
func isName(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !region.IsAddress(text)
}

// isDate reports whether text is a date and no more.
func isDate(text string) bool { return len(text) <= maxLabel && datePattern.FindString(text) == text }

// isGeneric reports whether a link's text could stand in any record.
func isGeneric(text string) bool {
	return len(text) <= maxLabel && lang.GenericLabel.Has(strings.ToLower(strings.Trim(text, " .…»›>→")))
}
