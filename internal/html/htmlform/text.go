package htmlform

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file reads the text of elements and attributes. Every length is bounded, since a hostile page may
// point thousands of controls at one huge element.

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
				text.WriteString(words.Clip(n.Data, maxText))
			case n.DataAtom == atom.Img:
				text.WriteString(" " + words.Clip(dom.Attr(n, "alt"), maxLabel) + " ")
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
	return words.Clip(dom.Collapse(text.String()), maxLabel)
}

func attrText(n *html.Node, name string) string {
	return dom.Collapse(words.Clip(dom.Attr(n, name), maxLabel))
}

// joinAttrs joins the values of those attributes that an element has.
func joinAttrs(n *html.Node, names ...string) string {
	var values []string
	for _, a := range n.Attr {
		if slices.Contains(names, a.Key) {
			values = append(values, words.Clip(a.Val, maxLabel))
		}
	}
	return strings.Join(values, " ")
}

// ariaLabel is the label that an element has for a screen reader.
func (f *flow) ariaLabel(n *html.Node) string {
	var parts []string
	for id := range strings.FieldsSeq(attrText(n, "aria-labelledby")) {
		if source := f.ids[id]; source != nil {
			parts = append(parts, labelText(source))
		}
	}
	return cmp.Or(dom.Collapse(strings.Join(parts, " ")), attrText(n, "aria-label"))
}

// noticeBefore is the text just before a place in the flow.
func (f *flow) noticeBefore(at int) string {
	const phrases, length = 3, 400
	text := ""
	for i := at - 1; i >= max(0, at-phrases) && len(text) < length; i-- {
		text = f.items[i].text + " " + text
	}
	return text
}

// titleOf is a page's title, and its first main heading.
func titleOf(root *html.Node) (title string) {
	for n := range root.Descendants() {
		switch {
		case n.DataAtom == atom.Title && n.Namespace == "":
			title = words.Clip(rawText(n), maxLabel)
		case n.DataAtom == atom.H1:
			return title + " " + labelText(n)
		}
	}
	return title
}

func isASCIISpace(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '\f', '\r':
		return true
	}
	return false
}
