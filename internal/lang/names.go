package lang

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file reads the names that programmers write, in which a capital begins a new word.

// NameWords splits a name such as "filter.issuedFrom" into filter, issued and from.
func NameWords(name string) []string { return Read(words.SpaceHumps(name)).Words }

// NameWithoutNumbers is [NameWords] without the runs of digits, such as the 00 of "ctl00$btnNext".
func NameWithoutNumbers(name string) []string {
	return slices.DeleteFunc(NameWords(name), func(word string) bool { return word[0] <= '9' })
}

// TermsOf reads the start of each of a form's labels or names: "minPrice_2" gives " min price 2 ".
// Forms read so many short texts that it splits and folds them in one pass.
func TermsOf(texts ...string) Terms {
	const maxText = 2000 // bytes
	out, ascii := append(make([]byte, 0, 128), ' '), true
	for _, text := range texts {
		previous := separator
		for _, r := range words.Clip(text, maxText) {
			class := classOf(r)
			if previous.endsWordBefore(class) {
				out = append(out, ' ')
			}
			if class != separator {
				out, ascii = utf8.AppendRune(out, unicode.ToLower(r)), ascii && r < utf8.RuneSelf
			}
			previous = class
		}
		if previous != separator {
			out = append(out, ' ')
		}
	}
	if ascii {
		return Terms(out)
	}
	return Terms(words.Fold(string(out)))
}

// HasAny reports whether the terms hold an entry of one of the concepts.
func (t Terms) HasAny(concepts ...*Concept) bool {
	return slices.ContainsFunc(concepts, func(c *Concept) bool { return c.In(t) })
}

// runeClass is what a character is to the words of a name.
type runeClass uint8

const (
	separator runeClass = iota
	smallLetter
	capitalLetter
	caselessLetter
	decimalDigit
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLower(r):
		return smallLetter
	case unicode.IsUpper(r):
		return capitalLetter
	case unicode.IsDigit(r):
		return decimalDigit
	case r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r)):
		return caselessLetter
	}
	return separator
}

func (c runeClass) endsWordBefore(next runeClass) bool {
	switch {
	case c == separator:
		return false // No word has begun.
	case next == separator, c == smallLetter && next == capitalLetter:
		return true
	}
	return (c == decimalDigit) != (next == decimalDigit)
}
