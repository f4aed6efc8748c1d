package htmlform

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file reads one control from its element, as the HTML standard says to.

// Control is one input, select, textarea or button element, or a link whose script submits the form.
type Control struct {
	Name, Value string
	Kind        string // an input's or button's type, "select" or "textarea"
	Options     []Option
	Limits      Limits
	MinLength   int
	Placeholder string
	Attributes  string // id, class, title and the like

	Checked, Multiple, Required, ReadOnly, Disabled bool

	Override Destination // of a button; what is empty is as the form has it
	Script   *Script     // of a plain button or a link that submits the form
	Confirms bool        // it asks "are you sure?"

	Label, GroupLabel string   // a radio button's own label, and its group's
	Hint              string   // the help text near it
	Notice            string   // the text just before a button, a checkbox or a list
	Suggestions       []string // the values of a box's datalist
	Listed            []string // the choices of a combo box
	Joined            bool     // only a short word parts it from the box before it, whose label it shares
	Twin              *Control // the box in which a widget keeps what this one shows
	IsTwin            bool     // it is such a box

	dirname, dir string // the field in which the direction of its text is sent, and that direction
	autocomplete string
	onChange     *reload  // of a list that has its page drawn again when it is changed
	follows      *Control // for a link, the last control before it
	unseen       bool     // it is hidden by a style or an attribute
	oneLine      bool     // it is a textarea of one row
	labelIsProse bool     // its label is only a phrase that stands before a search, and may be about anything
	assents      bool     // it is the one tick box of a page of terms, whatever its label says

	// These say how far it stands from the control before it.
	afterHeading bool // a heading is between them
	linksBefore  int  // how many links are between them
	depthShared  int  // the depth of the deepest element that holds both
}

// Option is one option of a select.
type Option struct {
	Value, Label       string
	Selected, Disabled bool
}

// Submits reports whether the control sends its form with no script.
func (c *Control) Submits() bool { return c.Kind == "submit" || c.Kind == "image" }

// IsButton reports whether the control is pressed, and not filled in.
func (c *Control) IsButton() bool { return c.Submits() || c.Kind == "button" || c.Kind == "reset" }

// IsCheckable holds for a checkbox and a radio button.
func (c *Control) IsCheckable() bool { return c.Kind == "checkbox" || c.Kind == "radio" }

// IsBox holds for a box that takes one line of any text.
func (c *Control) IsBox() bool { return c.Kind == "text" || c.Kind == "search" || c.oneLine }

// IsTyped also holds for a box that takes a number.
func (c *Control) IsTyped() bool { return c.IsBox() || c.Kind == "number" || c.Kind == "tel" }

// IsFillable reports whether a person is meant to give the control a value.
func (c *Control) IsFillable() bool { return c.Kind != "hidden" && !c.IsButton() }

// IsField reports whether the control can send a value without being pressed.
func (c *Control) IsField() bool { return c.Name != "" && !c.Disabled && !c.IsButton() }

// Caption is what a control calls itself, in the page and in its source.
func (c *Control) Caption() lang.Terms { return lang.TermsOf(c.Label, c.Placeholder, OwnName(c.Name)) }

// OwnName drops the path of containers that some frameworks put before a control's name.
func OwnName(name string) string { return name[strings.LastIndexAny(name, "$:")+1:] }

var inputTypes = words.Set(`hidden text search tel url email password date month week time datetime-local number
	range color checkbox radio file submit image reset button`)

func kindOf(n *html.Node) string {
	kind := strings.ToLower(dom.Attr(n, "type"))
	switch {
	case n.DataAtom == atom.Select, n.DataAtom == atom.Textarea:
		return n.Data
	case n.DataAtom == atom.Button && (kind == "button" || kind == "reset"):
		return kind
	case n.DataAtom == atom.Button && kind != "submit" && invokesCommand(n):
		return "button"
	case n.DataAtom == atom.Button:
		return "submit"
	case inputTypes[kind]:
		return kind
	}
	return "text"
}

// invokesCommand reports whether a button works a dialog or a popover.
func invokesCommand(n *html.Node) bool {
	return dom.HasAttr(n, "commandfor") || dom.HasAttr(n, "command")
}

