package formmodel

import (
	"strings"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// The phrase before a box is taken for its label. These are the two cases in which it is something else.

// joinPairs finds two like boxes on one line with a short word between them, as in "Ano [ ] até [ ]".
// The first gets the label that they share, and the second the word.
func (p *page) joinPairs(form *formSite) {
	for _, second := range form.controls {
		if second.at < 2 || !second.fillable() || second.checkable() {
			continue
		}
		first, joint := p.items[second.at-2].control, &p.items[second.at-1]
		if first == nil || !first.looksLike(second) || !joint.isJoint() || p.items[second.at].gap == gapLine {
			continue
		}
		if first.wrapper != nil && first.wrapper == second.wrapper && first.at > 0 {
			if before := &p.items[first.at-1]; before.control == nil {
				first.label, second.label = before.phrase(), joint.phrase()
			}
		}
		second.joined = first.label != "" && second.label == joint.phrase()
	}
}

func (c *controlSite) looksLike(other *controlSite) bool {
	return c.kind == other.kind && dom.Attr(c.node, "size") == dom.Attr(other.node, "size") &&
		dom.Attr(c.node, "maxlength") == dom.Attr(other.node, "maxlength")
}

// isJoint reports whether a phrase is one short word in mid-line. A label has a capital, a colon or a
// full stop, and the "x" of "width x height" joins two quantities.
func (it *item) isJoint() bool {
	const maxLetters = 6
	word := it.phrase()
	if it.control != nil || it.gap == gapLine || !hasWord(word) {
		return false
	}
	return utf8.RuneCountInString(word) <= maxLetters && !isTitle(word) && !strings.ContainsAny(word, " :：.") && word != "x"
}

// markProse finds a box of a GET search whose label is only a sentence or a heading before it, such as
// "Court notices, by mail". That tells of the page, and not of what to type.
func (p *page) markProse(form *formSite) {
	const minWords = 3
	if methodOf(dom.Attr(form.node, "method")) != methodGet {
		return
	}
	searches := false
	for _, c := range form.controls {
		searches = searches || c.submits() && c.isSearchButton()
	}
	for _, c := range form.controls {
		if !c.isBox() || !searches && c.kind != "search" && !lang.KeywordField.Has(c.name) {
			continue
		}
		said := termsOf(c.label)
		isPhrase := len(said.Words()) >= minWords && !endsInColon(c.label) && !lang.Your.In(said)
		c.labelIsProse = isPhrase && c.label != c.placeholder && p.statedLabel(c) == ""
	}
}
