package formmodel

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// flow is a page in reading order: its phrases and controls, and how far apart they stand. One walk
// builds it for all the page's forms.
type flow struct {
	items     []item
	forms     []*formSite
	controls  []*controlSite
	ids       map[string]*html.Node
	labels    map[string]*html.Node // by the id that they are for
	frames    []*html.Node          // those with a page of their own inline
	scripts   []*html.Node
	datalists map[*html.Node][]string // the values of those read so far

	gap           gap          // since the last item
	phraseMayEnd  bool         // the last text ended an inline element or a sentence
	valley        int          // the least depth since the last item
	controlValley int          // and since the last control
	links         int          // since the last control
	lastSeen      *controlSite // the latest control that is not hidden
	headed        bool         // there has been a heading since the last control
}

// gap is how much separates two neighbours on the page.
type gap uint8

const (
	gapNone gap = iota
	gapWord     // neighbouring inline elements
	gapCell
	gapLine
)

// item is a phrase or a visible control.
type item struct {
	text        string
	control     *controlSite
	depthShared int // of the deepest element that also holds the item before it
	gap         gap // before it
	style       style
	taken       bool // it is a control's label
}

// style is what kind of text a phrase is.
type style uint8

const (
	styleLink style = 1 << iota
	styleHeading
	styleAside // a hint, an error message, or not shown
	styleLabel
)

// formSite is a form element and the stretch of the flow that it covers.
type formSite struct {
	node       *html.Node
	start, end int
	controls   []*controlSite
	captcha    bool
	links      []linkSite // the first of those that run a script
}

// linkSite is a link inside a form.
type linkSite struct {
	node    *html.Node
	at      int
	follows *control // the last control before it that a person sees, if the form has one
}

// controlSite is a control with its surroundings.
type controlSite struct {
	*control
	ancestry
	node     *html.Node
	at       int       // its place in the flow
	lastForm *formSite // the latest to start before it
}

// ancestry is what a node inherits from the elements around it.
type ancestry struct {
	form                  *formSite
	wrapper, group, cell  *html.Node // the label, fieldset or ARIA group, and table cell
	directed              *html.Node // the nearest with a dir attribute
	depth                 int
	style                 style
	switchedOff, notShown bool
}

var asideClasses = []string{"help", "hint", "error", "invalid", "descr", "note", "tooltip", "example", "feedback"}

// isUnread reports whether what an element holds is no prose of the page.
func isUnread(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Title, atom.Iframe, atom.Noframes, atom.Noembed, atom.Svg:
		return true
	default:
		return false
	}
}

func isControl(n *html.Node) bool {
	a := n.DataAtom
	return (a == atom.Input || a == atom.Select || a == atom.Textarea || a == atom.Button) && n.Namespace == ""
}

func gapAround(n *html.Node) gap {
	switch n.DataAtom {
	case atom.Td, atom.Th:
		return gapCell
	case atom.Label:
		return gapWord
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Caption, atom.Center, atom.Dd, atom.Details,
		atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2,
		atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Nav, atom.Ol,
		atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Tr, atom.Ul:
		return gapLine
	default:
		return gapNone
	}
}

func readFlow(root *html.Node) *flow {
	f := &flow{ids: map[string]*html.Node{}, labels: map[string]*html.Node{}, datalists: map[*html.Node][]string{}}
	f.visit(root, ancestry{})
	return f
}

func (f *flow) visitChildren(parent *html.Node, in ancestry) {
	disables := parent.DataAtom == atom.Fieldset && dom.HasAttr(parent, "disabled")
	var legend *html.Node
	if disables {
		legend = legendOf(parent)
	}
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			f.addText(n.Data, in)
		case html.ElementNode:
			inner := in
			inner.switchedOff = in.switchedOff || disables && n != legend
			f.visit(n, inner)
			f.valley, f.controlValley = min(f.valley, in.depth), min(f.controlValley, in.depth)
		}
	}
}

func legendOf(fieldset *html.Node) *html.Node {
	for n := range fieldset.ChildNodes() {
		if n.DataAtom == atom.Legend {
			return n
		}
	}
	return nil
}

func (f *flow) visit(n *html.Node, in ancestry) {
	if isInlineFrame(n) {
		f.frames = append(f.frames, n)
	}
	if n.DataAtom == atom.Script {
		f.scripts = append(f.scripts, n)
	}
	if isUnread(n) && n.DataAtom != atom.Svg {
		return
	}
	in = f.enter(n, in)
	if in.form != nil && (n.DataAtom == atom.A || n.DataAtom == atom.Img) {
		f.addLink(n, in.form)
	}
	if isControl(n) {
		f.addControl(n, in)
		if n.DataAtom == atom.Button && holds(n, isControl) { // its end tag is missing
			f.visitChildren(n, in)
		}
		return
	}
	around := gapAround(n)
	f.gap = max(f.gap, around)
	if f.phraseMayEnd && (n.DataAtom == atom.Span || n.DataAtom == atom.Small || n.DataAtom == atom.A) {
		f.gap = max(f.gap, gapWord)
	}
	if isForm(n) {
		in.form = &formSite{node: n, start: len(f.items)}
		f.forms = append(f.forms, in.form)
	}
	f.visitChildren(n, in)
	if isForm(n) {
		in.form.end = len(f.items)
	}
	f.gap = max(f.gap, around)
	f.phraseMayEnd = f.phraseMayEnd || n.DataAtom == atom.Span
}

