package formmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// markup is what a form keeps of its page beyond the exported description. It holds no node.
type markup struct {
	controls  []*control        // all that the form owns, in document order
	inFocus   []*control        // those that Fields and Buttons describe
	scripted  []*control        // the plain buttons and links in focus whose scripts submit it
	outlying  map[*control]bool // those in focus that only border on the search, and so are no part of its Key
	whole     *Form             // the form that this one was narrowed from
	accepted  bool              // its user has accepted the terms that it names
	captcha   bool              // it has a place for a script to put one
	continues bool              // it is the second step of a search
	vouched   bool              // a person has named it and its button
	chosen    *control          // the control to press, if that is not for its words to decide
	confirms  bool              // it asks "are you sure?"
	lookalike bool              // another form of its page has its fields, and says that it searches
	enctype   string
	encoding  string
	dialog    bool // it closes a dialog and sends nothing
	noAction  bool // it is sent to whatever page it is on
	wraps     bool // it wraps the whole page
	evidence  evidence
}

// evidence is what the page says about a form's purpose.
type evidence struct {
	attributes string // id, class, name, role and the like
	heading    string // the nearest one, inside or just before
	text       string // the start of its visible text
	links      []string
	pageTitle  string // with the page's main heading; only for a form that is sent by POST
}

// control is one input, select, textarea or button element.
type control struct {
	name, kind, value string // kind is an input's or button's type, "select" or "textarea"
	options           []choice
	limits            limits
	dirname, dir      string
	override          override
	script            *script  // of a plain button or a link that submits the form
	onChange          *reload  // of a list that has its page drawn again when it is changed
	follows           *control // for a link, the last control before it
	notice            string   // the text just before a button or a checkbox
	minLength         int

	checked, multiple, required, readOnly, disabled bool
	unseen                                          bool // hidden by style or attribute
	confirms                                        bool // it asks "are you sure?"
	oneLine                                         bool // it is a textarea of one row
	afterHeading                                    bool // one stands between it and the control before it

	label, groupLabel string // a radio button's own label, and its group's
	labelIsProse      bool   // its label is only a phrase that stands before a search, and may be about anything
	joined            bool   // only a short word parts it from the box before it, whose label it shares
	assents           bool   // it is the one tick box of a page of terms, whatever its label says
	hint              string
	placeholder       string
	suggestions       []string
	listed            []string // the choices of a combo box
	twin              *control // the box in which a widget keeps what this one shows
	twinned           bool     // it is such a box
	autocomplete      string
	attributes        string // id, class, title and the like
	depthShared       int    // of the deepest element that also holds the control before it
	linksBefore       int    // since the control before it
}

type choice struct {
	value, label       string
	selected, disabled bool
}

// override is where and how a button sends its form. What is empty is as the form has it.
type override struct{ action, method, enctype string }

func (c *control) submits() bool   { return c.kind == "submit" || c.kind == "image" }
func (c *control) isButton() bool  { return c.submits() || c.kind == "button" || c.kind == "reset" }
func (c *control) checkable() bool { return c.kind == "checkbox" || c.kind == "radio" }
func (c *control) isBox() bool     { return c.kind == "text" || c.kind == "search" || c.oneLine }

// fillable reports whether a person is meant to give the control a value.
func (c *control) fillable() bool { return c.kind != "hidden" && !c.isButton() }

// isField reports whether the control can send a value without being pressed.
func (c *control) isField() bool { return c.name != "" && !c.disabled && !c.isButton() }

// caption is what a control calls itself, in the page and in its source.
func (c *control) caption() terms { return termsOf(c.label, c.placeholder, ownName(c.name)) }

// ownName drops the path of containers that some frameworks put before a control's name.
func ownName(name string) string { return name[strings.LastIndexAny(name, "$:")+1:] }

var inputTypes = words.Set(`hidden text search tel url email password date month week time datetime-local number
	range color checkbox radio file submit image reset button`)

func kindOf(n *html.Node) string {
	kind := strings.ToLower(dom.Attr(n, "type"))
	switch {
	case n.DataAtom == atom.Select, n.DataAtom == atom.Textarea:
		return n.Data
	case n.DataAtom == atom.Button && (kind == "button" || kind == "reset"):
		return kind
	case n.DataAtom == atom.Button && kind != "submit" && (dom.HasAttr(n, "commandfor") || dom.HasAttr(n, "command")):
		return "button"
	case n.DataAtom == atom.Button:
		return "submit"
	case inputTypes[kind]:
		return kind
	}
	return "text"
}

