package htmlform

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// No browser lays the page out for us, so this file estimates what a person would see. One walk of the
// tree lists the page's phrases and controls in reading order, with how far apart they stand.

// flow is a page in reading order. One is built for all the page's forms.
type flow struct {
	items     []item
	forms     []*placedForm
	controls  []*placedControl
	ids       map[string]*html.Node
	labels    map[string]*html.Node // by the id that they are for
	frames    []*html.Node          // those with a page of their own inline
	scripts   []*html.Node
	datalists map[*html.Node][]string // the values of those read so far
}

// walker builds a flow, and keeps track of what it has passed.
type walker struct {
	*flow

	// Since the last item:
	gap          gap
	leastDepth   int  // the depth of the highest element that the walk has come up to
	phraseMayEnd bool // the last text ended an inline element or a sentence

	// Since the last control:
	leastControlDepth int
	links             int
	headed            bool // there has been a heading

	lastSeen *placedControl // the latest control that is not hidden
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
	control     *placedControl
	depthShared int // of the deepest element that also holds the item before it
	gap         gap // before it
	style       style
	taken       bool // it is a control's label
}

// phrase is the item's text, with its white space collapsed.
func (it *item) phrase() string { return words.Clip(dom.Collapse(it.text), maxLabel) }

// style is what kind of text a phrase is.
type style uint8

const (
	styleLink style = 1 << iota
	styleHeading
	styleAside // a hint, an error message, small print or a datalist
	styleLabel
)

// placedForm is a form element and the stretch of the flow that it covers.
type placedForm struct {
	node       *html.Node
	start, end int
	controls   []*placedControl
	captcha    bool
	links      []placedLink // the first of those that run a script
}

// placedLink is a link inside a form.
type placedLink struct {
	node    *html.Node
	at      int
	follows *Control // the last control before it that a person sees, if the form has one
}

// placedControl is a control with its surroundings.
type placedControl struct {
	*Control
	ancestry
	node *html.Node
	at   int // its place in the flow
}

// ancestry is what a node inherits from the elements around it.
type ancestry struct {
	form                 *placedForm
	wrapper, group, cell *html.Node // the label, fieldset or ARIA group, and table cell
	directed             *html.Node // the nearest with a dir attribute
	depth                int
	style                style
	switchedOff          bool // it is in a disabled fieldset
	notShown             bool
}

// asideClasses are the parts of class names that mark help or an error message.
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
	switch n.DataAtom {
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		return n.Namespace == ""
	default:
		return false
	}
}

// gapAround is how much an element sets its content apart from its neighbours.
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
	(&walker{flow: f}).visit(root, ancestry{})
	return f
}

