package response

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/response/internal/identity"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// This file finds the named values in a record. A name may come from a table's header (columns.go), from markup, from
// a label with a colon or without one (pairs.go), from a class, or from the value's own look.

// field is one named value of a record.
type field struct{ name, value string }

// fieldReader names the values in a page's records.
type fieldReader struct {
	page       *outline.Page
	attributes [][]string        // the caller's names, each with its aliases
	header     *outline.Node     // the row that columns was read from
	names      []string          // by column
	fields     []field           // of the record in hand
	tabular    bool              // they are its columns
	labels     map[string]bool   // texts that name the value beside them throughout the list
	grid       [][]*outline.Node // of the header, if it has several rows
	overflowed bool              // some record had more than maxFields
}

// read returns an item's fields, which last until the next call. The surest source of a name wins.
func (r *fieldReader) read(item region.Item) []field {
	r.fields = r.fields[:0]
	nodes := r.page.Nodes[item.First.Index:item.Last.End]
	r.tabular = r.readTableRow(item)
	r.readMarkedUp(nodes)
	if !r.tabular {
		r.readPairs(nodes)
		r.readLabelElements(nodes, item.Last.To)
		r.readLabelledLines(r.page.Text[item.First.From:item.Last.To], r.headline(item))
		r.readByClass(nodes)
		r.readByLook(r.page.Text[item.First.From:item.Last.To])
	}
	r.readPicture(nodes)
	return r.fields
}

// key is the text by which a record without a link is identified: the cells of its first row under a marked header,
// or else its text. It does not use [fieldReader.read], since IDs are stored, and a better reading of fields must not
// change them.
func (r *fieldReader) key(item region.Item) string {
	if item.First.Tag == atom.Tr {
		item.Last = item.First
	}
	r.fields = r.fields[:0]
	header := region.MarkedHeader(r.page, item.First)
	if header == nil {
		return identity.LastingText(r.page.Text[item.First.From:r.end(item)])
	}
	nodes := r.page.Nodes[item.First.Index:item.Last.End]
	r.columns(header, item.First)
	r.readMarkedUp(nodes)
	r.readPicture(nodes)
	return lastingCells(r.fields)
}

// end is where an item's text ends. Loose text after a bare link or its line breaks is its own.
func (r *fieldReader) end(item region.Item) int {
	if outline.Block(item.Last.Tag) || item.Last.Parent == nil {
		return item.Last.To
	}
	if next := r.page.After(item.Last); next != nil {
		return next.From
	}
	return item.Last.Parent.To
}

func (r *fieldReader) has(name string) bool {
	return slices.ContainsFunc(r.fields, func(f field) bool { return strings.EqualFold(f.name, name) })
}

// add keeps a value under its name, or under the caller's spelling of that name. The first value of a name stays.
func (r *fieldReader) add(name, value string) {
	if name == "" || strings.TrimSpace(value) == "" {
		return
	}
	if len(r.fields) == maxFields {
		r.overflowed = r.overflowed || !r.has(name)
		return
	}
	if r.has(name) {
		return
	}
	value = outline.Line(value)
	own := r.attribute(name)
	if own == "" || r.has(own) && !slices.Contains(r.fields, field{own, value}) { // two columns may answer to one attribute
		own = strings.Clone(name)
	} else if r.has(own) {
		return
	}
	r.fields = append(r.fields, field{own, value})
}

// attribute is the caller's spelling of a name, or empty.
func (r *fieldReader) attribute(name string) string {
	if len(r.attributes) == 0 {
		return ""
	}
	name = strings.ReplaceAll(strings.ReplaceAll(name, "-", " "), "_", " ")
	byAlias := ""
	for _, names := range r.attributes {
		switch i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) }); {
		case i == 0:
			return names[0]
		case i > 0:
			byAlias = cmp.Or(byAlias, names[0])
		}
	}
	return byAlias
}

// headline is the text of an item's heading, or else of its main link.
func (r *fieldReader) headline(item region.Item) string {
	if n := cmp.Or(firstHeading(r.page, item.First.Index, item.Last.End), item.Link); n != nil {
		return strings.TrimSpace(r.page.Raw(n))
	}
	return ""
}

// readMarkedUp reads microdata, and terms and row headings with their values.
func (r *fieldReader) readMarkedUp(nodes []outline.Node) {
	for i := range nodes {
		n := &nodes[i]
		if name := n.Attr("itemprop"); name != "" {
			r.add(name, r.property(n))
		}
		if next := r.page.After(n); i > 0 && next != nil && isTermOf(n, next) {
			r.add(strings.TrimRight(outline.Line(r.page.Raw(n)), " :"), r.page.Raw(next))
		}
	}
}

// isTermOf reports whether the markup makes an element the name of the one after it: a dt before its dd, or a th
// before the last cell of its row.
func isTermOf(n, next *outline.Node) bool {
	if n.Len() > textkind.MaxLabel || n.LinkText > 0 {
		return false
	}
	if n.Tag == atom.Dt {
		return next.Tag == atom.Dd
	}
	return n.Tag == atom.Th && next.Tag == atom.Td && next.End == n.Parent.End
}

// property is the value of an element with microdata, which may be in an attribute.
func (r *fieldReader) property(n *outline.Node) string {
	for _, name := range [...]string{"content", "datetime"} {
		if value := n.Attr(name); value != "" {
			return value
		}
	}
	if ref := n.Attr("src") + n.Attr("href"); ref != "" && (n.Len() == 0 || n.Attr("itemprop") == "url") {
		return r.page.Resolve(ref)
	}
	return r.page.Raw(n)
}