func (f *flow) addLink(n *html.Node, form *formSite) {
	const maxLinks = 100 // a list may have one in every row
	if len(form.links) == maxLinks || handlerOf(n) == "" {
		return
	}
	link := linkSite{node: n, at: len(f.items)}
	if f.lastSeen != nil && f.lastSeen.form == form {
		link.follows = f.lastSeen.control
	}
	form.links = append(form.links, link)
}

// enter notes what an element means for itself and for all that it holds.
func (f *flow) enter(n *html.Node, in ancestry) ancestry {
	in.depth++
	switch n.DataAtom {
	case atom.A:
		in.style |= styleLink
		f.links++
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Legend, atom.Caption:
		in.style |= styleHeading
		f.headed = f.headed || n.DataAtom != atom.Caption
	case atom.Small, atom.Datalist:
		in.style |= styleAside
	case atom.Fieldset:
		in.group = n
	case atom.Td, atom.Th:
		in.cell = n
	case atom.Label:
		in.wrapper = n
		in.style |= styleLabel
	}
	for _, a := range n.Attr {
		f.readAttr(n, a, &in)
	}
	return in
}

func (f *flow) readAttr(n *html.Node, a html.Attribute, in *ancestry) {
	switch a.Key {
	case "id":
		if a.Val != "" && f.ids[a.Val] == nil {
			f.ids[a.Val] = n
		}
	case "for":
		if n.DataAtom == atom.Label && f.labels[a.Val] == nil {
			f.labels[a.Val] = n
		}
	case "dir":
		if dir := strings.ToLower(a.Val); dir == "ltr" || dir == "rtl" || dir == "auto" {
			in.directed = n
		}
	case "role":
		if a.Val == "group" || a.Val == "radiogroup" {
			in.group = n
		}
	case "hidden", "style":
		in.notShown = in.notShown || dom.VisibilityBy(a) != dom.Shown
	case "data-sitekey": // as the widgets of the common CAPTCHAs have
		if in.form != nil {
			in.form.captcha = true
		}
	case "class":
		if in.form != nil && n.DataAtom != atom.Form && isAsideClass(a.Val) {
			in.style |= styleAside
		}
	}
}

func isAsideClass(class string) bool {
	class = strings.ToLower(class)
	for _, part := range asideClasses {
		if strings.Contains(class, part) {
			return true
		}
	}
	return false
}

func (f *flow) addText(text string, in ancestry) {
	var last *item
	if n := len(f.items); n > 0 && f.items[n-1].control == nil {
		last = &f.items[n-1]
	}
	trimmed := strings.TrimSpace(text)
	blank := trimmed == ""
	joins := last != nil && (f.gap == gapNone || f.gap == gapWord && (isMark(text) || isMark(last.text) && !strings.Contains(last.text, "|")))
	switch {
	case joins && len(last.text) < maxLabel && (!blank || !strings.HasSuffix(last.text, " ")):
		if blank {
			text = " "
		} else if !hasWord(last.text) {
			last.style = in.style
		}
		last.text += clip(text, maxText)
	case !joins && !blank:
		f.add(item{text: clip(strings.TrimLeftFunc(text, isASCIISpace), maxText), style: in.style})
	}
	if !blank {
		f.gap, f.phraseMayEnd, f.valley = gapNone, strings.ContainsAny(trimmed[len(trimmed)-1:], ".!|)"), in.depth
	}
}

// isMark reports whether text only qualifies a label, as * and "(optional)" do.
func isMark(text string) bool {
	return !hasWord(text) || len(text) < 40 && lang.FieldMark.Has(strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !isWordRune(r) })))
}

func (f *flow) add(it item) {
	it.gap, it.depthShared = f.gap, f.valley
	f.items = append(f.items, it)
}

func (f *flow) addControl(n *html.Node, in ancestry) {
	site := &controlSite{control: readControl(n), ancestry: in, node: n, at: len(f.items)}
	site.disabled = site.disabled || in.switchedOff
	site.unseen, site.depthShared = in.notShown, f.controlValley
	if site.dirname != "" {
		site.dir = site.inheritedDir()
	}
	if len(f.forms) > 0 {
		site.lastForm = f.forms[len(f.forms)-1]
	}
	f.controls = append(f.controls, site)
	site.linksBefore = f.links
	f.controlValley, f.links = in.depth, 0
	if site.kind != "hidden" {
		site.afterHeading, f.headed, f.lastSeen = f.headed, false, site
		f.add(item{control: site})
		f.gap, f.phraseMayEnd, f.valley = gapNone, false, in.depth
	}
}

// inheritedDir is the control's direction, or "auto" if that follows its own value.
func (c *controlSite) inheritedDir() string {
	if c.directed == nil || c.kind == "tel" && c.directed != c.node {
		return ""
	}
	dir := strings.ToLower(dom.Attr(c.directed, "dir"))
	if dir == "auto" && c.directed != c.node {
		return directionOf(labelText(c.directed))
	}
	return dir
}
