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
	var out strings.Builder
	out.WriteByte(' ')
	for _, text := range texts {
		previous := ' '
		for _, r := range clip(text, maxText) + " " {
			if !isWordRune(r) && !unicode.IsMark(r) {
				r = ' '
			}
			if previous != ' ' && (r == ' ' || unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsDigit(previous) != unicode.IsDigit(r)) {
				out.WriteByte(' ')
			}
			if previous = r; r != ' ' {
				out.WriteRune(unicode.ToLower(r))
			}
		}
	}
	if text := out.String(); utf8.RuneCountInString(text) != len(text) {
		return terms(words.Fold(text))
	}
	return terms(out.String())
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
