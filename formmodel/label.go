package formmodel

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// label gives each control of a form the name that a person would read: the one its markup states,
// or else the likeliest phrase near it, or else what it says of itself.
func (p *page) label(form *formSite) {
	members := map[string]int{}
	for _, c := range form.controls {
		if c.checkable() {
			members[c.name]++
		}
	}
	labelsLead := map[string]bool{} // by group: each option's label stands before it
	var previous *controlSite
	for _, c := range form.controls {
		switch {
		case c.isButton():
			c.label = p.buttonLabel(c)
		case c.checkable():
			first := members[c.name] > 1
			members[c.name] = 0
			if first {
				labelsLead[c.name] = p.labelsLead(c)
			}
			p.labelOption(form, c, labelsLead[c.name])
			if first {
				c.groupLabel = p.groupLabel(form, c)
			}
		case c.fillable() && c.isFaceOf(previous):
			c.label, c.twin, previous.twinned = previous.label, previous.control, true
		case c.fillable():
			p.labelBox(form, c)
		}
		if c.kind != "hidden" {
			previous = c
		}
	}
	p.joinPairs(form)
	p.markProse(form)
	for _, c := range form.controls {
		if c.fillable() {
			c.hint = p.hintOf(form, c)
		}
	}
}

// isFaceOf reports whether c is what a widget shows of the box before it, whose name it extends. A date
// picker often keeps its value in such a box, out of sight.
func (c *controlSite) isFaceOf(box *controlSite) bool {
	return box != nil && box.name != "" && box.isBox() && c.isBox() && strings.HasPrefix(c.name, box.name+"$")
}

// labelTwins gives a hidden field the label of the visible one whose "off" value it holds.
func labelTwins(fields []*Field) {
	labels := map[string]string{}
	for _, f := range fields {
		labels[f.Name] = cmp.Or(labels[f.Name], f.Label)
	}
	for _, f := range fields {
		if f.Type == "hidden" {
			f.Label = labels[f.Name]
		}
	}
}

func (it *item) phrase() string { return clip(dom.Collapse(it.text), maxLabel) }

func attrText(n *html.Node, name string) string {
	return dom.Collapse(clip(dom.Attr(n, name), maxLabel))
}

func (p *page) buttonLabel(c *controlSite) string {
	shown := labelText(c.node)
	if c.node.DataAtom == atom.Input {
		shown = cmp.Or(attrText(c.node, "alt"), dom.Collapse(clip(c.value, maxLabel)))
	}
	if hasWord(shown) {
		return shown
	}
	return cmp.Or(p.ariaLabel(c.node), attrText(c.node, "title"), shown)
}

func (p *page) ariaLabel(n *html.Node) string {
	var parts []string
	for id := range strings.FieldsSeq(attrText(n, "aria-labelledby")) {
		if source := p.ids[id]; source != nil {
			parts = append(parts, labelText(source))
		}
	}
	return cmp.Or(dom.Collapse(strings.Join(parts, " ")), attrText(n, "aria-label"))
}

// statedLabel is the label that the markup ties to a control.
func (p *page) statedLabel(c *controlSite) string {
	id := dom.Attr(c.node, "id")
	var tied *html.Node
	switch {
	case p.ids[id] == c.node && p.labels[id] != nil:
		tied = p.labels[id]
	case c.wrapper != nil:
		tied = c.wrapper
	case p.ids[c.name] == nil && !c.checkable() && c.name != "": // a common slip: for holds the name
		tied = p.labels[c.name]
	}
	if tied != nil {
		if text := labelText(tied); hasWord(text) {
			return text
		}
	}
	return p.ariaLabel(c.node)
}

func (p *page) labelBox(form *formSite, c *controlSite) {
	if c.label = p.statedLabel(c); c.label != "" {
		if whole := p.dateLabel(c); whole != "" {
			c.label = whole + " " + c.label
		}
		return
	}
	if c.label = p.columnHeading(c); c.label != "" {
		return
	}
	own := cmp.Or(c.placeholder, attrText(c.node, "title"), promptOption(c.control))
	best, score := p.bestBefore(form, c.at)
	if after := p.phraseAfter(form, c); after != nil && score < likely && after.depthShared >= p.items[c.at].depthShared {
		if s := after.likelihood(c) - trailingPenalty; s > score && (own == "" || after.depthShared > p.items[c.at].depthShared) {
			best, score = after, s
		}
	}
	if best == nil || own != "" && score < likely {
		c.label = cmp.Or(own, p.legend(c))
		return
	}
	c.label, _ = best.caption()
	best.taken = true
}