// readLabelElements reads labels that are elements of their own, of which a line may have several. A value
// runs to the next label or to the end of its line.
func (r *fieldReader) readLabelElements(nodes []outline.Node, end int) {
	var open *outline.Node
	closeAt := func(to int) {
		if open != nil && open.To < to {
			value, _, _ := strings.Cut(strings.TrimSpace(r.page.Text[open.To:to]), "\n")
			r.add(strings.TrimRight(r.page.Raw(open), " :："), strings.TrimRight(value, " ,;|·•"))
		}
	}
	for i := 1; i < len(nodes); i++ {
		n := &nodes[i]
		isLinked := n.LinkText > 0 || n.Parent.Href != ""
		if n.Len() > textkind.MaxLabel || isLinked || n.Hints&outline.Highlight != 0 {
			continue
		}
		if text := r.page.Raw(n); (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")) && textkind.IsLabel(text) {
			closeAt(n.From)
			open = n
		}
	}
	closeAt(end)
}

// readLabelledLines reads "Label: value", where the value may be on the next line. The colon in a headline
// comes before a subtitle.
func (r *fieldReader) readLabelledLines(text, headline string) {
	pending, subtitled := "", strings.ContainsAny(strings.TrimRight(headline, ":："), ":：")
	for line := range strings.SplitSeq(text, "\n") {
		if subtitled && strings.HasPrefix(strings.TrimSpace(line), headline) {
			continue
		}
		for part := range strings.SplitSeq(line, " | ") {
			label, value, ok := strings.Cut(part, ":")
			if !ok {
				label, value, ok = strings.Cut(part, "：")
			} else if value != "" && value[0] != ' ' {
				ok = false // a time or an address
			}
			if label = strings.TrimSpace(label); !ok || !textkind.IsLabel(label) {
				r.add(pending, part)
				pending = ""
			} else if r.add(label, value); strings.TrimSpace(value) == "" {
				pending = label
			}
		}
	}
}

// classFields are the class names that say what a value is.
var classFields = map[string]string{
	"price": "price", "author": "author", "date": "date", "description": "description", "desc": "description",
	"summary": "description", "snippet": "description", "excerpt": "description", "category": "category", "brand": "brand",
	"location": "location", "address": "address", "phone": "phone", "year": "year", "rating": "rating", "sku": "sku",
	"publisher": "publisher", "company": "company", "make": "make", "model": "model", "city": "city", "isbn": "isbn",
	"salary": "salary", "employer": "company", "genre": "genre", "mileage": "mileage",
}

// numericFields are those of classFields whose values have a digit. Any other text is a label or a button.
var numericFields = map[string]bool{"price": true, "date": true, "phone": true, "year": true, "isbn": true, "mileage": true}

// readByClass names values by their elements' classes, as in <span class="price">.
func (r *fieldReader) readByClass(nodes []outline.Node) {
	for i := 1; i < len(nodes); i++ {
		n := &nodes[i]
		if n.Fields > 0 { // its text is a control's label
			continue
		}
		if n.Tag == atom.Time {
			r.add("date", r.property(n))
		}
		for class := range strings.FieldsSeq(n.Attr("class")) {
			last := strings.ToLower(class[strings.LastIndexAny(class, "-_")+1:])
			name := classFields[last]
			if numericFields[name] && !strings.ContainsAny(r.page.Raw(n), "0123456789") {
				name = ""
			}
			r.add(cmp.Or(r.attribute(class), r.attribute(last), name), r.page.Raw(n))
		}
	}
}

// valueTypes are the values that are known by their look alone.
var valueTypes = []struct {
	name    string
	marks   []string // one of which every such value holds: far cheaper to look for than the pattern
	pattern *regexp.Regexp
}{
	{"price", []string{"$", "€", "£", "¥", "₽", "₹", "USD", "EUR", "zł", "руб", "円"},
		regexp.MustCompile(`[$€£¥₹] ?\d(?:[\d.,]*\d)?|\d[\d.,]*(?: \d{3})* ?(?:[€₽円]|USD|EUR|zł|руб)`)},
	{"date", []string{"19", "20"}, textkind.DatePattern},
}

const (
	maxTypedLine = 80 // bytes; a price or a date in a longer line is a part of a sentence
	minPicture   = 32 // pixels of width; a narrower image is an icon
)

// readByLook names values by their look, on lines short enough not to be prose.
func (r *fieldReader) readByLook(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > maxTypedLine || !strings.ContainsFunc(line, textkind.IsDigit) {
			continue
		}
		for _, t := range valueTypes {
			if slices.ContainsFunc(t.marks, func(mark string) bool { return strings.Contains(line, mark) }) && !r.has(t.name) {
				r.add(t.name, t.pattern.FindString(line))
			}
		}
	}
}

// readPicture reads the first image that is not an icon, with its caption.
func (r *fieldReader) readPicture(nodes []outline.Node) {
	for i := range nodes {
		n := &nodes[i]
		if n.Tag != atom.Img {
			continue
		}
		if width, err := strconv.Atoi(n.Attr("width")); err == nil && width < minPicture {
			continue
		}
		source := cmp.Or(n.Attr("data-src"), n.Attr("data-original"), n.Attr("src"))
		if source == "" || strings.HasPrefix(source, "data:") {
			continue
		}
		r.add("image", r.page.Resolve(source))
		if at := slices.IndexFunc(nodes[i:], func(n outline.Node) bool { return n.Tag == atom.Figcaption }); at >= 0 {
			r.add("image_caption", r.page.Raw(&nodes[i+at]))
		}
		r.add("image_caption", r.page.Label(n))
		return
	}
}
