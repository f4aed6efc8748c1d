package formmodel

import (
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// A registry may offer, beside its search, a form with the very same fields that orders an extract or
// puts a firm under watch. No list has every such verb. But the search shows that the page's word for
// searching is known, so a button that says something else, and sends them elsewhere, does something else.

// markLookalikes notes which of a page's forms have the fields of one that says it searches.
func markLookalikes(forms []*Form) {
	const maxForms = 12 // a page with more has one in each row, and comparing them all would be slow
	if len(forms) < 2 || len(forms) > maxForms {
		return
	}
	for _, form := range forms {
		private.Of(form).lookalike = slices.ContainsFunc(forms, func(search *Form) bool {
			return search.Action != form.Action && asksTheSame(form, search) && submissionOf(search).SaysSearch()
		})
	}
}

// asksTheSame goes by labels too, since many different searches have one box that is named "q".
func asksTheSame(a, b *Form) bool {
	shown := func(f *Form) []*Field {
		return slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool { return field.Type == "hidden" })
	}
	ours := shown(a)
	return len(ours) > 0 && slices.EqualFunc(ours, shown(b), func(x, y *Field) bool {
		return x.Name == y.Name && x.Label == y.Label && x.Label != ""
	})
}

// imitatesSearch is the sign of acting that such a form has. It spares one whose button the caller has picked.
func imitatesSearch(s submission) string {
	if !private.Of(s.model).lookalike || s.Chosen != nil {
		return ""
	}
	if s.Pressed == nil || !words.HasWord(s.Pressed.Label) {
		return "" // It names nothing else to do.
	}
	mayLook := s.Pressed.IsSearchButton() || s.Pressed.OnlySubmits() || s.buttonSays(lang.Go, lang.LookingVerb, lang.Consult)
	if mayLook || lang.Search.In(lang.TermsOf(s.Evidence.Heading)) {
		return ""
	}
	return fmt.Sprintf("it has the fields of the page's search, and its button %q does something else with them", s.Pressed.Label)
}
