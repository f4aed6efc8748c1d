package response

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// A site may show a value as an icon, such as a tick for "Licensed", and say what it means only in an attribute. This
// file reads those meanings into fields.

// iconField holds what a record's icons say, if no column or label names them.
const iconField = "icon"

// maxIconText is the longest meaning of an icon, in bytes. A longer text describes a picture.
const maxIconText = 80

// icon is an element without text that says in words what it stands for.
type icon struct {
	node *outline.Node // it, or the element that holds it if it is a drawing
	text string
}

// iconsIn finds the icons among some nodes. Those of buttons and commands say what can be done, and are no values.
func iconsIn(p *outline.Page, nodes []outline.Node) (found []icon) {
	add := func(n *outline.Node, text string) bool {
		if text = dom.Collapse(text); text == "" || len(text) > maxIconText {
			return false
		}
		if !isInControl(p, n) {
			found = append(found, icon{n, strings.Clone(text)})
		}
		return true
	}
	for i := 0; i < len(nodes); i++ {
		n := &nodes[i]
		isControl := n.Tag == atom.Input || n.Fields > 0
		if p.Raw(n) == "" && !isControl && add(n, meaning(n.HTML)) {
			i += n.End - n.Index - 1
			continue
		}
		for child := n.HTML.FirstChild; child != nil; child = child.NextSibling {
			if child.DataAtom == atom.Svg { // the outline leaves drawings out
				add(n, cmp.Or(meaning(child), drawingTitle(child)))
			}
		}
	}
	return found
}

// meaning is what an element's attributes say in place of text.
func meaning(n *html.Node) string {
	return cmp.Or(strings.TrimSpace(dom.Attr(n, "aria-label")), strings.TrimSpace(dom.Attr(n, "alt")), dom.Attr(n, "title"))
}

func drawingTitle(svg *html.Node) string {
	for child := range svg.ChildNodes() {
		if child.Data == "title" && child.FirstChild != nil {
			return child.FirstChild.Data
		}
	}
	return ""
}

// isInControl reports whether an element is in a button, or in a link that works as one.
func isInControl(p *outline.Page, n *outline.Node) bool {
	const levels = 3
	for up := 0; n != nil && up < levels; n, up = n.Parent, up+1 {
		if n.Tag == atom.Button {
			return true
		}
		if n.Tag == atom.A {
			leadsNowhere := p.Resolve(n.Href) == "" || strings.HasPrefix(n.Href, "#")
			return leadsNowhere || textkind.IsGeneric(p.Label(n)) || paging.MayAct(p, n)
		}
	}
	return false
}

// shownIn is an element's text, or else what its icons say.
func shownIn(p *outline.Page, n *outline.Node) string {
	if text := p.Raw(n); text != "" {
		return text
	}
	var texts []string
	for _, icon := range iconsIn(p, p.Nodes[n.Index:n.End]) {
		if !slices.Contains(texts, icon.text) {
			texts = append(texts, icon.text)
		}
	}
	return strings.Join(texts, ", ")
}

// icons reads an item's icons. One that is all of a column's or a label's value takes that name.
func (r *fieldReader) icons(item region.Item) {
	var names []string
	texts := map[string][]string{}
	for _, icon := range iconsIn(r.page, r.page.Nodes[item.First.Index:item.Last.End]) {
		name := r.iconName(icon.node, item)
		if name == "" {
			if r.isSaid(icon.text, item) {
				continue
			}
			name = iconField
		}
		if texts[name] == nil {
			names = append(names, name)
		}
		if !slices.Contains(texts[name], icon.text) && len(texts[name]) < maxFields {
			texts[name] = append(texts[name], icon.text)
		}
	}
	for _, name := range names {
		r.add(name, strings.Join(texts[name], ", "))
	}
}

// isSaid reports whether an icon adds nothing, as the picture of a cover that repeats the title does not.
func (r *fieldReader) isSaid(text string, item region.Item) bool {
	if headline := r.headline(item); headline != "" && strings.Contains(text, headline) {
		return true
	}
	return strings.Contains(r.page.Text[item.First.From:item.Last.To], text) ||
		slices.ContainsFunc(r.fields, func(f field) bool { return f.value == text })
}

// iconName is the column or the label of which an icon is the value, or empty.
func (r *fieldReader) iconName(n *outline.Node, item region.Item) string {
	p := r.page
	for n.Index > item.First.Index && n.Tag != atom.Td && p.Raw(n.Parent) == "" {
		n = n.Parent
	}
	if n.Tag == atom.Td && p.Raw(n) == "" {
		if name := r.columnOf(n); name != "" {
			return name
		}
	}
	if n.Parent == nil {
		return ""
	}
	before := siblingBefore(p, n)
	followsTerm := before != nil && (before.Tag == atom.Dt || before.Tag == atom.Th)
	if followsTerm && p.Raw(n) == "" {
		return strings.TrimRight(outline.Line(p.Raw(before)), " :：")
	}
	// A label with a colon, after which its line has nothing but the icon.
	line := strings.TrimSpace(p.Text[max(item.First.From, n.To-2*textkind.MaxLabel):max(item.First.From, n.To)])
	line = line[strings.LastIndexByte(line, '\n')+1:]
	if label := strings.TrimRight(line, " :："); label != line && textkind.IsLabel(label) && strings.HasSuffix(p.Raw(n.Parent), line) {
		return label
	}
	return ""
}

// columnOf is the name that a table's header gives a cell, or empty.
func (r *fieldReader) columnOf(cell *outline.Node) string {
	row := cell.Parent
	header := region.Header(r.page, row)
	if header == nil || !namesColumns(r.page, row) {
		return ""
	}
	r.readHeader(header, row)
	column := 0
	for _, before := range region.Cells(r.page, row) {
		if before == cell {
			break
		}
		column += span(before)
	}
	name := ""
	if r.grid != nil {
		name = r.groupedName(column)
	} else if column < len(r.names) {
		name = r.names[column]
	}
	if strings.HasPrefix(name, unnamed) {
		return ""
	}
	return name
}

// siblingBefore is the node's previous sibling, or nil.
func siblingBefore(p *outline.Page, n *outline.Node) *outline.Node {
	if n.Parent == nil || n.Index == n.Parent.Index+1 {
		return nil
	}
	before := &p.Nodes[n.Index-1]
	for before.Parent != n.Parent {
		before = before.Parent
	}
	return before
}

// dropConstantIcons removes nameless icons that are the same all down a list, as bullets are, or that
// are already the caption of the record's picture.
func dropConstantIcons(records []Record) {
	isConstant := len(records) >= minList &&
		!slices.ContainsFunc(records, func(r Record) bool { return r.Fields[iconField] != records[0].Fields[iconField] })
	for i := range records {
		r := &records[i]
		if at := slices.Index(r.Implied, iconField); at >= 0 && (isConstant || r.Fields[iconField] == r.Fields["image_caption"]) {
			delete(r.Fields, iconField)
			r.Implied = slices.Delete(r.Implied, at, at+1)
		}
	}
}
