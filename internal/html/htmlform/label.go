package htmlform

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file gives each control the name that a person would read: the one that its markup states, or else
// the likeliest phrase near it (see nearby.go), or else what it says of itself.

// labeller labels the controls of one form.
type labeller struct {
	*flow
	form *placedForm
}

// label sets the label and the hint of each control. A phrase that labels one is not given to another.
func (l labeller) label() {
	members := map[string]int{}
	for _, c := range l.form.controls {
		if c.IsCheckable() {
			members[c.Name]++
		}
	}
	labelsLead := map[string]bool{} // by a group's name, whether each option's label stands before it
	var previous *placedControl
	for _, c := range l.form.controls {
		switch {
		case c.IsButton():
			c.Label = l.buttonLabel(c)
		case c.IsCheckable():
			first := members[c.Name] > 1 // it is the first of a group
			members[c.Name] = 0
			if first {
				labelsLead[c.Name] = l.labelsLead(c)
			}
			l.labelOption(c, labelsLead[c.Name])
			if first {
				c.GroupLabel = l.groupLabel(c)
			}
		case c.IsFillable() && c.isDisplayOf(previous):
			c.Label, c.Twin, previous.IsTwin = previous.Label, previous.Control, true
		case c.IsFillable():
			l.labelBox(c)
		}
		if c.Kind != "hidden" {
			previous = c
		}
	}
	l.joinPairs()
	l.markProse()
	for _, c := range l.form.controls {
		if c.IsFillable() {
			c.Hint = l.hintOf(c)
		}
	}
}

// isDisplayOf reports whether c is what a widget shows of the box before it, whose name it extends. A date
// picker often keeps its value in such a box, out of sight.
func (c *placedControl) isDisplayOf(box *placedControl) bool {
	if box == nil || box.Name == "" {
		return false
	}
	return box.IsBox() && c.IsBox() && strings.HasPrefix(c.Name, box.Name+"$")
}

// buttonLabel is what a button shows or, if that is only a sign or an icon, what it tells a screen reader.
func (l labeller) buttonLabel(c *placedControl) string {
	shown := labelText(c.node)
	if c.node.DataAtom == atom.Input {
		shown = cmp.Or(attrText(c.node, "alt"), dom.Collapse(words.Clip(c.Value, maxLabel)))
	}
	if words.HasWord(shown) {
		return shown
	}
	return cmp.Or(l.ariaLabel(c.node), attrText(c.node, "title"), shown)
}

// statedLabel is the label that the markup ties to a control.
func (l labeller) statedLabel(c *placedControl) string {
	id := dom.Attr(c.node, "id")
	var tied *html.Node
	switch {
	case l.ids[id] == c.node && l.labels[id] != nil:
		tied = l.labels[id]
	case c.wrapper != nil:
		tied = c.wrapper
	case l.ids[c.Name] == nil && !c.IsCheckable() && c.Name != "": // A common slip is to put the control's name in the label's for attribute.
		tied = l.labels[c.Name]
	}
	if tied != nil {
		if text := labelText(tied); words.HasWord(text) {
			return text
		}
	}
	return l.ariaLabel(c.node)
}

// labelBox labels a box or a list.
func (l labeller) labelBox(c *placedControl) {
	if c.Label = l.statedLabel(c); c.Label != "" {
		if whole := l.dateLabel(c); whole != "" {
			c.Label = whole + " " + c.Label
		}
		return
	}
	if c.Label = columnHeading(c); c.Label != "" {
		return
	}
	own := cmp.Or(c.Placeholder, attrText(c.node, "title"), promptOption(c.Control))
	best, score := l.bestBefore(c.at)
	// If nothing before the box is likely, a phrase after it may be its label. That phrase must be at least as
	// close to it in the tree as what comes before, and closer if it is to win over the box's own placeholder.
	if after := l.phraseAfter(c); after != nil && score < likely && after.depthShared >= l.items[c.at].depthShared {
		if s := after.likelihood(c) - trailingPenalty; s > score && (own == "" || after.depthShared > l.items[c.at].depthShared) {
			best, score = after, s
		}
	}
	if best == nil || own != "" && score < likely {
		c.Label = cmp.Or(own, l.legend(c))
		return
	}
	c.Label, _ = best.splitHelp()
	best.taken = true
}

// dateLabel is the "Start date" before a list that is labelled only "Year".
func (l labeller) dateLabel(c *placedControl) string {
	if said := lang.TermsOf(c.Label); len(said.Words()) != 1 || fieldpart.OfDate(said) == fieldpart.None || c.at < 2 {
		return ""
	}
	if whole := &l.items[c.at-2]; whole.control == nil && whole.style&styleLabel != 0 && l.items[c.at-1].phrase() == c.Label {
		return whole.phrase()
	}
	return ""
}

// promptOption is the first option of a select, if it only says what to choose.
func promptOption(c *Control) string {
	if len(c.Options) == 0 || c.Options[0].Value != "" {
		return ""
	}
	return strings.Trim(c.Options[0].Label, " -–—.…")
}

// labelOption labels a checkbox or a radio button. Its label most often follows it.
func (l labeller) labelOption(c *placedControl, leads bool) {
	c.Label = l.statedLabel(c)
	near := l.phraseAfter(c)
	if before, _ := l.bestBefore(c.at); before != nil && (leads || !l.mayLabelOption(near, c)) {
		near = before
	}
	if near != nil && (c.Label == "" || c.Label == near.phrase()) {
		c.Label, near.taken = near.phrase(), true
	}
	c.Label = cmp.Or(c.Label, attrText(c.node, "title"))
}

// mayLabelOption reports whether the phrase after an option stands close enough to be its label. One on
// the next line does only if the option begins a line too, and is no closer in the tree to what is before it.
func (l labeller) mayLabelOption(after *item, c *placedControl) bool {
	if after == nil {
		return false
	}
	option := &l.items[c.at]
	return after.gap != gapLine || option.gap == gapLine && after.depthShared >= option.depthShared
}

// labelsLead reports whether a group reads "Yes ( ) No ( )": no phrase follows its last option.
func (l labeller) labelsLead(first *placedControl) bool {
	last := first.at
	for i := last + 1; i < len(l.items) && i <= last+2; i++ {
		if c := l.items[i].control; c != nil {
			if c.Name != first.Name {
				break
			}
			last = i
		}
	}
	if last == first.at {
		return false
	}
	if last+1 == len(l.items) || l.items[last+1].control != nil {
		return true
	}
	// A phrase on the next line is no label of an option that ends this one.
	return l.items[last+1].gap == gapLine && l.items[last].gap < gapLine
}

// groupLabel is the question that a group of options answers.
func (l labeller) groupLabel(first *placedControl) string {
	if best, score := l.bestBefore(first.at); best != nil && (score >= likely || l.legend(first) == "") {
		return best.phrase()
	}
	return l.legend(first)
}

// legend is the caption of the fieldset or ARIA group that a control is in.
func (l labeller) legend(c *placedControl) string {
	if c.group == nil {
		return ""
	}
	const lookAhead = 4 // a legend comes first
	for n, i := c.group.FirstChild, 0; n != nil && i < lookAhead; n, i = n.NextSibling, i+1 {
		if n.DataAtom == atom.Legend {
			return labelText(n)
		}
	}
	return l.ariaLabel(c.group)
}
