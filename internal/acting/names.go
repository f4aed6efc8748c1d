package acting

import (
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file reads the names that programmers give to parameters and operations. They are not prose,
// so a verb counts wherever it stands in them.

// ParameterName reports whether a link that adds this parameter to a search does something, whatever
// else it carries, as one with "clear_history=1" does.
func ParameterName(name string) bool {
	return slices.ContainsFunc(lang.NameWithoutNumbers(name), func(word string) bool {
		return Command(word) != None || lang.ResetParameter.Has(word)
	})
}

// Identifier reports whether the words of a name in an API's request, such as "deleteItem", have a
// verb that acts. There "send" is said of every request, and "order" means to sort.
func Identifier(said []string) bool {
	return slices.ContainsFunc(said, func(word string) bool {
		if lang.ChangeVerb.Has(word) || lang.DestroyVerb.Has(word) {
			return true
		}
		return Command(word) >= Possible && !lang.Sort.Has(word) && word != "order"
	})
}

// Saves reports whether the name or the value of a hidden field speaks of storing something, as
// "do_save" and "update_prefs" do.
func Saves(text string) bool {
	said := lang.TermsOf(text)
	return slices.ContainsFunc(said.Words(), lang.SavingValue.Has) || lang.ChangingValue.In(said) && lang.Preferences.In(said)
}
