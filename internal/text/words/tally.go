package words

import (
	"regexp"
	"strings"
)

var trailingCount = regexp.MustCompile(`\s*[(\[][\d.,\s]+[)\]]$`)

// CutCount takes a number in brackets off the end of an option's label. isSure says that it is written as a count
// of matches is, as in "Ford (1,200)". Any other may be a part of the name, as in "Section 5(1)".
func CutCount(label string) (rest string, isSure bool) {
	if !strings.HasSuffix(label, ")") && !strings.HasSuffix(label, "]") { // most labels are spared the expression
		return label, false
	}
	count := trailingCount.FindString(label)
	return strings.TrimSuffix(label, count), strings.Contains(count, " (") && strings.HasSuffix(count, ")")
}

// WithoutCount drops the number of matches from an option's label, if it surely is one.
func WithoutCount(label string) string {
	if rest, isSure := CutCount(label); isSure {
		return rest
	}
	return label
}

// WithoutTally drops the count from a control's text, such as "Like (12)" or "12 votes".
func WithoutTally(text string) string {
	const digits, maxDigits = "0123456789", 3 // a longer number in front is a year or a reference
	if rest, ok := strings.CutSuffix(text, ")"); ok {
		if bare, ok := strings.CutSuffix(strings.TrimRight(rest, digits), " ("); ok {
			return bare
		}
	}
	rest := strings.TrimLeft(text, digits)
	if word, ok := strings.CutPrefix(rest, " "); ok && len(text)-len(rest) <= maxDigits && !strings.Contains(word, " ") {
		return word
	}
	return text
}
