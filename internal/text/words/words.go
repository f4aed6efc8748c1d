// Package words splits text into words and brings them to a form in which they can be compared.
package words

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Split returns text's words in lower case. Scripts that are written without spaces give each pair
// of neighbouring characters.
func Split(text string) []string {
	var room [16]string // most texts are short, and then take one allocation
	return append([]string(nil), slices.AppendSeq(room[:0], SplitSeq(text))...)
}

// SplitSeq is [Split] for a caller that may not need every word.
func SplitSeq(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := strings.ToLower(text); rest != ""; {
			var word string
			if word, rest = cutWord(rest); word != "" && !yield(word) {
				return
			}
		}
	}
}

// cutWord returns the first word of a text, if any, and the text in which to look for the next.
func cutWord(text string) (word, rest string) {
	start := -1
	for i, r := range text {
		switch letter := inWord(r); {
		case letter && !Unspaced(r):
			if start < 0 {
				start = i
			}
		case start >= 0:
			return text[start:i], text[i:]
		case letter:
			return cutPair(text[i:])
		}
	}
	if start < 0 {
		return "", ""
	}
	return text[start:], ""
}

// cutPair is cutWord for a text that begins in a script without spaces. Pairs overlap.
func cutPair(text string) (pair, rest string) {
	_, first := utf8.DecodeRuneInString(text)
	second, size := utf8.DecodeRuneInString(text[first:])
	if !Unspaced(second) {
		return text[:first], text[first:]
	}
	end := first + size
	if third, _ := utf8.DecodeRuneInString(text[end:]); Unspaced(third) {
		return text[:end], text[first:]
	}
	return text[:end], text[end:]
}

func inWord(r rune) bool {
	if r <= unicode.MaxASCII {
		return isBetween(r, 'a', 'z') || isBetween(r, '0', '9') || isBetween(r, 'A', 'Z')
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isBetween(r, first, last rune) bool { return first <= r && r <= last }

// Unspaced reports whether r is a letter of a script that is written without spaces.
func Unspaced(r rune) bool {
	const firstThai = 0x0E00 // no such script comes before it
	return r >= firstThai && inWord(r) && isOfUnspacedScript(r)
}

func isOfUnspacedScript(r rune) bool {
	const longVowel = 'ー' // Hiragana and Katakana share it, so Unicode gives it to neither
	return r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Stem strips an English ending from a lower-case word.
func Stem(word string) string {
	const lastOfEndings = "'cdegilmnrsty"
	if word == "" || word[0] != '\'' && strings.IndexByte(lastOfEndings, word[len(word)-1]) < 0 {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Set makes a lookup table of a list of words that are separated by white space.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// WithoutDigits is what texts that differ only in a number have in common.
func WithoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}

// HasDigit reports whether a text has a digit of any script.
func HasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// IsNumber reports whether a text is a run of the digits 0 to 9, and nothing else.
func IsNumber(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// IsYear reports whether a text is a year from 1900 to 2099.
func IsYear(text string) bool {
	return len(text) == len("2020") && IsNumber(text) && slices.Contains([]string{"19", "20"}, text[:2])
}

// Clip cuts text to at most limit bytes, between characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// IsLetterOrDigit holds for the letters and digits of any script.
func IsLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// HasWord reports whether a text is more than signs and spaces.
func HasWord(text string) bool { return strings.ContainsFunc(text, IsLetterOrDigit) }

// IsCapitalized reports whether a word begins with a capital.
func IsCapitalized(word string) bool { return strings.IndexFunc(word, unicode.IsUpper) == 0 }

// LeadingInt reads the whole number that text starts with.
func LeadingInt(text string) (int, bool) {
	text = strings.TrimSpace(text)
	n, err := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
	return n, err == nil
}

// Nonsense is a word that no record has. The answer to it shows what a site does when nothing matches.
const Nonsense = "zqxjkv"
