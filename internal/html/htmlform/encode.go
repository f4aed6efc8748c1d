package htmlform

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file writes a form's entries as the bytes that a browser would send, in the page's character set.

const (
	urlEncoded = "application/x-www-form-urlencoded"
	multipart  = "multipart/form-data"
	plainText  = "text/plain"
	utf8Name   = "utf-8"
)

var (
	toCRLF       = strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n")
	escapeHeader = strings.NewReplacer("\r", "%0D", "\n", "%0A", `"`, "%22")
)

// encode writes an entry list in one of the standard's three formats.
func encode(how Destination, charset string, entries []entry) Request {
	for i, e := range entries {
		entries[i].Name, entries[i].Value = transcode(toCRLF.Replace(e.Name), charset), transcode(toCRLF.Replace(e.Value), charset)
	}
	r := Request{Method: how.Method, URL: how.Action}
	switch {
	case how.Method == MethodGet:
		path, _, _ := strings.Cut(how.Action, "?")
		r.URL = path + "?" + string(encodeURL(entries))
	case how.Enctype == multipart:
		r.ContentType, r.Body = encodeMultipart(entries)
	case how.Enctype == plainText:
		r.ContentType = plainText
		for _, e := range entries {
			r.Body = fmt.Appendf(r.Body, "%s=%s\r\n", e.Name, e.Value)
		}
	default:
		r.ContentType, r.Body = urlEncoded, encodeURL(entries)
	}
	return r
}

func encodeURL(entries []entry) []byte {
	var out []byte
	for i, e := range entries {
		if i > 0 {
			out = append(out, '&')
		}
		out = appendEscaped(append(appendEscaped(out, e.Name), '='), e.Value)
	}
	return out
}

// appendEscaped differs from url.QueryEscape, as browsers do, in * and ~.
func appendEscaped(out []byte, text string) []byte {
	const hex = "0123456789ABCDEF"
	for _, c := range []byte(text) {
		switch {
		case c == ' ':
			out = append(out, '+')
		case c < utf8.RuneSelf && words.IsLetterOrDigit(rune(c)), c == '*', c == '-', c == '.', c == '_':
			out = append(out, c)
		default:
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
	}
	return out
}

// encodeMultipart takes its boundary from a hash of the entries, so that the same query makes the
// same request and no value can contain it.
func encodeMultipart(entries []entry) (contentType string, body []byte) {
	sum := sha256.Sum256(encodeURL(entries))
	boundary := fmt.Sprintf("----FormBoundary%x", sum[:16])
	var out bytes.Buffer
	for _, e := range entries {
		fmt.Fprintf(&out, "--%s\r\nContent-Disposition: form-data; name=\"%s\"", boundary, escapeHeader.Replace(e.Name))
		if e.file {
			out.WriteString("; filename=\"\"\r\nContent-Type: application/octet-stream")
		}
		fmt.Fprintf(&out, "\r\n\r\n%s\r\n", e.Value)
	}
	fmt.Fprintf(&out, "--%s--\r\n", boundary)
	return multipart + "; boundary=" + boundary, out.Bytes()
}

// transcode writes text in an encoding, with numeric references for the characters that it lacks.
func transcode(text, charset string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if charset == utf8Name {
		return text
	}
	if enc, err := htmlindex.Get(charset); err == nil {
		if out, err := encoding.HTMLEscapeUnsupported(enc.NewEncoder()).String(text); err == nil {
			return out
		}
	}
	return text
}

// encodeQueryOf escapes the non-ASCII characters of a URL's query in the page's encoding.
func encodeQueryOf(url, charset string) string {
	path, query, ok := strings.Cut(url, "?")
	if !ok || charset == utf8Name {
		return url
	}
	out := []byte(path + "?")
	for _, r := range query {
		if r < utf8.RuneSelf {
			out = append(out, byte(r))
		} else {
			out = appendEscaped(out, transcode(string(r), charset))
		}
	}
	return string(out)
}

// outputEncoding is the encoding in which a page of the given encoding sends its forms.
func outputEncoding(label string) string {
	name := dom.EncodingName(label)
	if name == "" || name == "replacement" || strings.HasPrefix(name, "utf-16") {
		return utf8Name
	}
	return name
}

// acceptedEncoding is the first known encoding in an accept-charset attribute, or empty.
func acceptedEncoding(list string) string {
	for label := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		if dom.EncodingName(label) != "" {
			return outputEncoding(label)
		}
	}
	return ""
}

// charsetName is an encoding's name in the Encoding standard's own capitals.
func charsetName(name string) string {
	switch {
	case name == "shift_jis":
		return "Shift_JIS"
	case name == "big5":
		return "Big5"
	case name == "gb18030", name == "macintosh", strings.HasPrefix(name, "windows-"), strings.HasPrefix(name, "x-"):
		return name
	}
	return strings.ToUpper(name)
}
