// Package english writes numbers for people to read.
package english

import (
	"fmt"
	"strconv"
	"strings"
)

// Count is like "1 record" or "1,204 queries".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number parts the thousands of n, which is not negative, by commas.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Some spells out choices, or the first of many.
func Some(choices []string) string {
	const shown = 30
	switch {
	case len(choices) == 0:
		return "none"
	case len(choices) > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(choices[:shown], ", "), len(choices)-shown)
	}
	return strings.Join(choices, ", ")
}
