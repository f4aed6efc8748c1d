package formmodel

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
)

// isInlineFrame reports whether n is an iframe that carries its own page, and may submit forms.
func isInlineFrame(n *html.Node) bool {
	if n.DataAtom != atom.Iframe || n.Namespace != "" || !dom.HasAttr(n, "srcdoc") {
		return false
	}
	return !dom.HasAttr(n, "sandbox") || slices.Contains(strings.Fields(strings.ToLower(dom.Attr(n, "sandbox"))), "allow-forms")
}

// formsInFrame reads an inline frame, but no frame inside it. Such a page is always UTF-8 and takes
// its parent's base, yet has no address of its own that a form could be sent to.
func (p *page) formsInFrame(frame *html.Node) []*Form {
	doc, err := dom.Parse(p.base, "text/html; charset=utf-8", []byte(dom.Attr(frame, "srcdoc")))
	if err != nil {
		return nil // a broken frame must not cost the page its own forms
	}
	controls := countControls(doc.Root)
	if controls == 0 || controls > p.room {
		return nil
	}
	p.room -= controls
	inner := page{flow: readFlow(doc.Root), title: p.title, url: p.url, self: "about:srcdoc", base: doc.Base, encoding: utf8Name}
	return inner.allForms()
}
