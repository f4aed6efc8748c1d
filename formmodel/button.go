package formmodel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A form's first button is often "+", "Help" or "Clear". The one that is pressed is the one that most
// plainly searches, and among equals the first, which is also the one that Enter would press.

// aptness is how plainly a control says that it searches.
type aptness int

const (
	aptNot     aptness = iota // it helps with the form, and does not send it
	aptUnknown                // it acts, or its words say nothing
	aptGo                     // "Go", "Submit", "Show"
	aptMention                // "Cited reference search", "Apply filters", or a name such as btnSearch
	aptPlain                  // "Search"
)

func (c *control) aptness() aptness {
	label := termsOf(c.label)
	switch {
	case c.isAuxiliary():
		return aptNot
	case c.acts():
		return aptUnknown
	case lang.Search.In(label) && len(label.Words()) == 1:
		return aptPlain
	case c.isSearchButton():
		return aptMention
	case lang.Go.In(label) || lang.Show.In(label) || lang.Consult.In(label):
		return aptGo
	}
	return aptUnknown
}

// isAuxiliary reports whether a button only changes the form or leads away from it.
func (c *control) isAuxiliary() bool {
	if c.label != "" && strings.Trim(c.label, "+-−–?×xX[]() ") == "" {
		return true
	}
	said := termsOf(c.label, keepIf(ownName(c.name), !hasWord(c.label)))
	return lang.Clear.In(said) || lang.AuxiliaryButton.In(said)
}

// SearchButton is the control that [Form.Request] presses, and its place in f.Buttons. The place is
// NoButton for a link or a plain button whose script submits the form. If there is nothing to press,
// the Button is zero too.
func (f *Form) SearchButton() (Button, int) {
	m := f.source()
	pressed := m.searchControl()
	if pressed == nil {
		return Button{}, NoButton
	}
	submits := slices.DeleteFunc(slices.Clone(m.inFocus), func(c *control) bool { return !c.submits() })
	return Button{Name: pressed.name, Value: pressed.value, Label: pressed.label}, slices.Index(submits, pressed)
}

// withButton returns the form as it is sent by f.Buttons[button], or f itself if it has no such button.
func (f *Form) withButton(button int) *Form {
	m := *f.source()
	if m.chosen = m.button(button); m.chosen == nil {
		return f
	}
	pressed := *f
	pressed.markup = &m
	return &pressed
}

// searchControl is the control to press, or nil if there is none.
func (m *markup) searchControl() *control {
	const maxTried = 200 // a list may have a button in every row
	if m.chosen != nil {
		return m.chosen
	}
	var first, best *control
	apt, tried := aptNot, 0
	for _, c := range m.inFocus {
		if !c.submits() || c.disabled || tried == maxTried {
			continue
		}
		first, tried = cmp.Or(first, c), tried+1
		// Only a word for searching moves on from a button that may be the form's main one.
		if a := c.aptness(); a > apt && (apt == aptNot || a >= aptMention) {
			best, apt = c, a
		}
	}
	if apt >= aptMention {
		return best
	}
	var scripted *control
	hasSubmit := best != nil
	for _, c := range m.scripted {
		if a := c.aptness(); a > apt && (a == aptPlain || a >= aptGo && !hasSubmit) {
			best, apt = c, a
		} else if a == aptUnknown && c.kind == "button" && c.acts() {
			scripted = cmp.Or(scripted, c) // it is what the form is for, so that it is refused
		}
	}
	return cmp.Or(best, first, scripted)
}

// placeOf is where a button stands among the form's controls, or -1. A link has the place of the
// control before it.
func (m *markup) placeOf(c *control) int {
	if c == nil {
		return -1
	}
	return slices.Index(m.controls, cmp.Or(c.follows, c))
}

// spareButtons are the places in f.Buttons of the other buttons that say that they search or show, and
// do not act. One of them may be the one that works.
func (f *Form) spareButtons() (places []int) {
	m := f.source()
	pressed := m.searchControl()
	for place := range f.Buttons {
		if c := m.button(place); c != nil && c != pressed && !c.disabled && c.aptness() >= aptGo {
			places = append(places, place)
		}
	}
	return places
}
