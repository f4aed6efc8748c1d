package formmodel

import (
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// This file is the public way to submit a form. Package htmlform does the work.

// Query holds values by field name. Fields that it does not name keep their defaults. Naming a
// submit button, with its value, presses that button instead of the one that searches.
type Query map[string][]string

// Request is what a browser would send.
type Request struct {
	Method      string
	URL         string // without a fragment
	ContentType string // empty for GET
	Body        []byte
}

// NoButton stands for no submit button. With it, [Form.Press] submits the form as a script would.
const NoButton = -1

// Request fills the form with q and submits it, by the button that q names or else by the control
// that searches: see [Form.SearchButton]. It is an error to name a field that the form lacks, or to
// give one a value that a person could not.
func (f *Form) Request(q Query) (Request, error) {
	for i, b := range f.Buttons {
		if b.Name != "" && slices.Equal(q[b.Name], []string{b.Value}) && f.Field(b.Name) == nil {
			return f.Press(i, q)
		}
	}
	return send(submissionOf(f).Submission, q)
}

// Press is [Form.Request] by way of f.Buttons[button], or of [NoButton].
func (f *Form) Press(button int, q Query) (Request, error) {
	markup := markupOf(f)
	s := htmlform.Submission{Form: markup, To: targetOf(f), Pressed: markup.Button(button)}
	if s.Pressed == nil && button != NoButton {
		return Request{}, cannotSubmit(s, fmt.Errorf("it has no button %d", button))
	}
	if s.Pressed != nil && s.Pressed.Disabled {
		return Request{}, cannotSubmit(s, fmt.Errorf("its button %q is disabled", s.Pressed.Label))
	}
	return send(s, q)
}

// SearchButton is the control that [Form.Request] presses, and its place in f.Buttons. The place is
// [NoButton] for a link or a plain button whose script submits the form. If there is nothing to press,
// the Button is zero too.
func (f *Form) SearchButton() (Button, int) {
	markup := markupOf(f)
	pressed := markup.SearchControl()
	if pressed == nil {
		return Button{}, NoButton
	}
	return Button{Name: pressed.Name, Value: pressed.Value, Label: pressed.Label}, slices.Index(markup.SubmitButtons(), pressed)
}

func send(s htmlform.Submission, q Query) (Request, error) {
	request, err := s.Request(q)
	if err != nil {
		return Request{}, cannotSubmit(s, err)
	}
	return Request(request), nil
}

func cannotSubmit(s htmlform.Submission, cause error) error {
	const maxAddress = 600 // bytes
	return fmt.Errorf("submit the form for %s: %w", words.Clip(s.To.Action, maxAddress), cause)
}
