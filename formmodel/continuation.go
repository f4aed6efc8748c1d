package formmodel

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// continues reports whether f, which stands where the answer to a search should be, is that search's
// second step, and is safe to send: "This list is long. How much of it do you want?". Such a form holds
// the query, or goes where the search went. It has nothing to type, and its button only goes on.
func (f *Form) continues(search *Form) bool {
	m := *f.source()
	m.continues = true
	s := submission{&m, f, m.searchControl()}
	if !f.holdsFieldOf(search) && !f.goesWith(search) || anyOf(f.Fields, (*Field).awaitsTyping) {
		return false
	}
	return s.onlyGoesOn() && !s.warnsOfChange() && s.danger(false) == ""
}

func (f *Form) holdsFieldOf(search *Form) bool {
	return anyOf(f.Fields, func(held *Field) bool {
		asked := search.Field(held.Name)
		return held.Type == "hidden" && asked != nil && asked.Type != "hidden"
	})
}

// goesWith also compares the parameters by which one address may serve a whole site.
func (f *Form) goesWith(search *Form) bool {
	ours, theirs := weburl.Split(f.Action), weburl.Split(search.Action)
	if ours.Origin() != theirs.Origin() || ours.Path != theirs.Path || ours.Query != theirs.Query {
		return false
	}
	return !anyOf(f.Fields, func(field *Field) bool {
		other := search.Field(field.Name)
		isOwnRoute := field.Type == "hidden" && isRoute(field.Name, strings.Join(field.Default, ""))
		return isOwnRoute && (other == nil || !slices.Equal(other.Default, field.Default))
	})
}

func (f *Field) awaitsTyping() bool {
	return f.Type != "hidden" && len(f.Options)+len(f.Commands) == 0 && f.isBlank()
}

func (s submission) onlyGoesOn() bool {
	if s.pressed == nil {
		return false
	}
	return s.buttonLooks() || consent.Proceeds(s.pressed.label) || lang.NextStep.In(termsOf(s.pressed.label)) || s.pressed.aptness() >= aptGo
}

// warnsOfChange finds "This will delete 40 records" or a poll, whose button may say "Continue" too.
func (s submission) warnsOfChange() bool {
	texts := []string{s.evidence.heading, s.evidence.attributes, s.evidence.text}
	if at := slices.IndexFunc(s.inFocus, func(c *control) bool { return c.kind != "hidden" }); at >= 0 {
		texts = append(texts, s.inFocus[at].notice)
	}
	said := termsOf(texts...)
	isAbout := func(topic *lang.Concept) bool { return topic.In(said) }
	return slices.ContainsFunc([]*lang.Concept{lang.Poll, lang.ActingVerb, lang.Subscribe, lang.Order, lang.NotifyMe}, isAbout) ||
		slices.ContainsFunc(said.Words(), func(word string) bool { return acting.Command(word) == acting.Sure })
}
