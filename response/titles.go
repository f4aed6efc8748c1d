package response

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// A row has several texts that could be its title: its link, its headings, a column called "Name", its
// first line. They are tried in that order, and the first that names the record is taken. What names no
// record is for fillers.go to say.

// title is the main link's text, unless that is a key, an address or "details". Then it is the
// record's heading, its name-like column or its first line.
func title(p *outline.Page, item region.Item, fields []field, isFiller func(string) bool) string {
	label := ""
	if link := item.Link; link != nil {
		if heading := firstHeading(p, link.Index+1, link.End); heading != nil && !isFiller(outline.Line(p.Raw(heading))) {
			return outline.Line(p.Raw(heading))
		}
		label = outline.Line(p.Label(link))
		if first, rest, _ := strings.Cut(p.Raw(link), "\n"); len(rest) > 2*len(first) && textkind.IsName(first) && !strings.HasSuffix(first, ":") { // the whole card is the link
			label = outline.Line(first)
		}
		if lead := boldLead(p, item); lead != "" {
			return lead
		}
		if link.Len() > 0 && !isKeyLink(p, item, fields, label) && !isFiller(label) {
			return label
		}
	}
	if heading := namingHeading(p, item, isFiller); heading != "" {
		return heading
	}
	if name := nameField(fields, isFiller); name != "" {
		return name
	}
	// Outside a table, even a link that is only a key is a better title than the first line.
	if label != "" && item.First.Tag != atom.Tr && !isFiller(label) {
		return label
	}
	return cmp.Or(namingLine(p, item, fields, isFiller), label)
}

// isKeyLink reports whether the text of an item's main link is the record's number, and not its name.
func isKeyLink(p *outline.Page, item region.Item, fields []field, label string) bool {
	column := slices.IndexFunc(fields, func(f field) bool { return f.value == label })
	if column >= 0 && (lang.KeyColumn.Has(strings.ToLower(fields[column].name)) || !textkind.IsName(label)) {
		return true
	}
	// The link of a dt is often the record's number, and the dd has its title.
	if item.First.Tag != atom.Dt {
		return false
	}
	isNumber := strings.ContainsAny(label, "0123456789") && !strings.Contains(label, " ")
	return isNumber && firstHeading(p, item.First.End, item.Last.End) != nil
}

// fromOnePlace mends the titles of a list whose rows have optional parts, such as a badge before the name. If most of
// the different titles come from elements of one class, the other rows take theirs from that class too.
func (t titleReader) fromOnePlace(titles []string) []string {
	items, places, seen := t.items, map[uint32]int{}, map[string]bool{}
	classOf := make([]uint32, len(items))
	for i, item := range items {
		if item.First.Tag == atom.Tr {
			return titles
		}
		n := findIn(t.page, item, func(n *outline.Node) bool { return n.Class != 0 && t.page.Raw(n) == titles[i] })
		if n != nil {
			classOf[i] = n.Class
		}
		if !seen[titles[i]] {
			seen[titles[i]], places[classOf[i]] = true, places[classOf[i]]+1
		}
	}
	at := slices.IndexFunc(classOf, func(class uint32) bool { return class != 0 && 2*places[class] > len(seen) })
	for i := 0; at >= 0 && i < len(items); i++ {
		n := findIn(t.page, items[i], func(n *outline.Node) bool { return n.Class == classOf[at] })
		isLinked := items[i].Link != nil && strings.Contains(t.page.Raw(items[i].Link), titles[i])
		hasTextThere := n != nil && n.Len() > 0
		if classOf[i] != classOf[at] && hasTextThere && !isLinked {
			titles[i] = outline.Line(t.page.Raw(n))
		}
	}
	return titles
}

// findIn is the first element below an item's own that fits, or nil.
func findIn(p *outline.Page, item region.Item, fits func(*outline.Node) bool) *outline.Node {
	for i := item.First.Index + 1; i < item.Last.End; i++ {
		if fits(&p.Nodes[i]) {
			return &p.Nodes[i]
		}
	}
	return nil
}

