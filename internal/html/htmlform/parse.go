package htmlform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file builds a page's forms from its flow: it gives each control to its form, and has it labelled.

// maxPageControls bounds the forms and controls of a page, each of which takes a kilobyte to model.
const maxPageControls = 50_000

var errTooManyControls = fmt.Errorf("%w: over the limit of %d forms and controls", dom.ErrTooLarge, maxPageControls)

// Parse returns the forms of a page by document: first its own, and then those of each iframe's srcdoc.
// The error is for a page past the limits.
func Parse(pageURL, contentType string, body []byte) ([][]*Form, error) {
	doc, err := dom.ParseFor(&formNeeds, pageURL, contentType, body)
	if err != nil {
		return nil, err
	}
	if countControls(doc.Root) > maxPageControls {
		return nil, errTooManyControls
	}
	return FromTree(pageURL, doc.Encoding, doc.Root), nil
}

// FromTree is [Parse] for a page that package dom has already parsed. An empty encoding means UTF-8.
func FromTree(pageURL, encoding string, root *html.Node) [][]*Form {
	if root == nil || !holds(root, func(n *html.Node) bool { return isForm(n) || isInlineFrame(n) }) {
		return nil
	}
	p := &page{
		flow: readFlow(root), url: pageURL, title: sync.OnceValue(func() string { return titleOf(root) }),
		resolver: resolver{base: dom.Base(pageURL, root), self: pageURL, encoding: outputEncoding(encoding)},
	}
	documents := [][]*Form{p.allForms()}
	room := maxPageControls - len(p.forms) - len(p.controls) // the frames share the page's limit
	for _, frame := range p.frames {
		// Such a page is always UTF-8 and takes its parent's base. Frames inside it are not read.
		doc, err := dom.Parse(p.base, "text/html; charset=utf-8", []byte(dom.Attr(frame, "srcdoc")))
		if err != nil {
			continue // A broken frame must not cost the page its own forms.
		}
		if controls := countControls(doc.Root); controls > 0 && controls <= room {
			room -= controls
			inner := &page{flow: readFlow(doc.Root), url: p.url, title: p.title, resolver: resolver{doc.Base, "about:srcdoc", utf8Name}}
			documents = append(documents, inner.allForms())
		}
	}
	return documents
}

func countControls(root *html.Node) (n int) {
	for node := range root.Descendants() {
		switch node.DataAtom {
		case atom.Form, atom.Input, atom.Select, atom.Textarea, atom.Button:
			n++
		default:
		}
	}
	return n
}

// holds reports whether anything inside n passes the test.
func holds(n *html.Node, test func(*html.Node) bool) bool {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if test(child) || holds(child, test) {
			return true
		}
	}
	return false
}

func isForm(n *html.Node) bool { return n.DataAtom == atom.Form && n.Namespace == "" }

// isInlineFrame reports whether n is an iframe that carries its own page, and may submit forms.
func isInlineFrame(n *html.Node) bool {
	if n.DataAtom != atom.Iframe || n.Namespace != "" || !dom.HasAttr(n, "srcdoc") {
		return false
	}
	return !dom.HasAttr(n, "sandbox") || slices.Contains(strings.Fields(strings.ToLower(dom.Attr(n, "sandbox"))), "allow-forms")
}

// page is one document whose forms are being read.
type page struct {
	*flow
	resolver
	url   string
	title func() string // few pages need it, so it is read when it is first asked for
}

func (p *page) allForms() []*Form {
	p.assignOwners()
	handlers := &scriptReader{flow: p.flow, resolver: p.resolver}
	var forms []*Form
	for _, placed := range p.forms {
		forms = append(forms, p.form(placed, handlers))
	}
	return forms
}

// assignOwners gives each control to the form that its form attribute names, or else to the one that
// the parser had open, or else to the one around it.
func (p *page) assignOwners() {
	byNode, byMark := map[*html.Node]*placedForm{}, map[string]*placedForm{}
	for _, form := range p.forms {
		byNode[form.node] = form
		if mark := dom.FormMark(form.node); mark != "" {
			byMark[mark] = form
		}
	}
	for _, c := range p.controls {
		owner := cmp.Or(byMark[dom.FormMark(c.node)], c.form)
		if dom.HasAttr(c.node, "form") {
			owner = byNode[p.ids[dom.Attr(c.node, "form")]]
		}
		if owner != nil {
			owner.controls = append(owner.controls, c)
		}
	}
}

func (p *page) form(placed *placedForm, handlers *scriptReader) *Form {
	n := placed.node
	action, method := strings.TrimFunc(dom.Attr(n, "action"), isASCIISpace), MethodOf(dom.Attr(n, "method"))
	m := &Form{
		Target:   Target{Page: p.url, Action: p.resolve(action), Method: MethodGet},
		Language: languageOf(n),
		Confirms: asksConfirmation(n),
		NoAction: action == "" || action[0] == '#' || action[0] == '?',
		enctype:  strings.ToLower(dom.Attr(n, "enctype")),
		encoding: cmp.Or(acceptedEncoding(dom.Attr(n, "accept-charset")), p.encoding),
		dialog:   method == methodDialog,
		captcha:  placed.captcha,
	}
	for _, c := range placed.controls {
		m.Controls = append(m.Controls, c.Control)
		c.Suggestions, c.Listed = p.suggestionsFor(c.node), p.listedChoices(c)
		if c.Submits() {
			c.Override = p.overrideOf(c.node)
		}
		if c.Kind == "select" {
			c.onChange = handlers.reloadOf(c)
		}
		if c.IsButton() || c.IsCheckable() || c.Kind == "select" {
			c.Notice = p.noticeBefore(c.at)
		}
		if c.Kind != "hidden" {
			placed.end = max(placed.end, c.at+1) // A form may own controls that stand after its element.
		}
	}
	checkOneRadio(m.Controls)
	labeller{p.flow, placed}.label()
	m.scripted = handlers.scriptedControls(placed)
	m.InFocus, m.Evidence, m.Wraps = m.Controls, p.evidenceOf(placed), p.wrappedBy(placed)
	m.markAssent(action)
	if method == MethodPost {
		m.Target.Method, m.Evidence.PageTitle = MethodPost, p.title()
	}
	return m
}

func languageOf(n *html.Node) string {
	const maxTag = 35 // bytes, as RFC 5646 advises
	for ; n != nil; n = n.Parent {
		if tag := strings.TrimSpace(dom.Attr(n, "lang")); tag != "" && len(tag) <= maxTag {
			return strings.Clone(tag)
		}
	}
	return ""
}

// resolver makes a document's addresses absolute.
type resolver struct {
	base     string
	self     string // where a form with no action is sent; an inline frame has no address that it could be sent to
	encoding string
}

// resolve makes an action absolute. One that is not an http or https URL stays as it is written.
func (r resolver) resolve(action string) string {
	base := r.base
	if action == "" {
		base, action = "", r.self
	}
	url, err := weburl.Resolve(base, encodeQueryOf(weburl.WithoutFragment(action), r.encoding))
	if err != nil {
		return action
	}
	return weburl.WithoutFragment(url)
}

// overrideOf reads the attributes by which a button sends its form elsewhere, or in another way.
func (r resolver) overrideOf(button *html.Node) Destination {
	var o Destination
	for _, a := range button.Attr {
		switch a.Key {
		case "formaction":
			o.Action = r.resolve(strings.TrimFunc(a.Val, isASCIISpace))
		case "formmethod":
			o.Method = MethodOf(a.Val)
		case "formenctype":
			o.Enctype = cmp.Or(strings.ToLower(a.Val), urlEncoded)
		}
	}
	return o
}
