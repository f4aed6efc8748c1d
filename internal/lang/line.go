package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Terms is a text as folded words, each between spaces: " no results found ". Where a word ends is for
// the text's reader to say. [Read] suits prose, while a field's name also parts at the hump of "minPrice".
type Terms string

// Join makes terms of folded words.
func Join(folded ...string) Terms {
	size := 1
	for _, word := range folded {
		size += len(word) + 1
	}
	var t strings.Builder
	t.Grow(size)
	t.WriteByte(' ')
	for _, word := range folded {
		t.WriteString(word)
		t.WriteByte(' ')
	}
	return Terms(t.String())
}

// Words returns the words one by one.
func (t Terms) Words() []string { return strings.Fields(string(t)) }

// Line is a short text that is ready for matching.
type Line struct {
	Text  string   // lower case, without accents
	Words []string // runs of letters, and runs of digits
	Terms Terms    // the same words
}

// Read prepares prose for matching.
func Read(text string) Line {
	l := Line{Text: fold(text), Words: make([]string, 0, len(text)/5+1)}
	start, digits := -1, false
	for i, r := range l.Text {
		digit := '0' <= r && r <= '9'
		inWord := digit || isLetter(r)
		if start >= 0 && (!inWord || digit != digits) {
			l.Words, start = append(l.Words, l.Text[start:i]), -1
		}
		if inWord && start < 0 {
			start, digits = i, digit
		}
	}
	if start >= 0 {
		l.Words = append(l.Words, l.Text[start:])
	}
	l.Terms = Join(l.Words...)
	return l
}

// isLetter takes a character of folded text. Marks count, since some scripts write their vowels so.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r)
}

// fold spares the slow way for scripts in which it would change no letter.
func fold(text string) string {
	for _, r := range text { // Every line of a page comes here, and this is quicker than strings.ContainsFunc.
		if mayFold(r) {
			return words.Fold(text)
		}
	}
	return strings.ToLower(text)
}

func mayFold(r rune) bool {
	switch {
	case r < 0xC0:
		return false
	case r < 0x500: // Latin with accents, Greek and Cyrillic
		return true
	case 0x1E00 <= r && r < 0x1F00: // Vietnamese
		return true
	}
	return r >= 0xFF00 // full-width and half-width forms
}
