package htmlform

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
)

// This file tells what a control asks of the person who fills it in. A search asks about records, so a
// control that wants a password, a card or an e-mail address belongs to some other form.

// Hazard names what makes the control unsafe in any form, if anything does.
func (c *Control) Hazard() string {
	switch {
	case c.Kind == "file":
		return "a file field"
	case c.isPassword():
		return "a password field"
	case c.isPayment():
		return "a payment field"
	case c.IsMessage():
		return "a box for a message"
	}
	return ""
}

// IsSecret reports whether the control wants a password or the details of a payment.
func (c *Control) IsSecret() bool { return c.isPassword() || c.isPayment() }

// isPassword also finds a plain box that a page with a "show password" switch has in its place.
func (c *Control) isPassword() bool {
	if c.Kind == "password" {
		return true
	}
	return c.IsTyped() && (strings.HasSuffix(c.autocomplete, "current-password") || c.asksFor(lang.Password))
}

func (c *Control) isPayment() bool {
	if c.IsFillable() && strings.Contains(c.autocomplete, "cc-") { // the standard's tokens for a card, such as cc-number
		return true
	}
	return c.IsTyped() && c.asksFor(lang.Payment)
}

// AsksEmail reports whether the control wants an e-mail address. Prose that only stands near it does not count.
func (c *Control) AsksEmail() bool {
	if c.labelIsProse {
		return lang.Email.In(lang.TermsOf(OwnName(c.Name), c.Placeholder))
	}
	return c.Kind == "email" || c.IsBox() && c.asksFor(lang.Email)
}

// asksFor reports whether the control wants one of these things, unlike "Search by name or e-mail".
func (c *Control) asksFor(things *lang.Concept) bool {
	return things.In(lang.TermsOf(OwnName(c.Name))) || things.In(c.Caption()) && !lang.Search.In(c.Caption())
}

// IsMessage reports whether the control is a box for writing to someone. Any box of several lines is
// taken for one, unless it says that it is for searching.
func (c *Control) IsMessage() bool {
	if c.Kind != "textarea" || c.ReadOnly {
		return false
	}
	caption := c.Caption()
	if lang.Contact.In(caption) {
		return true
	}
	return !c.oneLine && !lang.KeywordField.Has(c.Name) && !caption.HasAny(lang.Search, lang.Keyword, lang.Filter)
}

// IsPersonal reports whether a control asks about the one who fills it in.
func (c *Control) IsPersonal() bool {
	if c.Hazard() != "" || c.AsksEmail() || c.Kind == "tel" {
		return true
	}
	return c.IsBox() && (lang.PersonalDetail.In(c.Caption()) || lang.Your.In(lang.TermsOf(c.Label)))
}

// isSearchBox reports whether a box says, by its type or its words, that it takes what to look for.
func (c *Control) isSearchBox() bool {
	if !c.IsBox() || !c.IsField() {
		return false
	}
	return c.Kind == "search" || c.Caption().HasAny(lang.Search, lang.Keyword)
}

// isForeign reports whether a control belongs to some other part of the page than the search at hand.
func (c *Control) isForeign() bool {
	switch {
	case c.Submits():
		return c.Acts() || !lang.TermsOf(c.Label).HasAny(lang.Go, lang.Clear)
	case c.IsButton() && c.Acts():
		return true
	}
	return c.Hazard() != "" || c.AsksEmail()
}

// OrdersChange reports whether a choice would make a search do more: a list named "action" that offers
// "delete", or a tick box that says "Save this search".
func (c *Control) OrdersChange() bool {
	isCommand := func(value string) bool { return lang.CommandValue.Has(strings.ToLower(value)) }
	if IsCommandName(c.Name) && slices.ContainsFunc(c.Offered(), isCommand) {
		return true
	}
	return c.IsCheckable() && acting.TickBox(c.Label)
}

// IsCommandName reports whether a field's name says that it chooses what the site does, as "action",
// "_action" and "formAction" do.
func IsCommandName(name string) bool {
	said := lang.TermsOf(OwnName(name)).Words()
	return lang.CommandParameter.Has(strings.ToLower(name)) || len(said) > 0 && lang.CommandParameter.Has(said[len(said)-1])
}

// Statement is what pressing or ticking a control would say on the user's behalf.
func (c *Control) Statement() consent.Statement {
	if c.assents {
		return consent.OfTick(c.Label, c.Notice)
	}
	if !c.IsCheckable() && !c.IsButton() || !consent.MayState(c.Label) {
		return consent.None
	}
	// A button that says "Continue" may agree to the notice above it, but an option that says so does not.
	if c.IsCheckable() && consent.Proceeds(c.Label) {
		return consent.None
	}
	return consent.Of(c.Label, c.Notice)
}
