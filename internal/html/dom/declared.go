package dom

// The library that picks a page's encoding reads less than a browser does: one well-formed header, and
// the first kilobyte. This file finds the declarations that it would miss, so that they can be handed
// to it. Nothing here guesses from the text.

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

var (
	charsetParameter = regexp.MustCompile(`(?i)[;,\s]charset\s*=\s*["']?\s*([\w.:-]+)`)
	// xmlDeclaration matches <?xml version="1.0" encoding="ISO-8859-2"?>.
	xmlDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)
)

// ContentType is a response's Content-Type. A server and the application behind it may each send one.
// Browsers then take the last media type, and the last charset that was given.
func ContentType(header http.Header) string {
	values := header.Values("Content-Type")
	if len(values) < 2 {
		return header.Get("Content-Type")
	}
	var media, parameter string
	for _, value := range values {
		if own, _, _ := strings.Cut(value, ";"); strings.Contains(own, "/") {
			media = own
		}
		if label := headerLabel(value); label != "" {
			parameter = "; charset=" + label
		}
	}
	return media + parameter
}

// headerLabel is the charset of a Content-Type, however malformed the rest of it is, or empty.
func headerLabel(contentType string) string {
	if found := charsetParameter.FindStringSubmatch(contentType); found != nil {
		return found[1]
	}
	return ""
}

// xmlLabel is the encoding of a page's XML declaration, or empty.
func xmlLabel(body []byte) string {
	if found := xmlDeclaration.FindSubmatch(body[:min(len(body), prologBytes)]); found != nil {
		return string(found[1])
	}
	return ""
}

// declaredEncoding is the encoding that a byte order mark, the label or a meta element at the start of
// the markup declares. If none does, ok is false and the encoding is the library's default.
func declaredEncoding(markup []byte, label string) (decoding encoding.Encoding, name string, ok bool) {
	contentType := ""
	if label != "" {
		contentType = `text/html; charset="` + label + `"`
	}
	decoding, name, _ = charset.DetermineEncoding(markup, contentType)
	return decoding, name, decoding != charmap.Windows1252 && decoding != encoding.Nop // it wraps any that was declared
}

// lateMeta is the first meta element that declares an encoding, wherever it stands, or nil.
func lateMeta(body []byte, headOnly bool) []byte {
	for l := (lex.Lexer{Rest: body}); len(l.Rest) > 0; {
		rest := l.Rest
		before, t := l.Next()
		if t.End {
			continue
		}
		switch t.Name {
		case atom.Body:
			if headOnly {
				return nil
			}
		case atom.Script, atom.Style, atom.Title, atom.Textarea:
			l.RawText(t.Name)
		case atom.Meta:
			tag := rest[len(before) : len(rest)-len(l.Rest)]
			if !bytes.Contains(bytes.ToLower(tag), []byte("charset")) {
				continue // asking the library costs a tokenizer
			}
			if _, _, ok := declaredEncoding(tag, ""); ok {
				return tag
			}
		default:
		}
	}
	return nil
}
