package words

import (
	"regexp"
	"strings"
)

var trailingCount = regexp.MustCompile(`\s\([\d,. ]+\)$`)

// WithoutCount drops the number of matches from an option's label, such as "Ford (1,200)".
func WithoutCount(label string) string {
	if !strings.HasSuffix(label, ")") { // most labels are spared the expression
		return label
	}
	return trailingCount.ReplaceAllString(label, "")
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
