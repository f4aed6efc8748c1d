// Package consent reads what pressing a control would say on its user's behalf: that they accept a
// site's terms, or that they are somebody in particular.
package consent

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Statement is what a control says for the one who presses it.
type Statement uint8

// The statements.
const (
	None     Statement = iota
	Terms              // "I accept"
	Identity           // "I am over 18", "I agree, and certify that I am a lawyer"
)

// maxStatement is the most bytes of a label that are read.
const maxStatement = 400

// Of reads a control's label. notice is the text just before the control. To accept cookies is no
// statement about terms.
func Of(label, notice string) Statement {
	said := read(label[:min(len(label), maxStatement)])
	agrees := lang.Agree.In(said) && isStatement(said)
	switch {
	case agrees && declines(said):
		return None
	case lang.OfAge.In(said) && lang.OfSelf.In(said):
		return Identity
	case !agrees && !isProceeding(said):
		return None
	}
	before := read(notice)
	switch {
	// "Continue" agrees only under a notice that says so.
	case !agrees && !lang.Binding.In(before), lang.Cookies.In(said):
		return None
	// A bare "Accept" is for cookies if the notice speaks of them as often as of terms.
	case lang.Cookies.In(before) && !lang.TermsOfUse.In(said) && strings.Count(string(before), " cookie") >= lang.TermsOfUse.Count(before):
		return None
	case lang.OfSelf.In(said), lang.OfAge.In(said), lang.OfSelf.In(before), lang.OfAge.In(before):
		return Identity
	}
	return Terms
}

// OfTick reads a tick box that is known by its place to stand for assent, whatever its label says.
func OfTick(label, notice string) Statement {
	said, before := read(label[:min(len(label), maxStatement)]), read(notice)
	switch {
	case declines(said), lang.Cookies.In(said):
		return None
	case lang.OfSelf.In(said), lang.OfAge.In(said), lang.OfSelf.In(before), lang.OfAge.In(before):
		return Identity
	}
	return Terms
}

// MayState is a quick test of a label's first word, which holds for each label of which [Of] may find anything.
func MayState(label string) bool {
	for word := range strings.FieldsFuncSeq(label, isSeparator) {
		word = words.Fold(word)
		return lang.Speaker.Has(word) || openers()[opening(word)]
	}
	return false
}

// Mentioned is a quick test of a whole page, which holds if it may ask its reader to agree: it has a
// word for that, or only a few tick boxes.
func Mentioned(page []byte) bool {
	const few = 3
	text := strings.ToLower(string(page))
	boxes := len(tickBox.FindAllStringIndex(text, few+1))
	return lang.AgreeStem.Within(text) || boxes > 0 && boxes <= few
}

var tickBox = regexp.MustCompile(`type=["']?checkbox`)

// AboutTerms reports whether a text speaks of terms of use or a disclaimer.
func AboutTerms(text string) bool { return lang.TermsOfUse.In(read(text)) }

// Proceeds reports whether a label only says to go on.
func Proceeds(label string) bool { return isProceeding(read(label)) }

// Declines reports whether a label says no.
func Declines(label string) bool { return declines(read(label)) }

func declines(said lang.Terms) bool {
	const reach = 4 // words: further on, "not" is part of what is agreed to
	all := said.Words()
	return lang.Decline.In(lang.Join(all[:min(reach, len(all))]...))
}

func isProceeding(said lang.Terms) bool {
	const maxWords = 4
	all := said.Words()
	return len(all) > 0 && len(all) <= maxWords && lang.Proceed.In(lang.Join(all[0]))
}

// isStatement tells "I agree" and "Accept the terms" from "Ministers agree on a budget".
func isStatement(said lang.Terms) bool {
	all := said.Words()
	switch {
	case len(all) == 1, lang.Agree.Has(strings.Join(all, " ")): // It says nothing else.
		return true
	case len(all) == 2 && all[1] == "sie": // the German imperative, "Akzeptieren Sie"
		return true
	}
	return lang.Speaker.Has(all[0]) || lang.TermsOfUse.In(said) || lang.AfterAccept.In(lang.Join(all[1]))
}

func isSeparator(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
}

func read(s string) lang.Terms { return lang.Join(strings.FieldsFunc(words.Fold(s), isSeparator)...) }

// opening is as much of a word as its forms have in common, as "accept" and "accepte" do.
func opening(word string) string {
	const length = 5 // bytes
	return word[:min(length, len(word))]
}

// openers are the openings of the first words of the phrases that a statement may begin with.
var openers = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, concept := range []*lang.Concept{lang.Agree, lang.Proceed, lang.OfSelf, lang.TermsOfUse} {
		for phrase := range concept.Set() {
			word, _, _ := strings.Cut(phrase, " ")
			set[opening(word)] = true
		}
	}
	return set
})
