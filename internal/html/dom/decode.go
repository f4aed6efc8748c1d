package dom

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/transform"
)

// Decode returns a page as UTF-8, and the name of the encoding it was in. text may share body's memory.
// XHTML is respelled, so that a reader of HTML finds in it what a browser does.
func Decode(body []byte, contentType string) (text []byte, encoding string) {
	if !isXHTML(body, contentType) {
		return toUTF8(body, headerLabel(contentType))
	}
	text, encoding = toUTF8(body, cmp.Or(headerLabel(contentType), xmlLabel(body)))
	return xhtmlAsHTML(text), encoding
}

func toUTF8(body []byte, label string) (text []byte, encoding string) {
	decoding, encoding, declared := declaredEncoding(body, label)
	valid := utf8.Valid(body)
	// A page that plainly is UTF-8 needs no more looking. One in ASCII does, since its forms are sent in its encoding.
	if !declared && (!valid || utf8.RuneCount(body) == len(body)) {
		if meta := lateMeta(body, valid); meta != nil {
			decoding, encoding, declared = declaredEncoding(meta, "")
		} else if label := xmlLabel(body); label != "" {
			decoding, encoding, declared = declaredEncoding(nil, label)
		}
	}
	// The library believes any claim of UTF-16.
	belied := strings.HasPrefix(encoding, "utf-16") && bytes.IndexByte(body, 0) < 0
	if readsAsUTF8 := encoding == "utf-8" || !declared || belied; readsAsUTF8 && valid {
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
