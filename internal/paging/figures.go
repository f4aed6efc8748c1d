package paging

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads the numbers of a line without its words, so it serves in languages that count.go does not know.

// A Figure is a whole number in a line, whatever the words around it.
type Figure struct {
	Value   int
	IsBound bool   // a sign marks it as a guess or a lower bound, as in "300+" and "~300"
	Before  string // the text between it and the figure before it
}

// numeral matches digits that are grouped in thousands, or in lakhs as in India, or else any run of digits
// with the points and colons inside it.
const numeral = `\d{1,2}(?:,\d\d)+,\d{3}\b|\d{1,3}(?:[,.' ]\d{3})+\b|\d+(?:[.,:]\d+)*`

var numerals = regexp.MustCompile(numeral)

// Figures are a line's whole numbers, in order.
func Figures(line string) (figures []Figure) {
	line, end := PlainDigits(line), 0
	for _, at := range numerals.FindAllStringIndex(line, -1) {
		if n, ok := wholeNumber(line[at[0]:at[1]]); ok {
			sign, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(line[:at[0]]))
			isBound := strings.HasPrefix(line[at[1]:], "+") || strings.ContainsRune("~≈>≥", sign)
			figures, end = append(figures, Figure{Value: n, IsBound: isBound, Before: line[end:at[0]]}), at[1]
		}
	}
	return figures
}

// PlainDigits writes the digits of any script, and the marks that group them, in ASCII.
func PlainDigits(text string) string {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\u066C': // the Arabic thousands separator
			return ','
		case '’':
			return '\''
		case '\u00A0', '\u2009', '\u202F':
			return ' '
		}
		if r < utf8.RuneSelf || !unicode.IsDigit(r) {
			return r
		}
		// Unicode has each script's digits in a row from zero, and some such rows adjoin.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, text)
}

// ReadRange reads a line such as "21–40 … 331" by arithmetic alone. It has three figures, of which two in
// a row span just the page's rows. The third is taken for the total, and the caller must check it.
func ReadRange(figures []Figure, rows int) (_ Count, ok bool) {
	if len(figures) != 3 {
		return Count{}, false
	}
	for at, totalAt := range []int{2, 0} { // The total comes after the range, or before it.
		first, last, total := figures[at], figures[at+1], figures[totalAt]
		isJoined := len(strings.Fields(last.Before)) == 1 // by a dash, or by a word for "to"
		// The three parts of a date, such as "01-10-2020", have the same mark between them.
		isDate := total.Before == last.Before || at == 1 && first.Before == last.Before
		spansRows := first.Value > 0 && last.Value-first.Value+1 == rows
		isRange := isJoined && spansRows && !isDate
		if isRange && total.Value >= last.Value {
			return Count{Total: total.Value, Shown: rows, Last: last.Value, Approximate: total.IsBound}, true
		}
	}
	return Count{}, false
}