// dateLabel is the "Start date" before a list that is labelled only "Year".
func (p *page) dateLabel(c *controlSite) string {
	if said := termsOf(c.label); len(said.Words()) != 1 || datePartIn(said) == fieldpart.None || c.at < 2 {
		return ""
	}
	if whole := &p.items[c.at-2]; whole.control == nil && whole.style&styleLabel != 0 && p.items[c.at-1].phrase() == c.label {
		return whole.phrase()
	}
	return ""
}

// caption splits "AUTHOR: Enter one or more names" into a label and its help text.
func (it *item) caption() (label, help string) {
	const maxLabelWords, minHelpWords = 4, 4
	label, help, _ = strings.Cut(it.phrase(), ": ")
	if !hasWord(label) || len(strings.Fields(label)) > maxLabelWords || len(strings.Fields(help)) < minHelpWords {
		return it.phrase(), ""
	}
	return label + ":", help
}

// promptOption is the first option of a select, if it only says what to choose.
func promptOption(c *control) string {
	if len(c.options) == 0 || c.options[0].value != "" {
		return ""
	}
	return strings.Trim(c.options[0].label, " -–—.…")
}

func (p *page) labelOption(form *formSite, c *controlSite, leads bool) {
	c.label = p.statedLabel(c)
	near := p.phraseAfter(form, c)
	if before, _ := p.bestBefore(form, c.at); before != nil && (leads || near == nil ||
		near.gap == gapLine && near.depthShared < p.items[c.at].depthShared ||
		near.gap == gapLine && p.items[c.at].gap < gapLine) {
		near = before
	}
	if near != nil && (c.label == "" || c.label == near.phrase()) {
		c.label, near.taken = near.phrase(), true
	}
	c.label = cmp.Or(c.label, attrText(c.node, "title"))
}

// labelsLead reports whether a group reads "Yes ( ) No ( )": no phrase follows its last option.
func (p *page) labelsLead(first *controlSite) bool {
	last := first.at
	for i := last + 1; i < len(p.items) && i <= last+2; i++ {
		if c := p.items[i].control; c != nil {
			if c.name != first.name {
				break
			}
			last = i
		}
	}
	return last > first.at && (last+1 == len(p.items) || p.items[last+1].control != nil ||
		p.items[last+1].gap == gapLine && p.items[last].gap < gapLine)
}

func (p *page) groupLabel(form *formSite, first *controlSite) string {
	if best, score := p.bestBefore(form, first.at); best != nil && (score >= likely || p.legend(first) == "") {
		return best.phrase()
	}
	return p.legend(first)
}

func (p *page) legend(c *controlSite) string {
	if c.group == nil {
		return ""
	}
	const lookAhead = 4 // a legend comes first
	for n, i := c.group.FirstChild, 0; n != nil && i < lookAhead; n, i = n.NextSibling, i+1 {
		if n.DataAtom == atom.Legend {
			return labelText(n)
		}
	}
	return p.ariaLabel(c.group)
}

// Weights of the evidence that a phrase is a label. A plain one next to its control scores 1.
const (
	likely          = 0.55
	distancePenalty = 0.25 // for each phrase in between
	trailingPenalty = 0.4  // for standing after a box
	outsidePenalty  = 0.5  // for standing before the form
	colonBonus      = 0.4
	longPenalty     = 0.5
	bracketPenalty  = 0.4
	longLabel       = 70 // characters
	sentenceWords   = 8
	reach           = 4 // phrases
)

var styleWeights = [...]struct {
	style  style
	weight float64
}{{styleLink, -0.5}, {styleHeading, -0.5}, {styleAside, -0.4}, {styleLabel, 0.4}}

