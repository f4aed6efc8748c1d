// Package formops is what a crawl does with a form beyond the public API of formmodel.
package formops

import (
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
)

// FromTree is [formmodel.Parse] for a page that is already parsed.
func FromTree(pageURL, encoding string, root *html.Node) []*formmodel.Form {
	return private.Of(&formmodel.Form{}).FromTree(pageURL, encoding, root)
}

// Accepting returns the form as it is sent by one who accepts the site's terms, or nil.
func Accepting(f *formmodel.Form) (*formmodel.Form, error) { return private.Of(f).Accepting(f) }

// SoleChoice returns the form's only field, if that is a choice that cannot be left open.
func SoleChoice(f *formmodel.Form) (field *formmodel.Field, isFirstStep bool) {
	return private.Of(f).SoleChoice(f)
}

// Continues reports whether f is the second step of a search, and is safe to send.
func Continues(f, search *formmodel.Form) bool { return private.Of(f).Continues(f, search) }

// Refill is the request that a list's own script sends when an option is chosen.
func Refill(f *formmodel.Form, list, value string) (_ formmodel.Request, ok bool) {
	return private.Of(f).Refill(f, list, value)
}

// SpareButtons are the places in f.Buttons of the other buttons that say that they search or show.
func SpareButtons(f *formmodel.Form) []int { return private.Of(f).SpareButtons(f) }

// Vouched returns the form as one that a person has named, together with its button.
func Vouched(f *formmodel.Form) *formmodel.Form { return private.Of(f).Vouched(f) }

// WithButton returns the form as it is sent by f.Buttons[button], or f itself if it has no such button.
func WithButton(f *formmodel.Form, button int) *formmodel.Form {
	return private.Of(f).WithButton(f, button)
}

// MarkImplied notes that a choice from another list settles this one, as a town does its county.
func MarkImplied(list *formmodel.Field) { private.Of(list).Implied = true }

// IsImplied reports whether [MarkImplied] was called for a field, or for the one that it is a copy of.
func IsImplied(field *formmodel.Field) bool { return private.Of(field).Implied }
