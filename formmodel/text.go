package formmodel

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

const (
	maxLabel = 600  // bytes
	maxText  = 2000 // bytes of a form's visible text that are kept
)

// rawText is the text in n as it is written, without scripts.
func rawText(n *html.Node) string {
	if only := n.FirstChild; only != nil && only == n.LastChild && only.Type == html.TextNode {
		return only.Data
	}
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode && d.Parent.DataAtom != atom.Script {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}

// labelText is the start of what a person reads in n, leaving out the controls in it.
func labelText(n *html.Node) string {
	var text strings.Builder
	budget := 200 // nodes; many controls may name one huge element
	var read func(*html.Node)
	read = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil && budget > 0; n = n.NextSibling {
			budget--
			switch {
			case n.Type == html.TextNode:
				text.WriteString(clip(n.Data, maxText))
			case n.DataAtom == atom.Img:
				text.WriteString(" " + clip(dom.Attr(n, "alt"), maxLabel) + " ")
			case isControl(n), isUnread(n):
				text.WriteByte(' ')
			default:
				if gapAround(n) > gapWord {
					text.WriteByte(' ')
				}
				read(n)
			}
		}
	}
	read(n)
	return clip(dom.Collapse(text.String()), maxLabel)
}

// clip cuts text to at most limit bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

func isASCIISpace(r rune) bool { return r == ' ' || r == '\t' || r == '\n' || r == '\f' || r == '\r' }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasWord(text string) bool { return strings.ContainsFunc(text, isWordRune) }

// leadingInt reads the whole number that text starts with.
func leadingInt(text string) (int, bool) {
	text = strings.TrimSpace(text)
	n, err := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
	return n, err == nil
}
