package dom

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/lex"
)

// prologBytes is how far into a page its XML declaration and namespace are looked for.
const prologBytes = 1024

// isXHTML reports whether a browser would read a page by the rules of XML. Its header decides that,
// and not its doctype.
func isXHTML(body []byte, contentType string) bool {
	media, _, _ := strings.Cut(contentType, ";")
	switch strings.ToLower(strings.TrimSpace(media)) {
	case "application/xhtml+xml":
		return true
	case "application/xml", "text/xml":
		return bytes.Contains(body[:min(len(body), prologBytes)], []byte("http://www.w3.org/1999/xhtml"))
	}
	return false
}

// xhtmlAsHTML gives an end tag to each element that closes itself, and makes text of CDATA sections.
// In HTML, <script/> and <textarea/> would swallow the rest of the page, and <div/> would enclose it.
func xhtmlAsHTML(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for l := (lex.Lexer{Rest: text}); len(l.Rest) > 0; {
		rest := l.Rest
		before, t := l.Next()
		out, rest = append(out, before...), rest[len(before):]
		markup := rest[:len(rest)-len(l.Rest)]
		switch section, isCDATA := bytes.CutPrefix(rest, []byte("<![CDATA[")); {
		case isCDATA:
			section, l.Rest, _ = bytes.Cut(section, []byte("]]>"))
			out = append(out, html.EscapeString(string(section))...)
		case t.SelfClosing && !t.End && !is(t.Name, void):
			out = append(out, markup[:len(markup)-len("/>")]...)
			out = append(append(append(out, "></"...), markup[len("<"):t.NameEnd]...), '>')
		case !t.End && (t.Name == atom.Script || t.Name == atom.Style):
			out = append(append(out, markup...), l.RawText(t.Name)...)
		default:
			out = append(out, markup...)
		}
	}
	return out
}
