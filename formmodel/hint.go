package formmodel

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// hintOf gathers what a page says about how to fill in a control, nearest first. Every control must
// have its label already, so that another's is not taken for help.
func (p *page) hintOf(form *formSite, c *controlSite) string {
	const around = 2 // phrases on each side
	var hints []string
	for id := range strings.FieldsSeq(attrText(c.node, "aria-describedby")) {
		if source := p.ids[id]; source != nil {
			hints = append(hints, labelText(source))
		}
	}
	for i := c.at + 1; i <= c.at+around && i < min(len(p.items), form.end+1) && p.items[i].control == nil; i++ {
		it := &p.items[i]
		if it.taken || it.style&(styleLabel|styleHeading) != 0 || i >= form.end && it.gap == gapLine {
			break
		}
		if it.isHelp() || it.gap < gapLine || it.depthShared >= p.items[c.at].depthShared {
			hints = append(hints, it.phrase())
		}
	}
	for i := c.at - 1; i >= max(form.start, c.at-around) && p.items[i].control == nil; i-- {
		it := &p.items[i]
		if it.taken || it.style&styleLabel != 0 {
			_, help := it.caption()
			hints = append(hints, help)
			break
		}
		if it.isHelp() {
			hints = append(hints, it.phrase())
		}
	}
	hints = append(hints, attrText(c.node, "title"), p.legend(c))
	hints = slices.DeleteFunc(hints, func(hint string) bool { return !hasWord(hint) || hint == c.label })
	return clip(dom.Collapse(strings.Join(slices.Compact(hints), "; ")), maxLabel)
}

func (it *item) isHelp() bool { return it.style&styleAside != 0 || strings.HasPrefix(it.text, "(") }