func (w *walker) visitChildren(parent *html.Node, in ancestry) {
	disables := parent.DataAtom == atom.Fieldset && dom.HasAttr(parent, "disabled")
	var legend *html.Node // its controls stay enabled
	if disables {
		legend = legendOf(parent)
	}
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			w.addText(n.Data, in)
		case html.ElementNode:
			inner := in
			inner.switchedOff = in.switchedOff || disables && n != legend
			w.visit(n, inner)
			w.leastDepth, w.leastControlDepth = min(w.leastDepth, in.depth), min(w.leastControlDepth, in.depth)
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

func (w *walker) visit(n *html.Node, in ancestry) {
	if isInlineFrame(n) {
		w.frames = append(w.frames, n)
	}
	if n.DataAtom == atom.Script {
		w.scripts = append(w.scripts, n)
	}
	if isUnread(n) && n.DataAtom != atom.Svg {
		return
	}
	in = w.enter(n, in)
	if in.form != nil && (n.DataAtom == atom.A || n.DataAtom == atom.Img) {
		w.addLink(n, in.form)
	}
	if isControl(n) {
		w.addControl(n, in)
		if n.DataAtom == atom.Button && holds(n, isControl) { // its end tag is missing
			w.visitChildren(n, in)
		}
		return
	}
	around := gapAround(n)
	w.gap = max(w.gap, around)
	if w.phraseMayEnd && mayBeginPhrase(n) {
		w.gap = max(w.gap, gapWord)
	}
	if isForm(n) {
		in.form = &placedForm{node: n, start: len(w.items)}
		w.forms = append(w.forms, in.form)
	}
	w.visitChildren(n, in)
	if isForm(n) {
		in.form.end = len(w.items)
	}
	w.gap = max(w.gap, around)
	w.phraseMayEnd = w.phraseMayEnd || n.DataAtom == atom.Span
}

// mayBeginPhrase holds for the inline elements in which pages put a hint or a link after a label.
func mayBeginPhrase(n *html.Node) bool {
	return n.DataAtom == atom.Span || n.DataAtom == atom.Small || n.DataAtom == atom.A
}

// addLink notes a link or a picture in a form, if it runs a script.
func (w *walker) addLink(n *html.Node, form *placedForm) {
	const maxLinks = 100 // a list may have one in every row
	if len(form.links) == maxLinks || handlerOf(n) == "" {
		return
	}
	link := placedLink{node: n, at: len(w.items)}
	if w.lastSeen != nil && w.lastSeen.form == form {
		link.follows = w.lastSeen.Control
	}
	form.links = append(form.links, link)
}

// enter notes what an element means for itself and for all that it holds.
func (w *walker) enter(n *html.Node, in ancestry) ancestry {
	in.depth++
	switch n.DataAtom {
	case atom.A:
		in.style |= styleLink
		w.links++
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Legend, atom.Caption:
		in.style |= styleHeading
		w.headed = w.headed || n.DataAtom != atom.Caption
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
		w.readAttr(n, a, &in)
	}
	return in
}

func (w *walker) readAttr(n *html.Node, a html.Attribute, in *ancestry) {
	switch a.Key {
	case "id":
		if a.Val != "" && w.ids[a.Val] == nil {
			w.ids[a.Val] = n
		}
	case "for":
		if n.DataAtom == atom.Label && w.labels[a.Val] == nil {
			w.labels[a.Val] = n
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

func (w *walker) addText(text string, in ancestry) {
	trimmed := strings.TrimSpace(text)
	if last := w.phraseContinuedBy(text); last != nil {
		last.extend(text, in.style)
	} else if trimmed != "" {
		w.add(item{text: words.Clip(strings.TrimLeftFunc(text, isASCIISpace), maxText), style: in.style})
	}
	if trimmed != "" {
		w.gap, w.phraseMayEnd, w.leastDepth = gapNone, strings.ContainsAny(trimmed[len(trimmed)-1:], ".!|)"), in.depth
	}
}

// phraseContinuedBy is the last phrase, if a person would read a text as more of it, or else nil.
func (w *walker) phraseContinuedBy(text string) *item {
	if len(w.items) == 0 || w.gap > gapWord {
		return nil
	}
	last := &w.items[len(w.items)-1]
	switch {
	case last.control != nil:
		return nil
	case w.gap == gapNone, isMark(text): // "Name" and then "*"
		return last
	case isMark(last.text) && !strings.Contains(last.text, "|"): // "*" and then "Name"; a bar parts the items of a menu
		return last
	}
	return nil
}

func (it *item) extend(text string, textStyle style) {
	switch {
	case len(it.text) >= maxLabel:
	case strings.TrimSpace(text) != "":
		if !words.HasWord(it.text) {
			it.style = textStyle // A phrase has the style of its first word, and not of a mark before that.
		}
		it.text += words.Clip(text, maxText)
	case !strings.HasSuffix(it.text, " "):
		it.text += " "
	}
}

// isMark reports whether text only qualifies a label, as * and "(optional)" do.
func isMark(text string) bool {
	const maxMark = 40 // bytes
	return !words.HasWord(text) || len(text) < maxMark && lang.FieldMark.Has(strings.ToLower(strings.TrimFunc(text, func(r rune) bool { return !words.IsLetterOrDigit(r) })))
}

func (w *walker) add(it item) {
	it.gap, it.depthShared = w.gap, w.leastDepth
	w.items = append(w.items, it)
}

func (w *walker) addControl(n *html.Node, in ancestry) {
	placed := &placedControl{Control: readControl(n), ancestry: in, node: n, at: len(w.items)}
	placed.Disabled = placed.Disabled || in.switchedOff
	placed.unseen, placed.depthShared = in.notShown, w.leastControlDepth
	if placed.dirname != "" {
		placed.dir = placed.inheritedDir()
	}
	w.controls = append(w.controls, placed)
	placed.linksBefore = w.links
	w.leastControlDepth, w.links = in.depth, 0
	if placed.Kind != "hidden" {
		placed.afterHeading, w.headed, w.lastSeen = w.headed, false, placed
		w.add(item{control: placed})
		w.gap, w.phraseMayEnd, w.leastDepth = gapNone, false, in.depth
	}
}

// inheritedDir is the control's direction, or "auto" if that follows its own value.
func (c *placedControl) inheritedDir() string {
	if c.directed == nil || c.Kind == "tel" && c.directed != c.node {
		return ""
	}
	dir := strings.ToLower(dom.Attr(c.directed, "dir"))
	if dir == "auto" && c.directed != c.node {
		return directionOf(labelText(c.directed))
	}
	return dir
}
