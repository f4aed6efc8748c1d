package htmlform

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file gathers a control's help text, which may give a format or say that wildcards work.

// hintReach is how many phrases on each side of a control may be help.
const hintReach = 2

// hintOf gathers what a page says about how to fill in a control, nearest first. Every control must
// have its label already, so that another's is not taken for help.
func (l labeller) hintOf(c *placedControl) string {
	var hints []string
	for id := range strings.FieldsSeq(attrText(c.node, "aria-describedby")) {
		if source := l.ids[id]; source != nil {
			hints = append(hints, labelText(source))
		}
	}
	hints = l.appendHelpBefore(l.appendHelpAfter(hints, c), c)
	hints = append(hints, attrText(c.node, "title"), l.legend(c))
	hints = slices.DeleteFunc(hints, func(hint string) bool { return !words.HasWord(hint) || hint == c.Label })
	return words.Clip(dom.Collapse(strings.Join(slices.Compact(hints), "; ")), maxLabel)
}

func (l labeller) appendHelpAfter(hints []string, c *placedControl) []string {
	for i := c.at + 1; i <= c.at+hintReach && i < min(len(l.items), l.form.end+1) && l.items[i].control == nil; i++ {
		it := &l.items[i]
		beginsNextField := it.taken || it.style&(styleLabel|styleHeading) != 0
		isBelowForm := i >= l.form.end && it.gap == gapLine
		if beginsNextField || isBelowForm {
			break
		}
		if it.isHelp() || it.gap < gapLine || it.depthShared >= l.items[c.at].depthShared {
			hints = append(hints, it.phrase())
		}
	}
	return hints
}

// appendHelpBefore looks back as far as the control's label, which may itself end in help.
func (l labeller) appendHelpBefore(hints []string, c *placedControl) []string {
	for i := c.at - 1; i >= max(l.form.start, c.at-hintReach) && l.items[i].control == nil; i-- {
		it := &l.items[i]
		if it.taken || it.style&styleLabel != 0 {
			_, help := it.splitHelp()
			return append(hints, help)
		}
		if it.isHelp() {
			hints = append(hints, it.phrase())
		}
	}
	return hints
}

func (it *item) isHelp() bool { return it.style&styleAside != 0 || strings.HasPrefix(it.text, "(") }
