package scan

import (
	"bytes"

	"golang.org/x/net/html"
)

// unescapeText decodes character references. The result may share raw's memory.
func unescapeText(raw []byte) []byte {
	if bytes.IndexByte(raw, '&') < 0 {
		return raw
	}
	return []byte(html.UnescapeString(string(raw)))
}

// unescapeValue is unescapeText for an attribute, in which "&copy=1" and "&notes" stay as they are.
func unescapeValue(raw []byte) []byte {
	i := bytes.IndexByte(raw, '&')
	if i < 0 {
		return raw
	}
	out := make([]byte, 0, len(raw))
	for ; i >= 0; i = bytes.IndexByte(raw, '&') {
		end := i + 1
		for end < len(raw) && (isAlphanumeric(raw[end]) || end == i+1 && raw[end] == '#') {
			end++
		}
		isParameter := end < len(raw) && raw[end] == '=' && raw[i+1] != '#'
		if end < len(raw) && raw[end] == ';' {
			end++
		}
		if isParameter {
			out = append(out, raw[:end]...)
		} else {
			out = append(append(out, raw[:i]...), decodeWhole(string(raw[i:end]))...)
		}
		raw = raw[end:]
	}
	return append(out, raw...)
}

// decodeWhole leaves a reference alone if only the start of its name is known.
func decodeWhole(reference string) string {
	decoded := html.UnescapeString(reference)
	if len(decoded) > 1 && reference[1] != '#' && decoded[len(decoded)-1] == reference[len(reference)-1] {
		return reference
	}
	return decoded
}

func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
