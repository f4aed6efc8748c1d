package matcher

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// span is the numbers that a text stands for: "15000", "$10k – $20k", "under 5,000", "3+".
type span struct{ low, high float64 }

func (s span) holds(other span) bool { return s.low <= other.low && other.high <= s.high }

var (
	bareNumber = regexp.MustCompile(`^-?\d+(\.\d{1,2})?$`)
	// Its groups are the whole part, the fraction and a "k". Three digits after a mark are thousands.
	number = regexp.MustCompile(`([1-9]\d{0,2}(?:[,.' ]\d{3})+|\d+)(?:[.,](\d+))?(k\b)?`)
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
		return s, s.low <= s.high && !isMonth && says(text[first[1]:last[0]], lang.Through)
	case says(before, lang.UpTo):
		s.low = math.Inf(-1)
	case says(before, lang.OnFrom), says(after, lang.OnFrom), strings.HasSuffix(after, " up"):
		s.high = math.Inf(1)
	case says(after, lang.UpTo):
		s.low = math.Inf(-1)
	case hasLetter(before) && !lang.CurrencyCode.Has(letters(before)):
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

// says reports whether text has one of the concept's words or signs.
func says(text string, concept *lang.Concept) bool {
	return slices.ContainsFunc(words.Split(text), concept.Has) ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && concept.Has(string(r)) })
}

func formatNumber(n float64) (string, bool) {
	return strconv.FormatFloat(n, 'f', -1, 64), !math.IsInf(n, 0)
}
