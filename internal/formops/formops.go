// Package formops is what a crawl does with a form beyond the public API of formmodel: it presses another
// button, accepts terms, has a list filled, and recognises the forms that come before or after a search.
//
// It joins a public form to its markup, which is package htmlform, through the form's private part.
package formops

import (
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// FromTree is [formmodel.Parse] for a page that package dom has already parsed. encoding names the
// page's encoding; empty means UTF-8.
func FromTree(pageURL, encoding string, root *html.Node) []*formmodel.Form {
	return private.Of(&formmodel.Form{}).DescribePage(htmlform.FromTree(pageURL, encoding, root))
}

// submissionOf is a form as it is sent by the control that searches.
func submissionOf(f *formmodel.Form) htmlform.Submission { return private.Of(f).Submission(f) }

// WithButton returns the form as it is sent by f.Buttons[button], or f itself if it has no such button.
func WithButton(f *formmodel.Form, button int) *formmodel.Form {
	markup := *submissionOf(f).Form
	if markup.Chosen = markup.Button(button); markup.Chosen == nil {
		return f
	}
	pressed := *f
	private.Of(&pressed).Markup = &markup
	return &pressed
}

// SpareButtons are the places in f.Buttons of the other buttons that say that they search or show, and
// do not act. One of them may be the one that works.
func SpareButtons(f *formmodel.Form) (places []int) {
	s := submissionOf(f)
	buttons := s.SubmitButtons()
	for place, c := range buttons[:min(len(buttons), len(f.Buttons))] {
		if c != s.Pressed && !c.Disabled && c.MaySearch() {
			places = append(places, place)
		}
	}
	return places
}

// Vouched returns the form as one that a person has named, together with its button. Given a class of
// confidence 1, [formmodel.Form.Refusal] then sets aside what it only infers, as from a label or a heading.
// It still refuses a password, file or payment field, and a form that says in so many words that it acts.
func Vouched(f *formmodel.Form) *formmodel.Form {
	vouched := *f
	private.Of(&vouched).Vouched = true
	return &vouched
}

// Accepting returns the form as it is sent by one who accepts the site's terms: with their box
// ticked, or their button chosen. It is nil if the form asks no such thing, or does more than that
// and search, as a sign-up does. A form that only accepts terms is returned with no field to fill.
//
// The error is for terms that come with a CAPTCHA, or with a statement about who the user is.
func Accepting(f *formmodel.Form) (*formmodel.Form, error) {
	origin := private.Of(f)
	if origin.Markup == nil {
		return nil, nil //nolint:nilnil // it asks nothing
	}
	markup, err := origin.Markup.Accepting(htmlform.Target{Page: f.Page, Action: f.Action, Method: f.Method})
	switch {
	case markup != nil:
		return origin.Redescribe(f, markup), nil
	case err == nil && origin.Whole != nil:
		return Accepting(origin.Whole) // The terms may lie beside the search box of a page's header.
	}
	return nil, err
}

// Refill is the request that a list's own script sends when an option is chosen, as a list of counties
// does to have the list of towns filled. ok is false if the list has no such script, or if that might do
// more than draw the form again.
func Refill(f *formmodel.Form, list, value string) (_ formmodel.Request, ok bool) {
	request, ok := submissionOf(f).Refill(list, value)
	return formmodel.Request(request), ok
}

// MarkImplied notes that a choice from another list settles this one, as a town does its county.
func MarkImplied(list *formmodel.Field) { private.Of(list).Implied = true }

// IsImplied reports whether [MarkImplied] was called for a field, or for the one that it is a copy of.
func IsImplied(field *formmodel.Field) bool { return private.Of(field).Implied }