func readControl(n *html.Node) *control {
	c := &control{
		name: dom.Attr(n, "name"), kind: kindOf(n), value: dom.Attr(n, "value"),
		limits:   limits{min: dom.Attr(n, "min"), max: dom.Attr(n, "max"), step: dom.Attr(n, "step"), initial: dom.Attr(n, "value")},
		dirname:  dom.Attr(n, "dirname"),
		checked:  dom.HasAttr(n, "checked"),
		multiple: dom.HasAttr(n, "multiple"),
		required: dom.HasAttr(n, "required") || dom.Attr(n, "aria-required") == "true",
		readOnly: dom.HasAttr(n, "readonly"),
		disabled: dom.HasAttr(n, "disabled"),
		confirms: asksConfirmation(n),

		minLength:    minLengthOf(n),
		placeholder:  dom.Collapse(dom.Attr(n, "placeholder")),
		autocomplete: strings.ToLower(dom.Attr(n, "autocomplete")),
		attributes:   joinAttrs(n, "id", "class", "title", "role", "src"),
	}
	switch {
	case c.kind == "select":
		c.options = readOptions(nil, n, false)
		size, _ := leadingInt(strings.TrimPrefix(strings.TrimSpace(dom.Attr(n, "size")), "+"))
		if !c.multiple {
			selectOne(c.options, size <= 1)
		}
	case c.kind == "textarea":
		c.value, c.oneLine = rawText(n), strings.TrimSpace(dom.Attr(n, "rows")) == "1"
	case c.checkable() && !dom.HasAttr(n, "value"):
		c.value = "on"
	case c.kind == "submit" && n.DataAtom == atom.Input && !dom.HasAttr(n, "value"):
		c.value = "Submit"
	default:
		c.value = c.sanitize(c.value)
	}
	return c
}

// leastRepeats finds the 2 in a pattern such as ".{2,}".
var leastRepeats = regexp.MustCompile(`^\^?(?:\.|\\\w|\[[^\]]*\])\{(\d+),?\d*\}\$?$`)

// minLengthOf reads the standard attributes, and those of the common validation libraries.
func minLengthOf(n *html.Node) (least int) {
	for _, a := range n.Attr {
		text := ""
		switch {
		case strings.HasSuffix(a.Key, "minlength"), strings.HasSuffix(a.Key, "length-min"):
			text = a.Val
		case a.Key == "pattern":
			if match := leastRepeats.FindStringSubmatch(a.Val); match != nil {
				text = match[1]
			}
		default:
			continue
		}
		if length, ok := leadingInt(text); ok {
			least = max(least, length)
		}
	}
	return least
}

func joinAttrs(n *html.Node, names ...string) string {
	var values []string
	for _, a := range n.Attr {
		if slices.Contains(names, a.Key) {
			values = append(values, clip(a.Val, maxLabel))
		}
	}
	return strings.Join(values, " ")
}

func readOptions(options []choice, parent *html.Node, disabled bool) []choice {
	for n := range parent.ChildNodes() {
		switch n.DataAtom {
		case atom.Option:
			text := strings.Join(strings.FieldsFunc(rawText(n), isASCIISpace), " ")
			o := choice{
				value: text, label: dom.Collapse(cmp.Or(dom.Attr(n, "label"), text)),
				selected: dom.HasAttr(n, "selected"), disabled: disabled || dom.HasAttr(n, "disabled"),
			}
			if dom.HasAttr(n, "value") {
				o.value = dom.Attr(n, "value")
			}
			options = append(options, o)
		case atom.Template, atom.Datalist, atom.Select:
		default:
			options = readOptions(options, n, disabled || n.DataAtom == atom.Optgroup && dom.HasAttr(n, "disabled"))
		}
	}
	return options
}

// selectOne leaves the last selected option selected. A drop-down with none shows its first.
func selectOne(options []choice, dropDown bool) {
	found := false
	for i := range slices.Backward(options) {
		options[i].selected = options[i].selected && !found
		found = found || options[i].selected
	}
	if i := slices.IndexFunc(options, func(o choice) bool { return !o.disabled }); i >= 0 && dropDown && !found {
		options[i].selected = true
	}
}

// checkOneRadio leaves the last checked radio button of each group checked.
func checkOneRadio(controls []*control) {
	found := map[string]bool{}
	for _, c := range slices.Backward(controls) {
		if c.kind == "radio" && c.checked {
			c.checked = !found[c.name]
			found[c.name] = true
		}
	}
}

// defaults are the values that the control sends when left alone.
func (c *control) defaults() []string {
	if c.kind != "select" {
		if c.checkable() && !c.checked {
			return nil
		}
		return []string{c.value}
	}
	var values []string
	for _, o := range c.options {
		if o.selected && !o.disabled {
			values = append(values, o.value)
		}
	}
	return values
}
