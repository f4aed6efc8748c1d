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
	r.tabular = r.tableRow(item)
	r.markedUp(nodes)
	if !r.tabular {
		r.paired(nodes)
		r.captioned(nodes, item.Last.To)
		r.labelled(r.page.Text[item.First.From:item.Last.To], r.headline(item))
		r.classed(nodes)
		r.typed(r.page.Text[item.First.From:item.Last.To])
	}
	r.picture(nodes)
	return r.fields
}

// key is what a record without a link is identified by: its first row under a marked header, or else
// its text. It must not follow read, or a better reading of fields would change IDs.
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
	r.markedUp(nodes)
	r.picture(nodes)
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

// markedUp reads microdata, and terms and row headings with their values.
func (r *fieldReader) markedUp(nodes []outline.Node) {
	for i := range nodes {
		n := &nodes[i]
		if name := n.Attr("itemprop"); name != "" {
			r.add(name, r.property(n))
		}
		if next := r.page.After(n); i > 0 && next != nil && n.Len() <= textkind.MaxLabel && n.LinkText == 0 &&
			(n.Tag == atom.Dt && next.Tag == atom.Dd || n.Tag == atom.Th && next.Tag == atom.Td && next.End == n.Parent.End) {
			r.add(strings.TrimRight(outline.Line(r.page.Raw(n)), " :"), r.page.Raw(next))
		}
	}
}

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

// captioned reads labels that are elements of their own, of which a line may have several. A value
// runs to the next label or to the end of its line.
func (r *fieldReader) captioned(nodes []outline.Node, end int) {
	var open *outline.Node
	closeAt := func(to int) {
		if open != nil && open.To < to {
			value, _, _ := strings.Cut(strings.TrimSpace(r.page.Text[open.To:to]), "\n")
			r.add(strings.TrimRight(r.page.Raw(open), " :："), strings.TrimRight(value, " ,;|·•"))
		}
	}
	for i := 1; i < len(nodes); i++ {
		n := &nodes[i]
		if n.Len() > textkind.MaxLabel || n.LinkText > 0 || n.Parent.Href != "" || n.Hints&outline.Highlight != 0 {
			continue
		}
		if text := r.page.Raw(n); (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")) && textkind.IsLabel(text) {
			closeAt(n.From)
			open = n
		}
	}
	closeAt(end)
}

// labelled reads "Label: value", where the value may be on the next line. The colon in a headline
// comes before a subtitle.
func (r *fieldReader) labelled(text, headline string) {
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

func (r *fieldReader) classed(nodes []outline.Node) {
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

var valueTypes = []struct {
	name    string
	marks   []string // one of which every such value holds: far cheaper to look for than the pattern
	pattern *regexp.Regexp
}{
	{"price", []string{"$", "€", "£", "¥", "₽", "₹", "USD", "EUR", "zł", "руб", "円"},
		regexp.MustCompile(`[$€£¥₹] ?\d(?:[\d.,]*\d)?|\d[\d.,]*(?: \d{3})* ?(?:[€₽円]|USD|EUR|zł|руб)`)},
	{"date", []string{"19", "20"}, textkind.DatePattern},
}

// typed names values by their look, on lines short enough not to be prose.
func (r *fieldReader) typed(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if len(line) > 80 || !strings.ContainsFunc(line, textkind.IsDigit) {
			continue
		}
		for _, t := range valueTypes {
			if slices.ContainsFunc(t.marks, func(mark string) bool { return strings.Contains(line, mark) }) && !r.has(t.name) {
				r.add(t.name, t.pattern.FindString(line))
			}
		}
	}
}

// picture reads the first image that is not an icon, with its caption.
func (r *fieldReader) picture(nodes []outline.Node) {
	for i := range nodes {
		n := &nodes[i]
		if n.Tag != atom.Img {
			continue
		}
		if width, err := strconv.Atoi(n.Attr("width")); err == nil && width < 32 {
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
