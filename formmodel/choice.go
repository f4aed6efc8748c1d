package formmodel

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/consent"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Step is something to do on the way to a form: to accept terms, or to send a first form.
type Step struct {
	Page   string // where it is done
	Terms  bool   `json:",omitempty"` // it accepts the terms that the page shows, if it still does
	Form   string `json:",omitempty"` // the Key of the form to send
	Values Query  `json:",omitempty"`
	Press  string // the label of the button or link, for a person
}

// firstStep returns the form's only field, if that is a choice that cannot be left open, and nil
// otherwise. Such a form may be a search, or only lead to one.
//
// isFirstStep says that it has the signs of the latter, and none of acting: it chooses a term, a register
// or the like, and its button only goes on. It may then be sent even though it is no search.
func (f *Form) firstStep() (field *Field, isFirstStep bool) {
	if field = f.soleChoice(); field == nil {
		return nil, false
	}
	m := f.source()
	return field, submission{m, f, m.searchControl()}.choosesSource() && f.Refusal(Class{Kind: Search, Confidence: 1}) == ""
}

func (f *Form) soleChoice() (field *Field) {
	for _, candidate := range f.Fields {
		if candidate == nil || candidate.Type == "hidden" {
			continue
		}
		if field != nil {
			return nil
		}
		field = candidate
	}
	if field == nil || len(field.Options) == 0 || field.Type == "checkbox" || field.Role != RoleFilter || field.narrows() {
		return nil
	}
	return field
}

// choosesSource reports whether a form only asks which records are to be searched.
func (s submission) choosesSource() bool {
	field := s.form.soleChoice()
	if field == nil {
		return false
	}
	about := termsOf(field.Label, ownName(field.Name), s.evidence.heading, keepIf(field.Options[0].Label, field.Options[0].Any))
	purpose := about + termsOf(s.evidence.attributes, keepIf(weburl.Split(s.form.Action).Path, !s.noAction))
	if !lang.Source.In(about) || lang.Poll.In(purpose) || slices.ContainsFunc(choiceForbids, func(v *lang.Concept) bool { return v.In(purpose) }) {
		return false
	}
	if s.pressed == nil {
		return true
	}
	label := termsOf(s.pressed.label)
	return s.pressed.aptness() >= aptGo || consent.Proceeds(s.pressed.label) || lang.NextStep.In(label) || lang.OpenOption.In(label)
}

// choiceForbids are the topics of forms that keep a choice, or act on it.
var choiceForbids = []*lang.Concept{lang.Setting, lang.SignIn, lang.Subscribe, lang.Order, lang.Change, lang.Service, lang.ActingVerb, lang.AcceptAndJoin,
	lang.Registration}
