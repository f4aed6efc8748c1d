package formmodel

import (
	"fmt"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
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
		form.markup.lookalike = slices.ContainsFunc(forms, func(search *Form) bool {
			return search.Action != form.Action && asksTheSame(form, search) &&
				submission{search.markup, search, search.markup.searchControl()}.saysSearch()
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

// imitation spares a form whose button the caller has picked.
func (s submission) imitation() string {
	if !s.lookalike || s.chosen != nil || s.pressed == nil || !hasWord(s.pressed.label) {
		return ""
	}
	label := termsOf(s.pressed.label)
	if s.pressed.isSearchButton() || s.pressed.onlySubmits() || lang.Go.In(label) || lang.LookingVerb.In(label) || lang.Consult.In(label) ||
		lang.Search.In(termsOf(s.evidence.heading)) {
		return ""
	}
	return fmt.Sprintf("it has the fields of the page's search, and its button %q does something else with them", s.pressed.label)
}
