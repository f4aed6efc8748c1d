package scan

import (
	"bytes"

	"golang.org/x/net/html"
)

// referenceEnd is where the character reference that may start at i would end.
func referenceEnd(raw []byte, i int) int {
	end := i + 1
	for end < len(raw) && (isAlphanumeric(raw[end]) || end == i+1 && raw[end] == '#') {
		end++
	}
	if end < len(raw) && raw[end] == ';' {
		end++
	}
	return end
}

// decode spares the commonest references an allocation.
func decode(reference []byte) string {
	switch string(reference) {
	case "&amp;":
		return "&"
	case "&nbsp;":
		return "\u00A0"
	case "&quot;", "&#34;":
		return `"`
	case "&#39;", "&#039;", "&#x27;":
		return "'"
	case "&lt;":
		return "<"
	case "&gt;":
		return ">"
	}
	return html.UnescapeString(string(reference))
}

// unescapeValue decodes an attribute, in which "&copy=1" and "&notes" stay as they are. The result
// may share raw's memory.
func unescapeValue(raw []byte) []byte {
	i := bytes.IndexByte(raw, '&')
	if i < 0 {
		return raw
	}
	out := make([]byte, 0, len(raw))
	for ; i >= 0; i = bytes.IndexByte(raw, '&') {
		end := referenceEnd(raw, i)
		isParameter := end < len(raw) && raw[end] == '=' && raw[i+1] != '#' && raw[end-1] != ';'
		if isParameter {
			out = append(out, raw[:end]...)
		} else {
			out = append(append(out, raw[:i]...), decodeWhole(raw[i:end])...)
		}
		raw = raw[end:]
	}
	return append(out, raw...)
}

// decodeWhole leaves a reference alone if only the start of its name is known.
func decodeWhole(reference []byte) string {
	decoded := decode(reference)
	if len(decoded) > 1 && reference[1] != '#' && decoded[len(decoded)-1] == reference[len(reference)-1] {
		return string(reference)
	}
	return decoded
}

func isAlphanumeric(c byte) bool { return isUpper(c&^0x20) || isDigit(c) }
