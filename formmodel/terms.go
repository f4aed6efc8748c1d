package formmodel

import (
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// terms is text as folded words, each between spaces: "minPrice_2" is " min price 2 ".
type terms = lang.Terms

func termsOf(texts ...string) terms {
	out, ascii := append(make([]byte, 0, 128), ' '), true
	for _, text := range texts {
		previous := separator
		for _, r := range clip(text, maxText) {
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
		return terms(out)
	}
	return terms(words.Fold(string(out)))
}

// runeClass is what a character is to the words of a name.
type runeClass uint8

const (
	separator runeClass = iota
	smallLetter
	capital
	caseless
	digit
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLower(r):
		return smallLetter
	case unicode.IsUpper(r):
		return capital
	case unicode.IsDigit(r):
		return digit
	case r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsMark(r)):
		return caseless
	}
	return separator
}

func (c runeClass) endsWordBefore(next runeClass) bool {
	return c != separator && (next == separator || c == smallLetter && next == capital || (c == digit) != (next == digit))
}
