package formmodel

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// terms is text as folded words, each between spaces: "minPrice_2" is " min price 2 ".
type terms string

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

func (t terms) words() []string { return strings.Fields(string(t)) }

// vocabulary is a list of ways to say one thing.
type vocabulary struct {
	whole map[string]bool
	parts []string
}

// newVocabulary reads entries separated by white space. An entry matches a whole word, or words joined
// by _; with * at an end, the word may go on there.
func newVocabulary(list string) vocabulary {
	v := vocabulary{whole: map[string]bool{}}
	for entry := range strings.FieldsSeq(words.Fold(list)) {
		if !strings.ContainsAny(entry, "*_") {
			v.whole[entry] = true
			continue
		}
		part := " " + strings.ReplaceAll(entry, "_", " ") + " "
		v.parts = append(v.parts, strings.TrimSuffix(strings.TrimPrefix(part, " *"), "* "))
	}
	return v
}

func (v vocabulary) in(t terms) bool {
	for word := range strings.FieldsSeq(string(t)) {
		if v.whole[word] {
			return true
		}
	}
	return len(t) > 1 && slices.ContainsFunc(v.parts, func(part string) bool { return strings.Contains(string(t), part) })
}

// patterns are the entries as substrings of terms.
func (v vocabulary) patterns() []string {
	patterns := slices.Clone(v.parts)
	for word := range v.whole {
		patterns = append(patterns, " "+word+" ")
	}
	return patterns
}