// namingHeading is the first heading of an item that is no filler and no label, or empty. A table's
// rows go by their columns instead.
func namingHeading(p *outline.Page, item region.Item, isFiller func(string) bool) string {
	if item.First.Tag == atom.Tr {
		return ""
	}
	for n := firstHeading(p, item.First.Index, item.Last.End); n != nil; n = firstHeading(p, n.End, item.Last.End) {
		text := outline.Line(p.Raw(n))
		if strings.HasSuffix(text, ":") {
			return ""
		}
		if !isFiller(text) {
			return text
		}
	}
	return ""
}

// namingLine is the first line of an item that is a name, and neither a filler nor a field's label, or empty.
func namingLine(p *outline.Page, item region.Item, fields []field, isFiller func(string) bool) string {
	for line := range strings.SplitSeq(p.Text[item.First.From:item.Last.To], "\n") {
		line = withoutButtons(p, item, strings.TrimSpace(line), isFiller)
		isFieldName := slices.ContainsFunc(fields, func(f field) bool { return f.name == line })
		if textkind.IsName(line) && !isFiller(line) && !isFieldName {
			return strings.Clone(line)
		}
	}
	return ""
}

// withoutButtons takes the links that are fillers off both ends of a line, as in "Edit | Delete" or "Annual report [PDF]".
func withoutButtons(p *outline.Page, item region.Item, line string, isFiller func(string) bool) string {
	const separators = " |·•-–[]()"
	var buttons []string
	for i := item.First.Index; i < item.Last.End; i++ {
		if n := &p.Nodes[i]; n.Href != "" && n.Len() > 0 && isFiller(outline.Line(p.Raw(n))) {
			buttons = append(buttons, outline.Line(p.Raw(n)))
		}
	}
	for _, button := range buttons {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(line, separators), button); ok {
			line = strings.TrimLeft(rest, separators)
		}
	}
	for _, button := range slices.Backward(buttons) {
		if rest, ok := strings.CutSuffix(strings.TrimRight(line, separators), button); ok {
			line = strings.TrimRight(rest, " |·•-–[(")
		}
	}
	return line
}

// boldLead is the bold line that opens a record whose link is only a reference in a later sentence.
func boldLead(p *outline.Page, item region.Item) string {
	const shortest, leadIn = 20, 12 // bytes
	before := p.Text[item.First.From:item.Link.From]
	if !textkind.IsName(before[strings.LastIndexByte(before, '\n')+1:]) {
		return ""
	}
	for i := item.First.Index; i < item.Link.Index && p.Nodes[i].From-item.First.From <= leadIn; i++ {
		n := &p.Nodes[i]
		if !isBoldTag(n.Tag) || n.Len() < shortest {
			continue
		}
		endsLine := strings.HasPrefix(strings.TrimLeft(p.Text[n.To:], " "), "\n")
		if endsLine && n.To < item.Link.From {
			return outline.Line(p.Raw(n))
		}
	}
	return ""
}

// nameField is the value of the field that is called a title, or else of the first whose name, or
// the last word of it, suggests one.
func nameField(fields []field, isFiller func(string) bool) (value string) {
	for _, f := range fields {
		if strings.EqualFold(f.name, "title") {
			return f.value
		}
		if parts := words.Split(f.name); len(parts) > 0 && region.TitleNames[parts[len(parts)-1]] && !isFiller(f.value) {
			value = cmp.Or(value, f.value)
		}
	}
	return value
}

// firstHeading is the first heading with text among the nodes from one index up to another, or nil.
func firstHeading(p *outline.Page, from, to int) *outline.Node {
	for i := from; i < to; i++ {
		if n := &p.Nodes[i]; n.Hints&outline.Title != 0 && n.Hints&outline.Byline == 0 && n.Len() > 0 {
			return n
		}
	}
	return nil
}
