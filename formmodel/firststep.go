package formmodel

import (
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A form may only choose a term or a register, and answer with the real search. It looks like a poll or
// a step of a wizard, which must not be sent. This file tells them apart.

// soleChoice is a form's only visible field, if that is a choice that cannot be left open, or else nil.
func soleChoice(f *Form) (field *Field) {
	for _, candidate := range f.Fields {
		if candidate == nil || candidate.Type == "hidden" {
			continue
		}
		if field != nil {
			return nil
		}
		field = candidate
	}
	if field == nil || field.Role != RoleFilter || len(field.Options) == 0 {
		return nil
	}
	if canBeLeftOpen := field.Type == "checkbox" || field.offersAll(); canBeLeftOpen {
		return nil
	}
	return field
}

// choosesSource reports whether a form only asks which records are to be searched.
func (s submission) choosesSource() bool {
	field := soleChoice(s.model)
	if field == nil {
		return false
	}
	var prompt, address string
	if field.Options[0].Any {
		prompt = field.Options[0].Label // "Choose a term"
	}
	if !s.NoAction {
		address = weburl.Split(s.To.Action).Path
	}
	about := lang.TermsOf(field.Label, htmlform.OwnName(field.Name), s.Evidence.Heading, prompt)
	if purpose := about + lang.TermsOf(s.Evidence.Attributes, address); !lang.Source.In(about) || purpose.HasAny(keepingChoice...) {
		return false
	}
	if s.Pressed == nil {
		return true
	}
	return s.Pressed.MaySearch() || s.Pressed.GoesOn() || s.buttonSays(lang.OpenOption) // The last holds for "Select".
}

// keepingChoice are the topics of forms that keep a choice, or act on it.
var keepingChoice = []*lang.Concept{
	lang.Poll, lang.Setting, lang.SignIn, lang.Subscribe, lang.Order, lang.Change, lang.Service, lang.ActingVerb, lang.AcceptAndJoin, lang.Registration,
}
