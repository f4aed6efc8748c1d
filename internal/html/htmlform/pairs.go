package htmlform

import (
	"strings"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// The phrase before a box is taken for its label. This file has the two cases in which it is something else.

// joinPairs finds two like boxes on one line with a short word between them, as in "Ano [ ] até [ ]".
// The first gets the label that they share, and the second the word.
func (l labeller) joinPairs() {
	for _, second := range l.form.controls {
		if second.at < 2 || !second.IsFillable() || second.IsCheckable() {
			continue
		}
		first, joint := l.items[second.at-2].control, &l.items[second.at-1]
		if first == nil || !first.looksLike(second) {
			continue
		}
		if !joint.isJoint() || l.items[second.at].gap == gapLine {
			continue
		}
		// One label element around both has given each of them all of its text.
		if first.wrapper != nil && first.wrapper == second.wrapper && first.at > 0 {
			if before := &l.items[first.at-1]; before.control == nil {
				first.Label, second.Label = before.phrase(), joint.phrase()
			}
		}
		second.Joined = first.Label != "" && second.Label == joint.phrase()
	}
}

func (c *placedControl) looksLike(other *placedControl) bool {
	return c.Kind == other.Kind && dom.Attr(c.node, "size") == dom.Attr(other.node, "size") &&
		dom.Attr(c.node, "maxlength") == dom.Attr(other.node, "maxlength")
}

// isJoint reports whether a phrase is one short word in mid-line. A label has a capital, a colon or a
// full stop, and the "x" of "width x height" joins two quantities.
func (it *item) isJoint() bool {
	const maxLetters = 6
	word := it.phrase()
	if it.control != nil || it.gap == gapLine || !words.HasWord(word) {
		return false
	}
	isLabel := words.IsCapitalized(word) || strings.ContainsAny(word, " :：.")
	return !isLabel && utf8.RuneCountInString(word) <= maxLetters && word != "x"
}

// markProse finds a box of a GET search whose label is only a sentence or a heading before it, such as
// "Court notices, by mail". That tells of the page, and not of what to type.
func (l labeller) markProse() {
	const minWords = 3
	if MethodOf(dom.Attr(l.form.node, "method")) != MethodGet {
		return
	}
	searches := false
	for _, c := range l.form.controls {
		searches = searches || c.Submits() && c.IsSearchButton()
	}
	for _, c := range l.form.controls {
		isOfSearch := searches || c.Kind == "search" || lang.KeywordField.Has(c.Name)
		if !c.IsBox() || !isOfSearch {
			continue
		}
		said := lang.TermsOf(c.Label)
		isPhrase := len(said.Words()) >= minWords && !endsInColon(c.Label) && !lang.Your.In(said)
		c.labelIsProse = isPhrase && c.Label != c.Placeholder && l.statedLabel(c) == ""
	}
}
