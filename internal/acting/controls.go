package acting

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file reads the labels of a form: its buttons, its options and its heading. A form may look like a
// search and do more, so a word for searching excuses only the verbs that may also be what is searched.

// Button reports whether a button says that it does something other than search. "Search the register"
// does not. "Save this search", "Find and delete" and "Find my account" do.
func Button(label string) bool {
	said := lang.TermsOf(label)
	// "Search preferences" opens or saves them.
	if said.HasAny(lang.ActingVerb, lang.NotifyMe, lang.Preferences) || searchesAndActs(label) {
		return true
	}
	if strength := Command(label); strength == Sure || strength == Possible && !lang.Search.In(said) {
		return true
	}
	// After "Search", a word such as "orders" or "contacts" only says what is searched.
	if all := said.Words(); len(all) > 0 && lang.Search.In(lang.TermsOf(all[0])) && !lang.RecoverAccount.In(said) {
		return false
	}
	return said.HasAny(lang.SignIn, lang.SignUp, lang.RecoverAccount, lang.Contact, lang.Subscribe, lang.Order, lang.Change)
}

// searchesAndActs finds "Search and …" with any second verb but one for looking.
func searchesAndActs(label string) bool {
	const minWords = 3
	said := strings.Fields(strings.ToLower(label))
	if len(said) < minWords || !lang.Search.In(lang.TermsOf(said[0])) {
		return false
	}
	if !lang.Conjunction.Has(said[1]) && !lang.SearchAnd.In(lang.TermsOf(said[:2]...)) {
		return false
	}
	return !lang.TermsOf(said[2]).HasAny(lang.Search, lang.Filter, lang.Show, lang.Sort)
}

// Looks reports whether a label has a verb for showing or searching, and no second verb joined to it.
func Looks(label string) bool {
	said := lang.TermsOf(label)
	return said.HasAny(lang.LookingVerb, lang.Search) && !lang.ActingVerb.In(said) && !searchesAndActs(string(said))
}

// Option reports whether the label of an option says that choosing it acts. "Remove duplicates" only filters.
func Option(label string) bool {
	said := lang.TermsOf(label)
	return (isSureOption(label, said) || actsOnSearch(said)) && !lang.Duplicate.In(said)
}

func isSureOption(label string, said lang.Terms) bool {
	strength := Command(label)
	if strength == Sure || strength == None {
		return strength == Sure
	}
	// "Order" may be a kind of record, but before an article, as in "Order a copy", it is a verb.
	all := said.Words()
	return lang.NeverNounVerb.In(said) || len(all) > 1 && lang.Article.Has(all[1])
}

// TickBox reports whether a tick box or a radio button says that it makes the search do more, as
// "Save this search" and "Delete the matches" do.
func TickBox(label string) bool {
	said := lang.TermsOf(label)
	return actsOnSearch(said) && !lang.Duplicate.In(said)
}

// LoneTickBox reports whether a tick box that stands alone may act. It is not one of a list of kinds, so
// any verb that acts is enough. So is a phrase about the user's own things, whatever its verb: "Put the
// results in my folder".
func LoneTickBox(label string) bool {
	const minWords = 4 // fewer may be a name or a code, such as "Detroit, MI"
	said := lang.TermsOf(label)
	if Command(label) != None && !lang.Duplicate.In(said) {
		return true
	}
	return len(said.Words()) >= minWords && lang.My.In(said)
}

// actsOnSearch finds an order about the search or its matches, and a request for alerts.
func actsOnSearch(said lang.Terms) bool {
	if lang.NotifyMe.In(said) {
		return true
	}
	return len(said.Words()) > 1 && givesOrder(said) && said.HasAny(lang.StoredSearch, lang.Search, lang.Filter)
}

// givesOrder reports whether a phrase begins with an acting verb, or ends with one as in German.
func givesOrder(said lang.Terms) bool {
	all := said.Words()
	return len(all) > 0 && (lang.ActingVerb.Has(all[0]) || lang.ClosingVerb.Has(all[len(all)-1]))
}

// Heading reports whether a form's heading gives an order, as "Create an alert" and "Find and replace" do.
func Heading(text string) bool {
	said := lang.TermsOf(text)
	return givesOrder(said) || searchesAndActs(text) && lang.ActingVerb.In(said)
}

// Warning reports whether the prose around a "Continue" button tells of a change, as "This will delete
// 40 records" does, or of a poll.
func Warning(texts ...string) bool {
	said := lang.TermsOf(texts...)
	return said.HasAny(lang.Poll, lang.ActingVerb, lang.Subscribe, lang.Order, lang.NotifyMe) ||
		slices.ContainsFunc(said.Words(), func(word string) bool { return Command(word) == Sure })
}
