// Package phrase finds set phrases, in any script, in short lines of text.
package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// Line is text that is ready for matching.
type Line struct {
	Text  string   // lower case, without accents
	Words []string // runs of letters, and runs of digits

	unspaced bool
}

// Read prepares text for matching.
func Read(text string) Line {
	l := Line{Text: fold(text), Words: make([]string, 0, len(text)/5+1)}
	start, digits := -1, false
	for i, r := range l.Text {
		l.unspaced = l.unspaced || isUnspaced(r)
		digit := '0' <= r && r <= '9'
		inWord := digit || unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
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
	return l
}

func fold(text string) string {
	for _, r := range text {
		if 0xC0 <= r && r < 0x400 || 0x1E00 <= r && r < 0x1F00 || r >= 0xFF00 {
			return words.Fold(text)
		}
	}
	return strings.ToLower(text)
}

// Set is a list of phrases.
type Set struct {
	byFirstWord map[string][][]string
	unspaced    []string // in scripts that do not part their words
}

// maxGap is the most words that a gap in a phrase stands for.
const maxGap = 4

// NewSet reads phrases that are parted by commas. After the first word, "_" is a gap of a few
// words or none, and a final "*" on a word matches any ending.
func NewSet(list string) Set {
	s := Set{byFirstWord: map[string][][]string{}}
	for p := range strings.SplitSeq(list, ",") {
		p = fold(strings.TrimSpace(p))
		if strings.ContainsFunc(p, isUnspaced) {
			s.unspaced = append(s.unspaced, p)
		} else if parts := strings.Fields(p); len(parts) > 0 {
			s.byFirstWord[parts[0]] = append(s.byFirstWord[parts[0]], parts[1:])
		}
	}
	return s
}

func isUnspaced(r rune) bool { return r >= 0x3040 || 0x0E00 <= r && r < 0x0F00 }

// In reports whether the line holds one of the phrases.
func (s Set) In(l Line) bool {
	for i := range l.Words {
		if s.opens(l.Words[i:]) {
			return true
		}
	}
	return s.inUnspaced(l)
}

// Opens reports whether the line starts with one of the phrases. One in a script without spaces
// may stand anywhere.
func (s Set) Opens(l Line) bool { return len(l.Words) > 0 && s.opens(l.Words) || s.inUnspaced(l) }

func (s Set) opens(words []string) bool {
	return slices.ContainsFunc(s.byFirstWord[words[0]], func(rest []string) bool { return startsWith(words[1:], rest) })
}

func (s Set) inUnspaced(l Line) bool {
	return l.unspaced && slices.ContainsFunc(s.unspaced, func(p string) bool { return strings.Contains(l.Text, p) })
}

func startsWith(text, pattern []string) bool {
	switch {
	case len(pattern) == 0:
		return true
	case pattern[0] == "_":
		for skip := range min(maxGap+1, len(text)) {
			if startsWith(text[skip:], pattern[1:]) {
				return true
			}
		}
		return false
	case len(text) == 0:
		return false
	}
	stem, open := strings.CutSuffix(pattern[0], "*")
	return (text[0] == stem || open && strings.HasPrefix(text[0], stem)) && startsWith(text[1:], pattern[1:])
}
