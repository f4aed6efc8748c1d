// Package words splits text into words and brings them to a form in which they can be compared.
package words

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// Split returns text's words in lower case. Scripts that are written without spaces give each pair
// of neighbouring characters.
func Split(text string) []string {
	var out []string
	text = strings.ToLower(text)
	for text != "" {
		start := strings.IndexFunc(text, inWord)
		if start < 0 {
			break
		}
		text = text[start:]
		var run string
		if run, text = cutRun(text, Unspaced); run != "" {
			out = appendPairs(out, run)
			continue
		}
		run, text = cutRun(text, func(r rune) bool { return inWord(r) && !Unspaced(r) })
		out = append(out, run)
	}
	return out
}

func cutRun(text string, member func(rune) bool) (run, rest string) {
	for i, r := range text {
		if !member(r) {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func appendPairs(out []string, run string) []string {
	chars := []rune(run)
	if len(chars) == 1 {
		return append(out, run)
	}
	for i := range len(chars) - 1 {
		out = append(out, string(chars[i:i+2]))
	}
	return out
}

func inWord(r rune) bool {
	if r <= unicode.MaxASCII {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || 'A' <= r && r <= 'Z'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// Unspaced reports whether r is a letter of a script that is written without spaces.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && inWord(r) && (r == 'ー' || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Fold lowers text's case and removes its accents.
func Fold(text string) string {
	text = strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return norm.NFC.String(text)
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

// IsStop reports whether a lower-case word is too common to say what a text is about.
func IsStop(word string) bool { return stopWords[word] }

var stopWords = Set(`a about all also an and any are as at be been but by can do for from had has have he her his
	how i if in into is it its may me more my no not of on one or our out she so some than that the their them
	then there these they this to up us was we were what when which who will with would you your
	das dem den der des ein eine für im ist mit nicht oder und von zu
	au aux dans de du en est et la le les ou par pour sur un une
	con del el las los para por que una y da dos em não um uma di il per che het een van voor
	в и на не по с что`)

// Set makes a lookup table of a list of words that are separated by white space.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
