package matcher

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// span is the numbers that a text stands for: "15000", "$10k – $20k", "under 5,000", "3+".
type span struct{ low, high float64 }

func (s span) holds(other span) bool { return s.low <= other.low && other.high <= s.high }

var (
	bareNumber = regexp.MustCompile(`^-?\d+(\.\d{1,2})?$`)
	// Its groups are the whole part, the fraction and a "k". Three digits after a mark are thousands.
	number = regexp.MustCompile(`([1-9]\d{0,2}(?:[,.' ]\d{3})+|\d+)(?:[.,](\d+))?(k\b)?`)

	upTo   = words.Set(`< ≤ under below less fewer up max until before older earlier bis unter moins jusqu hasta menos`)
	onFrom = words.Set(`> ≥ + over above more min from least since after newer later ab uber plus desde mas`)
	// Without one of these between them, two numbers are a date or a name.
	through = words.Set(`- ‐ − – — ~ … . < to and through until bis und a et y al e tot`)

	currencies = words.Set(`usd eur gbp chf cad aud us kr rs`)
)

func parseSpan(text string) (span, bool) {
	if !strings.ContainsAny(text, "0123456789") {
		return span{}, false
	}
	text = words.Fold(text)
	found := number.FindAllStringSubmatchIndex(text, 3)
	if len(found) == 0 || len(found) > 2 {
		return span{}, false
	}
	first, last := found[0], found[len(found)-1]
	s := span{numberAt(text, first), numberAt(text, last)}
	before, after := text[:first[0]], text[last[1]:]
	if before == "-" || before == "−" {
		s.low = -s.low
	}
	switch {
	case len(found) == 2:
		isMonth := text[first[0]] == '0' && s.low >= 1 // "03-2020"
		return s, s.low <= s.high && !isMonth && says(text[first[1]:last[0]], through)
	case says(before, upTo):
		s.low = math.Inf(-1)
	case says(before, onFrom), says(after, onFrom), strings.HasSuffix(after, " up"):
		s.high = math.Inf(1)
	case says(after, upTo):
		s.low = math.Inf(-1)
	case hasLetter(before) && !currencies[letters(before)]:
		return span{}, false // a name, such as "A4" or "Model 3"
	default:
		s.high = s.low
	}
	return s, true
}

// numberAt reads the match of [number] that has these indexes.
func numberAt(text string, at []int) float64 {
	digits := strings.Map(func(r rune) rune {
		if r < '0' {
			return -1
		}
		return r
	}, text[at[2]:at[3]])
	if at[4] >= 0 {
		digits += "." + text[at[4]:at[5]]
	}
	if at[6] >= 0 {
		digits += "e3"
	}
	n, _ := strconv.ParseFloat(digits, 64) // too many digits give infinity, which will do
	return n
}

// says reports whether text has one of the words or signs in set.
func says(text string, set map[string]bool) bool {
	return slices.ContainsFunc(words.Split(text), func(word string) bool { return set[word] }) ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && set[string(r)] })
}

func formatNumber(n float64) (string, bool) {
	return strconv.FormatFloat(n, 'f', -1, 64), !math.IsInf(n, 0)
}
