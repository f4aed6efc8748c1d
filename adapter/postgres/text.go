package postgres

import (
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgtype"
)

// byteRunes is the first of 256 private-use characters, which stand for bytes in a text column.
const byteRunes = 0x10FE00

func standsForByte(r rune) bool { return r >= byteRunes && r <= byteRunes+0xFF }

// escape makes any string fit a text column, which holds no NUL and no invalid UTF-8.
func escape(s string) string {
	special := func(r rune) bool { return r == 0 || r == utf8.RuneError || standsForByte(r) }
	if !strings.ContainsFunc(s, special) {
		return s
	}
	var escaped strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if special(r) && (r != utf8.RuneError || size == 1) {
			r, size = byteRunes+rune(s[0]), 1
		}
		escaped.WriteRune(r)
		s = s[size:]
	}
	return escaped.String()
}

func escapeAll(all []string) []string {
	escaped := make([]string, len(all))
	for i, s := range all {
		escaped[i] = escape(s)
	}
	return escaped
}

// unescape undoes escape.
func unescape(s string) string {
	if !strings.ContainsFunc(s, standsForByte) {
		return s
	}
	plain := make([]byte, 0, len(s))
	for _, r := range s {
		if standsForByte(r) {
			plain = append(plain, byte(r-byteRunes))
		} else {
			plain = utf8.AppendRune(plain, r)
		}
	}
	return string(plain)
}

// text reads a text column into a string, unescaped.
type text struct{ to *string }

func (t text) ScanText(column pgtype.Text) error {
	*t.to = unescape(column.String)
	return nil
}

// texts reads an array of text into strings, unescaped. It implements [pgtype.ArraySetter].
type texts struct{ to *[]string }

func (t texts) SetDimensions(dimensions []pgtype.ArrayDimension) error {
	*t.to = nil
	if len(dimensions) > 0 {
		*t.to = make([]string, dimensions[0].Length) // our arrays have one dimension
	}
	return nil
}

func (t texts) ScanIndex(i int) any { return text{&(*t.to)[i]} }
func (texts) ScanIndexType() any    { return text{new(string)} }
