package words

import "strings"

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
