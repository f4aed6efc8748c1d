package formmodel

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Parse returns every form of the page at pageURL. contentType is the page's header, or empty.
// Forms in an iframe's srcdoc come after the page's own. The error is for a page past the limits:
// 50,000 forms and controls, or 500,000 elements, attributes and texts.
func Parse(pageURL, contentType string, body []byte) ([]*Form, error) {
	doc, err := dom.ParseFor(&formNeeds, pageURL, contentType, body)
	if err != nil {
		return nil, err
	}
	if countControls(doc.Root) > maxPageControls {
		return nil, errTooManyControls
	}
	return fromTree(pageURL, doc.Encoding, doc.Root), nil
}

// fromTree is Parse for a page that is already parsed. encoding names the page's encoding; empty
// means UTF-8. A tree from html.Parse does not record which form the parser gave a control to, so
// in badly nested markup that is a guess; Parse knows.
func fromTree(pageURL, encoding string, root *html.Node) []*Form {
	if root == nil || !isForm(root) && !holds(root, func(n *html.Node) bool { return isForm(n) || isInlineFrame(n) }) {
		return nil
	}
	p := page{flow: readFlow(root), title: sync.OnceValue(func() string { return titleOf(root) }), url: pageURL, self: pageURL, base: dom.Base(pageURL, root), encoding: outputEncoding(encoding)}
	forms := p.allForms()
	p.room = maxPageControls - len(p.forms) - len(p.controls)
	for _, frame := range p.frames {
		forms = append(forms, p.formsInFrame(frame)...)
	}
	for i, form := range forms {
		form.Index = i
	}
	return forms
}

func (p *page) allForms() []*Form {
	p.assignOwners()
	var forms []*Form
	for _, site := range p.forms {
		forms = append(forms, p.form(site))
	}
	markLookalikes(forms)
	return forms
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

type page struct {
	*flow
	url, base, encoding string
	title               func() string
	self                string              // where a form with no action is sent
	room                int                 // for the forms and controls of inline frames
	functions           map[string]function // those of its scripts that submit a form; nil until one is wanted
}

// assignOwners gives each control to the form that its form attribute names, or else to the one that
// the parser had open, or else to the one around it.
func (p *page) assignOwners() {
	byNode, byMark := map[*html.Node]*formSite{}, map[string]*formSite{}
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
		} else if owner == nil && len(byMark) == 0 && c.lastForm != nil && c.lastForm.seemsOpen() {
			owner = c.lastForm
		}
		if owner != nil {
			owner.controls = append(owner.controls, c)
		}
	}
}

// seemsOpen guesses that a form's element ended before its end tag: it has no submit button yet, and
// is either an empty child of a table or the last thing in its parent.
func (s *formSite) seemsOpen() bool {
	const lookBack = 8
	if slices.ContainsFunc(s.controls[max(0, len(s.controls)-lookBack):], func(c *controlSite) bool { return c.submits() }) {
		return false
	}
	return s.node.FirstChild == nil || s.node.NextSibling == nil
}

