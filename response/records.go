package response

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/region"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/internal/words"
)

// records turns the list into records, each once.
func (a *answer) records() []Record {
	records := make([]Record, 0, len(a.list.Items))
	reader := fieldReader{page: a.page, attributes: a.Attributes}
	for _, item := range a.list.Items {
		fields := reader.read(item)
		r := Record{Text: outline.Line(a.page.Text[item.First.From:reader.end(item)]), Fields: make(map[string]string, len(fields))}
		for _, f := range fields {
			r.Fields[f.name] = f.value
		}
		if item.Link != nil {
			r.URL = strings.Clone(a.page.Resolve(item.Link.Href))
		}
		r.Title = title(a.page, item, fields)
		a.rules.apply(&r, a.page, a.page.Nodes[item.First.Index:item.Last.End])
		records = append(records, r)
	}
	return a.identified(records)
}

// identified gives records their IDs and drops those that the page lists twice.
func (x *Exchange) identified(records []Record) []Record {
	origin := weburl.Split(x.URL)
	first := make(map[string]Record, len(records))
	out := records[:0]
	for _, r := range records {
		switch {
		case r.ID != "":
		case r.URL == "":
			r.ID = digest(origin.Host, origin.Port, content(r))
		default:
			r.ID = digest(canonical(r.URL, x.echo))
		}
		// One address for different titles does not tell records apart.
		if other, seen := first[r.ID]; seen && other.Title != r.Title {
			r.ID = digest(r.ID, r.Title)
		}
		if _, seen := first[r.ID]; !seen {
			first[r.ID], out = r, append(out, r)
		}
	}
	return out
}

// echo reports whether a link's parameter repeats what was typed into the form.
func (x *Exchange) echo(name, value string) bool {
	return slices.Contains(x.Query[name], value) && !keyNames[strings.ToLower(name)]
}

// Names of columns and keys, by what they hold.
var (
	keyNames   = words.Set(`id key code ref number no isbn sku`)
	rankNames  = words.Set(`# rank pos position score relevance row`)
	titleNames = words.Set(`title name word term headword label subject headline titel titre titulo título nome nombre nom naam`)
)

// content is what identifies a record that has no link: its text, less its rank in this answer.
func content(r Record) string {
	text := r.Text
	for name, value := range r.Fields {
		if rankNames[strings.ToLower(name)] {
			text = strings.Replace(text, value, "", 1)
		}
	}
	if rest := strings.TrimLeft(text, "0123456789"); len(text)-len(rest) <= 5 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		text = rest[2:]
	}
	return strings.Join(strings.Fields(text), " ")
}

// title is the main link's text, unless that is a key, an address or "details". Then it is the
// record's name-like column, its heading or its first line.
func title(p *outline.Page, item region.Item, fields []field) string {
	label := ""
	if link := item.Link; link != nil {
		if heading := firstHeading(p, link.Index+1, link.End); heading != nil {
			return outline.Line(p.Raw(heading))
		}
		label = outline.Line(p.Label(link))
		column := slices.IndexFunc(fields, func(f field) bool { return f.value == label })
		key := column >= 0 && (keyNames[strings.ToLower(fields[column].name)] || !isName(label))
		if link.Len() > 0 && !key && !isFiller(label) {
			return label
		}
	}
	if name := nameField(fields, titleNames); name != "" {
		return name
	}
	if heading := firstHeading(p, item.First.Index, item.Last.End); heading != nil {
		return outline.Line(p.Raw(heading))
	}
	if item.Link != nil && item.First.Tag != atom.Tr && label != "" && !isFiller(label) {
		return label
	}
	for line := range strings.SplitSeq(p.Text[item.First.From:item.Last.To], "\n") {
		if line = strings.TrimSpace(line); isName(line) {
			return strings.Clone(line)
		}
	}
	return label
}

// nameField is the value of the first field whose name, or its last word, is in names.
func nameField(fields []field, names map[string]bool) string {
	for _, f := range fields {
		if parts := words.Split(f.name); len(parts) > 0 && names[parts[len(parts)-1]] {
			return f.value
		}
	}
	return ""
}

func firstHeading(p *outline.Page, from, to int) *outline.Node {
	for i := from; i < to; i++ {
		if n := &p.Nodes[i]; n.Hints&outline.Title != 0 && n.Hints&outline.Byline == 0 && n.Len() > 0 {
			return n
		}
	}
	return nil
}

var genericLabels = map[string]bool{
	"view": true, "details": true, "detail": true, "more": true, "read more": true, "view details": true, "more info": true,
	"open": true, "show": true, "select": true, "link": true, "pdf": true, "download": true, "continue reading": true,
	"mehr": true, "voir": true, "ver": true, "подробнее": true,
}

// isName reports whether text could be what a person calls a record.
func isName(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !isFiller(text)
}

// isFiller reports whether a link's text says nothing of the record.
func isFiller(text string) bool {
	return region.IsAddress(text) || genericLabels[strings.ToLower(strings.Trim(text, " .…»›>→"))]
}
