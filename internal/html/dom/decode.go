package dom

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// Decode returns a page as UTF-8, and the name of the encoding it was in. text may share body's memory.
// XHTML is respelled, so that a reader of HTML finds in it what a browser does.
func Decode(body []byte, contentType string) (text []byte, encoding string) {
	if !isXHTML(body, contentType) {
		return toUTF8(body, contentType)
	}
	text, encoding = toUTF8(body, withDeclaredEncoding(body, contentType))
	return xhtmlAsHTML(text), encoding
}

func toUTF8(body []byte, contentType string) (text []byte, encoding string) {
	decoding, encoding, _ := charset.DetermineEncoding(body, contentType)
	// The library guesses from the first kilobyte alone, and believes any claim of UTF-16.
	guessed := decoding == charmap.Windows1252
	belied := strings.HasPrefix(encoding, "utf-16") && bytes.IndexByte(body, 0) < 0
	if (encoding == "utf-8" || guessed || belied) && utf8.Valid(body) {
		return bytes.TrimPrefix(body, byteOrderMark), "utf-8"
	}
	room := make([]byte, 0, len(body)+len(body)/8)                   // decoding seldom adds more
	text, _, _ = transform.Append(decoding.NewDecoder(), room, body) // what cannot be decoded becomes U+FFFD
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	return bytes.TrimPrefix(text, byteOrderMark), encoding
}

var byteOrderMark = []byte("\uFEFF")

// EncodingName is the WHATWG name of the encoding that label stands for, or empty.
func EncodingName(label string) string {
	_, name := charset.Lookup(label)
	return name
}
