// Package htmlform is a form as its page's HTML has it: its controls, the labels that a person would
// read for them, and the request that a browser with scripts off would send.
//
// It lies beneath formmodel, which groups the controls into fields, gives them roles, and says what a
// form is for. To follow a page through this package, read:
//
//   - parse.go, which builds each [Form] from the one walk of the tree in flow.go;
//   - label.go, which finds each control's label;
//   - button.go and focus.go, which find the control that searches and the part of the form around it;
//   - submit.go and encode.go, which make the request.
package htmlform

import (
	"cmp"
	"slices"
	"strings"
)

// Form is one form of a page. It holds no node of the tree, so that the page can be freed. It is not
// changed once it is parsed: what would change it returns a copy, which shares its controls.
type Form struct {
	Target   Target // as the page has it
	Language string // the lang attribute that it stands under
	Evidence Evidence

	Controls []*Control // all that the form owns, in document order
	InFocus  []*Control // those that belong to its search; all of them until [Form.Focus] narrows it
	Chosen   *Control   // the control to press, if that is not for its words to decide

	Accepted bool // its user has accepted the terms that it names
	Confirms bool // it asks "are you sure?"
	NoAction bool // it is sent to whatever page it is on
	Wraps    bool // it wraps the whole page

	scripted []*Control        // the plain buttons and links in focus whose scripts submit it
	outlying map[*Control]bool // those in focus that only border on the search, and so are no part of its [Key]
	enctype  string
	encoding string // the character set that it is sent in
	captcha  bool   // it has a place for a script to put one
	dialog   bool   // it closes a dialog and sends nothing
}

// Target is where a form was found, and where and how it is sent unless its button says otherwise.
type Target struct{ Page, Action, Method string }

// Evidence is what the page says about a form's purpose.
type Evidence struct {
	Attributes string   // id, class, name, role and the like
	Heading    string   // the nearest one, inside or just before
	Text       string   // the start of its visible text
	Links      []string // the texts of the first links in it
	PageTitle  string   // with the page's main heading; only for a form that is sent by POST
}

// New returns a form that stands on no page, and has these controls.
func New(controls []*Control) *Form {
	return &Form{Controls: controls, InFocus: controls, encoding: utf8Name}
}

// The methods by which a form is sent. One with methodDialog is not sent at all.
const (
	MethodGet    = "GET"
	MethodPost   = "POST"
	methodDialog = "DIALOG"
)

// MethodOf reads a method attribute. Whatever a browser does not know is GET.
func MethodOf(attribute string) string {
	if method := strings.ToUpper(attribute); method == MethodPost || method == methodDialog {
		return method
	}
	return MethodGet
}

// placeOf is where a button stands among the form's controls, or -1. A link has the place of the
// control before it.
func (m *Form) placeOf(c *Control) int {
	if c == nil {
		return -1
	}
	return slices.Index(m.Controls, cmp.Or(c.follows, c))
}
