package weburl

import (
	"net/url"
	"strings"
)

// This file reads the segments of a path and the values of a query as text.

// PlainPath is an address's path, unescaped, and without what follows a semicolon, such as a session id.
func PlainPath(address string) string {
	written, _, _ := strings.Cut(Split(address).Path, ";")
	if plain, err := url.PathUnescape(written); err == nil {
		return plain
	}
	return written
}

// UnescapeQuery decodes percent escapes and plus signs. Text with a broken escape is returned as it is.
func UnescapeQuery(text string) string {
	if strings.IndexByte(text, '%') < 0 {
		return strings.ReplaceAll(text, "+", " ")
	}
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}

// SegmentHasDigit reports whether a segment of a path has a digit outside its percent escapes.
func SegmentHasDigit(segment string) bool {
	for i := 0; i < len(segment); i++ {
		if segment[i] == '%' {
			i += len("20")
		} else if isDecimal(segment[i]) {
			return true
		}
	}
	return false
}

// LooksRandom reports whether text is long, with letters and digits that keep changing places, as a token is.
func LooksRandom(text string) bool {
	const minLength, minChanges = 16, 4
	if len(text) < minLength || strings.ContainsAny(text, "%+.") {
		return false
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		if isDecimal(text[i]) != isDecimal(text[i-1]) {
			changes++
		}
	}
	return changes >= minChanges || strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

func isDecimal(c byte) bool { return '0' <= c && c <= '9' }
