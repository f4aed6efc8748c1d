package formops

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A search may take several forms. This file recognises one that comes before the search, and one that
// comes between a query and its answer. Neither is a search itself, so each must prove that it is safe.

// SoleChoice returns the form's only field, if that is a choice that cannot be left open, and nil
// otherwise. Such a form may be a search, or only lead to one.
//
// isFirstStep says that it has the signs of the latter, and none of acting: it chooses a term, a register
// or the like, and its button only goes on. It may then be sent even though it is no search.
func SoleChoice(f *formmodel.Form) (field *formmodel.Field, isFirstStep bool) {
	field, choosesSource := private.Of(f).SoleChoice(f)
	return field, choosesSource && f.Refusal(formmodel.Class{Kind: formmodel.Search, Confidence: 1}) == ""
}

// Continues reports whether f, which stands where the answer to a search should be, is that search's
// second step, and is safe to send: "This list is long. How much of it do you want?". Such a form holds
// the query, or goes where the search went. It has nothing to type, and its button only goes on.
func Continues(f, search *formmodel.Form) bool {
	if !holdsFieldOf(f, search) && !goesWith(f, search) || hasField(f, awaitsTyping) {
		return false
	}
	s := submissionOf(f)
	return onlyGoesOn(s.Pressed) && !warnsOfChange(s.Form) && private.Of(f).SecondStepDanger(f) == ""
}

// hasField skips the nil fields that a form which was not parsed may have.
func hasField(f *formmodel.Form, test func(*formmodel.Field) bool) bool {
	return slices.ContainsFunc(f.Fields, func(field *formmodel.Field) bool { return field != nil && test(field) })
}

// holdsFieldOf reports whether f has, hidden, a field that a person fills in on the search.
func holdsFieldOf(f, search *formmodel.Form) bool {
	return hasField(f, func(held *formmodel.Field) bool {
		asked := search.Field(held.Name)
		return held.Type == "hidden" && asked != nil && asked.Type != "hidden"
	})
}

// goesWith reports whether two forms are sent to one place. It also compares the hidden fields by which
// one address may serve a whole site.
func goesWith(f, search *formmodel.Form) bool {
	ours, theirs := weburl.Split(f.Action), weburl.Split(search.Action)
	if ours.Origin() != theirs.Origin() || ours.Path != theirs.Path || ours.Query != theirs.Query {
		return false
	}
	return !hasField(f, func(field *formmodel.Field) bool {
		other := search.Field(field.Name)
		isRoute := field.Type == "hidden" && htmlform.IsRoute(field.Name, strings.Join(field.Default, ""))
		return isRoute && (other == nil || !slices.Equal(other.Default, field.Default))
	})
}

// awaitsTyping holds for an empty box.
func awaitsTyping(f *formmodel.Field) bool {
	return f.Type != "hidden" && len(f.Options)+len(f.Commands) == 0 && strings.Join(f.Default, "") == ""
}

func onlyGoesOn(button *htmlform.Control) bool {
	if button == nil {
		return false
	}
	return button.SaysItOnlyShows() || button.GoesOn() || button.MaySearch()
}

// warnsOfChange finds "This will delete 40 records" or a poll, whose button may say "Continue" too.
func warnsOfChange(m *htmlform.Form) bool {
	texts := []string{m.Evidence.Heading, m.Evidence.Attributes, m.Evidence.Text}
	if at := slices.IndexFunc(m.InFocus, func(c *htmlform.Control) bool { return c.Kind != "hidden" }); at >= 0 {
		texts = append(texts, m.InFocus[at].Notice)
	}
	return acting.Warning(texts...)
}