// likelihood scores a phrase as the label of c. A style that c shares says nothing about it.
func (it *item) likelihood(c *controlSite) float64 {
	text, _ := it.caption()
	text, score := strings.Trim(text, " *"), 1.0
	for _, w := range styleWeights {
		if it.style&^c.style&w.style != 0 {
			score += w.weight
		}
	}
	if endsInColon(text) {
		score += colonBonus
	}
	if strings.HasSuffix(text, ".") && strings.Count(text, " ") >= sentenceWords {
		score -= longPenalty
	}
	if strings.HasPrefix(text, "(") {
		score -= bracketPenalty
	}
	if utf8.RuneCountInString(text) > longLabel {
		score -= longPenalty
	}
	return score
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// bestBefore is the likeliest free phrase between the item at a place and the control before it.
func (p *page) bestBefore(form *formSite, at int) (best *item, score float64) {
	distance := 0.0
	for i := at - 1; i >= max(0, at-reach, min(at, form.start)-1) && p.items[i].control == nil; i-- {
		it := &p.items[i]
		if it.taken || !hasWord(it.text) {
			continue
		}
		s := it.likelihood(p.items[at].control) - distance
		if i < form.start {
			s -= outsidePenalty
		}
		if s > score {
			best, score = it, s
		}
		distance += distancePenalty
	}
	return best, score
}

func (p *page) phraseAfter(form *formSite, c *controlSite) *item {
	for i := c.at + 1; i < len(p.items) && i <= c.at+2 && p.items[i].control == nil; i++ {
		if it := &p.items[i]; hasWord(it.text) && (i < form.end || it.gap < gapLine) {
			if p.leadsOn(i, c) {
				break
			}
			return it
		}
	}
	return nil
}

// leadsOn reports whether the phrase after c rather belongs to the box that follows it.
func (p *page) leadsOn(phrase int, c *controlSite) bool {
	if phrase+1 == len(p.items) {
		return false
	}
	it, next := &p.items[phrase], &p.items[phrase+1]
	if next.control == nil || !next.control.fillable() || next.control.checkable() {
		return false
	}
	if text, _ := it.caption(); endsInColon(text) && next.gap < gapLine && it.style&styleLabel == 0 {
		return true
	}
	return next.depthShared > it.depthShared || next.depthShared == it.depthShared && !c.checkable() && next.gap <= it.gap
}

// columnHeading is the text above a control in a table that has a row of labels over a row of controls.
func (p *page) columnHeading(c *controlSite) string {
	const maxColumns = 20
	if c.cell == nil || c.cell.Parent == nil {
		return ""
	}
	row, above := cells(c.cell.Parent, maxColumns), cells(rowAbove(c.cell.Parent), maxColumns)
	for len(above) > len(row) && !hasWord(labelText(above[len(above)-1])) {
		above = above[:len(above)-1] // spare cells, or a help button's
	}
	if len(row) < 2 || len(above) < 2 || len(above) > len(row) {
		return ""
	}
	var heading *html.Node
	for i, cell := range above {
		if holdsControl(cell) || hasWord(labelText(row[i])) {
			return ""
		}
		if row[i] == c.cell {
			heading = cell
		}
	}
	if heading == nil {
		return ""
	}
	return labelText(heading)
}

func rowAbove(row *html.Node) *html.Node {
	above := previousElement(row)
	if above == nil && row.Parent != nil {
		if head := previousElement(row.Parent); head != nil && head.LastChild != nil {
			if above = head.LastChild; above.Type != html.ElementNode {
				above = previousElement(above)
			}
		}
	}
	return above
}

func previousElement(n *html.Node) *html.Node {
	if n = n.PrevSibling; n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

func cells(row *html.Node, limit int) []*html.Node {
	if row == nil {
		return nil
	}
	var found []*html.Node
	for n, i := row.FirstChild, 0; n != nil && i < 2*limit; n, i = n.NextSibling, i+1 {
		if gapAround(n) == gapCell {
			found = append(found, n)
		}
	}
	return found
}

// holdsControl also holds for a cell with too much in it to be a heading.
func holdsControl(cell *html.Node) bool {
	budget := 20
	for n := range cell.Descendants() {
		if budget--; budget < 0 || isControl(n) {
			return true
		}
	}
	return false
}
