package htmlform

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// A button may say "Find" and yet only look something up for a larger form, as "Find address" does in a
// sign-up. To press it would send that form, so this file tells it from the button of a search.

// HelpsLargerForm reports whether the pressed button only looks something up for a form that is no search.
func (s Submission) HelpsLargerForm() bool {
	at := s.placeOf(s.Pressed)
	return at >= 0 && helpsLargerForm(s.Controls, at)
}

// helpsLargerForm reports whether the button at a place stands inside a form that asks about its user,
// and that goes on after the button to end in one of its own.
func helpsLargerForm(controls []*Control, at int) bool {
	start := at
	for start > 0 && !followsMenu(controls[start]) && !controls[start-1].Submits() {
		start--
	}
	end := at + 1
	for end < len(controls) && !followsMenu(controls[end]) && !controls[end].endsForm() {
		end++
	}
	if end == len(controls) || followsMenu(controls[end]) {
		return false
	}
	before, after, lastButton := controls[start:at+1], controls[at+1:end], lang.TermsOf(controls[end].Label)
	beganWithUser := slices.ContainsFunc(before, (*Control).IsPersonal)
	// A newsletter box or a login needs no look-up, and so is only a neighbour.
	if lang.Subscribe.In(lastButton) || lang.SignIn.In(lastButton) && !beganWithUser {
		return false
	}
	const near = 3 // controls
	findsAddress := slices.ContainsFunc(before[max(0, len(before)-near):], func(c *Control) bool { return lang.Address.In(c.Caption()) })
	if beganWithUser {
		return findsAddress || slices.ContainsFunc(after, func(c *Control) bool { return c.IsTyped() || c.IsPersonal() })
	}
	// A search by postcode also finds addresses, so what follows has to show that the form is about its user.
	return findsAddress && (slices.ContainsFunc(after, (*Control).IsPersonal) || lastButton.HasAny(lang.SignUp, lang.Send, lang.Order, lang.Service))
}
