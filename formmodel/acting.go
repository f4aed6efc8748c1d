package formmodel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A form may look like a search and do more: delete what it finds, store an alert, or fill in a part
// of a sign-up. This file lists the signs of that, which outweigh any word for searching. What a label's
// own words say is for package acting.

// actingSigns each give the reason why a submission would do more than search, if they find one.
var actingSigns = [...]struct {
	find     func(submission) string
	isStated bool // the form itself says so, and so nobody can vouch for it
}{
	{buttonActs, true},
	{sendsCommand, true},
	{hiddenFieldSaves, true},
	{changesSettings, false},
	{createsRecord, false},
	{asksConfirmation, true},
	{fieldActs, true},
	{storesQuery, false},
	{helpsLargerForm, false},
	{speaksForUser, true},
	{isStepOfWizard, false},
	{imitatesSearch, false},
	{collectsEmail, false},
}

func buttonActs(s submission) string {
	if s.Pressed != nil && s.Pressed.Acts() {
		return fmt.Sprintf("its button %q does more than search", s.Pressed.Label)
	}
	return ""
}

// sendsCommand finds a change that the form's address or a hidden field asks for, as /cart/add does.
func sendsCommand(s submission) string {
	if verb := s.Command(); verb != "" {
		return fmt.Sprintf("it tells the site to %q", verb)
	}
	return ""
}

// createsRecord finds a form for a new record, whatever that is called: it is sent by POST with an empty
// place for the record's key, and its button does not say that it searches.
func createsRecord(s submission) string {
	if !s.isPost() || s.Wraps { // A form that wraps its page has the hidden fields of all that is on it.
		return ""
	}
	if s.Pressed == nil || s.Pressed.IsSearchButton() {
		return ""
	}
	if i := slices.IndexFunc(s.InFocus, isEmptyKey); i >= 0 {
		return fmt.Sprintf("it seems to make a new record: its hidden field %q is empty", s.InFocus[i].Name)
	}
	return ""
}

// isEmptyKey holds for an empty hidden field named "id" or "contactId", but not "session_id".
func isEmptyKey(c *htmlform.Control) bool {
	if c.Kind != "hidden" || c.Value != "" {
		return false
	}
	said := lang.TermsOf(c.Name).Words()
	return len(said) > 0 && said[len(said)-1] == "id" && !weburl.MentionsToken(c.Name)
}

func asksConfirmation(s submission) string {
	if s.Confirms || s.Pressed != nil && s.Pressed.Confirms {
		return "it asks for a confirmation, as no search does"
	}
	return ""
}

// fieldActs finds a box for a replacement, and a command that is ticked or chosen already.
func fieldActs(s submission) string {
	for _, c := range s.InFocus {
		replaces := c.IsBox() && lang.Replace.In(lang.TermsOf(c.Label, c.Placeholder))
		if replaces || c.Checked && c.OrdersChange() {
			return fmt.Sprintf("its field %q does more than search", c.Label)
		}
	}
	for _, field := range s.model.Fields {
		if field == nil {
			continue
		}
		if preset, ok := presetCommand(field); ok {
			return fmt.Sprintf("its preset option %q does more than search", preset.Label)
		}
	}
	return ""
}

// storesQuery finds a form that keeps its query, as a job alert does, or whose heading gives an order.
func storesQuery(s submission) string {
	buttonSearches := s.buttonSays(lang.Search, lang.Filter)
	asksHowOften := anyOf(s.model.Fields, (*Field).asksHowOften)
	if headingActs(s, buttonSearches, asksHowOften) {
		return fmt.Sprintf("its heading %q says that it does more than search", s.Evidence.Heading)
	}
	if asksHowOften && !buttonSearches {
		return "it asks how often to send its results"
	}
	return ""
}

func headingActs(s submission, buttonSearches, asksHowOften bool) bool {
	const maxWords = 8
	switch heading := lang.TermsOf(s.Evidence.Heading); {
	case len(heading.Words()) > maxWords: // It is an article's.
		return false
	case lang.NotifyMe.In(heading): // "E-mail me new jobs"
		return true
	case lang.StoredSearch.In(heading) && (lang.ActingVerb.In(heading) || asksHowOften): // "Create an alert"
		return true
	}
	// Any other order, such as "Delete a listing", may head a search for the thing to act on.
	return s.Pressed != nil && !buttonSearches && acting.Heading(s.Evidence.Heading)
}

func helpsLargerForm(s submission) string {
	if s.HelpsLargerForm() {
		return fmt.Sprintf("its button %q only helps to fill in a form that is no search", s.Pressed.Label)
	}
	return ""
}

// speaksForUser finds a form that would accept terms, or say who its user is, without leave.
func speaksForUser(s submission) string {
	for _, c := range s.InFocus {
		if c.IsCheckable() || c == s.Pressed {
			if why := objectionTo(c, s); why != "" {
				return why
			}
		}
	}
	if s.Pressed != nil {
		return objectionTo(s.Pressed, s) // a link is not among the controls
	}
	return ""
}

func objectionTo(c *htmlform.Control, s submission) string {
	isSaid := c.Checked || c.Required || c == s.Pressed // An optional "I am a student" can be left unticked.
	switch statement := c.Statement(); {
	case statement == consent.Identity && isSaid:
		return htmlform.ErrIdentity.Error()
	case statement == consent.Terms && !s.Accepted:
		return "it asks to accept terms: set Job.AcceptTerms"
	}
	return ""
}

// isStepOfWizard finds a step of a poll or a wizard: choices alone, and a button that says "Next".
func isStepOfWizard(s submission) string {
	if s.Pressed == nil || s.isSecondStep {
		return ""
	}
	if s.SaysSearch() || slices.ContainsFunc(s.InFocus, (*htmlform.Control).IsTyped) || s.choosesSource() {
		return ""
	}
	if consent.Proceeds(s.Pressed.Label) && !s.buttonSays(lang.Go) || s.buttonSays(lang.NextStep) {
		return fmt.Sprintf("its button %q goes on to a further step", s.Pressed.Label)
	}
	return ""
}

// collectsEmail tells a form that wants its user's address from a directory in which an address is
// one optional thing among several to search by.
func collectsEmail(s submission) string {
	i := slices.IndexFunc(s.InFocus, (*htmlform.Control).AsksEmail)
	if i < 0 {
		return ""
	}
	email := s.InFocus[i]
	isUsersOwn := email.Required || strings.Contains(email.Label, "*") || lang.Your.In(email.Caption())
	hasOtherBox := slices.ContainsFunc(s.InFocus, func(c *htmlform.Control) bool { return c.IsBox() && !c.AsksEmail() })
	if !isUsersOwn && hasOtherBox && s.SaysSearch() {
		return ""
	}
	return "it collects an e-mail address"
}