func readControl(n *html.Node) *Control {
	c := &Control{
		Name: dom.Attr(n, "name"), Kind: kindOf(n), Value: dom.Attr(n, "value"),
		Limits:   Limits{Min: dom.Attr(n, "min"), Max: dom.Attr(n, "max"), step: dom.Attr(n, "step"), initial: dom.Attr(n, "value")},
		dirname:  dom.Attr(n, "dirname"),
		Checked:  dom.HasAttr(n, "checked"),
		Multiple: dom.HasAttr(n, "multiple"),
		Required: dom.HasAttr(n, "required") || dom.Attr(n, "aria-required") == "true",
		ReadOnly: dom.HasAttr(n, "readonly"),
		Disabled: dom.HasAttr(n, "disabled"),
		Confirms: asksConfirmation(n),

		MinLength:    minLengthOf(n),
		Placeholder:  dom.Collapse(dom.Attr(n, "placeholder")),
		autocomplete: strings.ToLower(dom.Attr(n, "autocomplete")),
		Attributes:   joinAttrs(n, "id", "class", "title", "role", "src"),
	}
	switch {
	case c.Kind == "select":
		c.Options = readOptions(nil, n, false)
		size, _ := words.LeadingInt(strings.TrimPrefix(strings.TrimSpace(dom.Attr(n, "size")), "+"))
		if !c.Multiple {
			selectOne(c.Options, size <= 1)
		}
	case c.Kind == "textarea":
		c.Value, c.oneLine = rawText(n), strings.TrimSpace(dom.Attr(n, "rows")) == "1"
	case c.IsCheckable() && !dom.HasAttr(n, "value"):
		c.Value = "on"
	case c.Kind == "submit" && n.DataAtom == atom.Input && !dom.HasAttr(n, "value"):
		c.Value = "Submit"
	default:
		c.Value = c.sanitize(c.Value)
	}
	return c
}

// asksConfirmation reports whether a form or a button asks "are you sure?".
func asksConfirmation(n *html.Node) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return acting.AsksFirst(a.Key, a.Val) })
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
		if length, ok := words.LeadingInt(text); ok {
			least = max(least, length)
		}
	}
	return least
}

// readOptions appends the options under parent. Those of a disabled optgroup are disabled too.
func readOptions(options []Option, parent *html.Node, disabled bool) []Option {
	for n := range parent.ChildNodes() {
		switch n.DataAtom {
		case atom.Option:
			text := strings.Join(strings.FieldsFunc(rawText(n), isASCIISpace), " ")
			o := Option{
				Value: text, Label: dom.Collapse(cmp.Or(dom.Attr(n, "label"), text)),
				Selected: dom.HasAttr(n, "selected"), Disabled: disabled || dom.HasAttr(n, "disabled"),
			}
			if dom.HasAttr(n, "value") {
				o.Value = dom.Attr(n, "value")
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
func selectOne(options []Option, dropDown bool) {
	found := false
	for i := range slices.Backward(options) {
		options[i].Selected = options[i].Selected && !found
		found = found || options[i].Selected
	}
	if i := slices.IndexFunc(options, func(o Option) bool { return !o.Disabled }); i >= 0 && dropDown && !found {
		options[i].Selected = true
	}
}

// checkOneRadio leaves the last checked radio button of each group checked.
func checkOneRadio(controls []*Control) {
	found := map[string]bool{}
	for _, c := range slices.Backward(controls) {
		if c.Kind == "radio" && c.Checked {
			c.Checked = !found[c.Name]
			found[c.Name] = true
		}
	}
}

// Defaults are the values that the control sends when left alone.
func (c *Control) Defaults() []string {
	if c.Kind != "select" {
		if c.IsCheckable() && !c.Checked {
			return nil
		}
		return []string{c.Value}
	}
	var values []string
	for _, o := range c.Options {
		if o.Selected && !o.Disabled {
			values = append(values, o.Value)
		}
	}
	return values
}

// Offered are the values among which the control lets a person choose.
func (c *Control) Offered() []string {
	if c.IsCheckable() {
		return []string{c.Value}
	}
	values := make([]string, 0, len(c.Options))
	for _, o := range c.Options {
		if !o.Disabled {
			values = append(values, o.Value)
		}
	}
	return values
}

// choose takes from wanted the values that the control offers.
func (c *Control) choose(wanted map[string]int) []string {
	var chosen []string
	for _, v := range c.Offered() {
		if wanted[v] > 0 && (c.Multiple || chosen == nil) {
			wanted[v]--
			chosen = append(chosen, v)
		}
	}
	return chosen
}