func (p *page) form(site *formSite) *Form {
	n := site.node
	action := strings.TrimFunc(dom.Attr(n, "action"), isASCIISpace)
	m := &markup{
		enctype:  strings.ToLower(dom.Attr(n, "enctype")),
		encoding: cmp.Or(acceptedEncoding(dom.Attr(n, "accept-charset")), p.encoding),
		dialog:   methodOf(dom.Attr(n, "method")) == methodDialog,
		confirms: asksConfirmation(n), captcha: site.captcha,
		noAction: action == "" || action[0] == '#' || action[0] == '?',
	}
	for _, c := range site.controls {
		m.controls = append(m.controls, c.control)
		c.suggestions, c.listed = p.suggestionsFor(c.node), p.listedChoices(c)
		if c.submits() {
			c.override = p.overrideOf(c.node)
		}
		if c.kind == "select" {
			c.onChange = p.reloadOf(c)
		}
		if c.isButton() || c.checkable() || c.kind == "select" {
			c.notice = p.noticeBefore(c.at)
		}
		if c.kind != "hidden" {
			site.end = max(site.end, c.at+1)
		}
	}
	checkOneRadio(m.controls)
	p.label(site)
	m.scripted = p.scriptedControls(site)
	m.inFocus, m.evidence, m.wraps = m.controls, p.evidenceOf(site), p.wrappedBy(site)
	m.markAssent(action)

	f := &Form{Page: p.url, Action: p.resolve(action), Method: methodGet, Language: languageOf(n), markup: m}
	if methodOf(dom.Attr(n, "method")) == methodPost {
		f.Method, m.evidence.pageTitle = methodPost, p.title()
	}
	f.describe()
	return f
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

// suggestionsFor reads an input's datalist, once however many inputs share it.
func (p *page) suggestionsFor(input *html.Node) []string {
	const maxSuggestions = 500
	list := p.ids[dom.Attr(input, "list")]
	if list == nil || list.DataAtom != atom.Datalist {
		return nil
	}
	values, ok := p.datalists[list]
	if !ok {
		for _, o := range readOptions(nil, list, false) {
			if !o.disabled && o.value != "" && len(values) < maxSuggestions {
				values = append(values, o.value)
			}
		}
		p.datalists[list] = values
	}
	return values
}

func (p *page) overrideOf(button *html.Node) override {
	var o override
	for _, a := range button.Attr {
		switch a.Key {
		case "formaction":
			o.action = p.resolve(strings.TrimFunc(a.Val, isASCIISpace))
		case "formmethod":
			o.method = methodOf(a.Val)
		case "formenctype":
			o.enctype = cmp.Or(strings.ToLower(a.Val), urlEncoded)
		}
	}
	return o
}

// resolve makes an action absolute. One that is not an http or https URL stays as it is written.
func (p *page) resolve(action string) string {
	base := p.base
	if action == "" {
		base, action = "", p.self
	}
	url, err := weburl.Resolve(base, encodeQueryOf(weburl.WithoutFragment(action), p.encoding))
	if err != nil {
		return action
	}
	return weburl.WithoutFragment(url)
}

func (p *page) evidenceOf(site *formSite) evidence {
	const lookBack, lookAhead, maxLinks = 3, 200, 20
	e := evidence{attributes: joinAttrs(site.node, "id", "class", "name", "role", "title", "aria-label")}
	var text strings.Builder
	for i := max(0, site.start-lookBack); i < min(site.end, site.start+lookAhead) && text.Len() < maxText; i++ {
		it, inside := p.items[i], i >= site.start
		switch {
		case it.control != nil && !inside:
			e.heading = ""
		case it.style&styleHeading != 0 && (!inside || text.Len() == 0 || e.heading == ""):
			e.heading = it.phrase()
		case it.style&styleLink != 0 && inside && len(e.links) < maxLinks:
			e.links = append(e.links, it.phrase())
		}
		if inside && it.control == nil {
			text.WriteString(it.text + " ")
		}
	}
	e.text = dom.Collapse(text.String())
	return e
}

// describe fills in Fields and Buttons from the controls in focus.
func (f *Form) describe() {
	f.Fields, f.Buttons = nil, nil
	groups := map[[2]string]*Field{}
	var sources []*control // each field's first control
	for _, c := range f.markup.inFocus {
		if c.submits() {
			f.Buttons = append(f.Buttons, Button{Name: c.name, Value: c.value, Label: c.label, Disabled: c.disabled})
		}
		if !c.isField() {
			continue
		}
		field := groups[[2]string{c.kind, c.name}]
		if field == nil {
			field = &Field{
				Name: c.name, Type: c.kind, Label: c.label, Min: c.limits.min, Max: c.limits.max,
				Placeholder: c.placeholder, Suggestions: c.suggestions, Hint: c.hint, MinLength: c.minLength,
			}
			f.Fields, sources = append(f.Fields, field), append(sources, c)
		}
		if c.checkable() {
			groups[[2]string{c.kind, c.name}] = field
		}
		field.absorb(c)
	}
	for i, field := range f.Fields {
		if c := sources[i]; c.checkable() && len(field.Options) > 1 {
			field.Label = c.groupLabel
		}
		field.Required = field.Required || strings.ContainsAny(field.Label, "*＊")
		field.Label = cmp.Or(strings.Trim(field.Label, " :：*＊"), field.Label)
		if strings.HasSuffix(field.Label, "....") { // a leader to the box
			field.Label = strings.TrimRight(field.Label, ". ")
		}
		markAnyOptions(field)
	}
	labelTwins(f.Fields)
	assignRoles(f.Fields, sources)
	for _, field := range f.Fields {
		setCommandsApart(field)
	}
}

func (f *Field) absorb(c *control) {
	f.Default = append(f.Default, c.defaults()...)
	f.Required = f.Required || c.required
	f.Multiple = c.kind == "checkbox" || c.kind == "select" && c.multiple
	if c.checkable() {
		f.Options = append(f.Options, Option{Value: c.value, Label: c.label})
	}
	for _, text := range c.listed {
		f.Options = append(f.Options, Option{Value: text, Label: text})
	}
	f.Options = slices.Grow(f.Options, len(c.options))
	for _, o := range c.options {
		if !o.disabled {
			f.Options = append(f.Options, Option{Value: o.value, Label: o.label})
		}
	}
}
