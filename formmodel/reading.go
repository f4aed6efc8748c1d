package formmodel

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// The classifier adds up every word in and around a form, so the settings of a search can score as
// highly as the search. A POST may change something, and so needs more: a part of the form itself has
// to show that it only reads. A heading, a class name or the text nearby is no such part.

// onlyReads looks for such a part. One is enough, once no sign of acting has been found.
func onlyReads(s submission) bool {
	if s.Pressed != nil && worksOnSearch(s.Pressed.Label) {
		return false
	}
	if s.buttonLooks() {
		return true
	}
	// The editor of a page has a box for keywords too, but it comes with the page's title filled in.
	if anyOf(s.model.Fields, (*Field).holdsStoredText) {
		return false
	}
	return anyOf(s.model.Fields, isSearchBox) || anyOf(s.model.Fields, isOpenFilter) || asksSearchAddress(s)
}

// worksOnSearch holds for "Rebuild search index", where the word for searching only says which
// thing some other verb acts on. It does not for "Search records", "Case search" or "Start search now".
func worksOnSearch(label string) bool {
	said := lang.TermsOf(label).Words()
	at := slices.IndexFunc(said, func(word string) bool { return lang.Search.In(lang.TermsOf(word)) })
	if at <= 0 || at == len(said)-1 {
		return false
	}
	before := lang.TermsOf(said[:at]...)
	return !lang.Starting.Has(said[0]) && !lang.Show.In(before) && !lang.Go.In(before)
}

// isSearchBox finds a box for the words to look for. One that holds a number, as "Search depth: 3"
// does, is a setting.
func isSearchBox(f *Field) bool {
	_, err := strconv.ParseFloat(strings.Join(f.Default, ""), 64)
	if holdsNumber := err == nil; holdsNumber || !f.takesText() {
		return false
	}
	name := htmlform.OwnName(f.Name)
	if f.Type == "search" || lang.KeywordField.Has(strings.ToLower(name)) {
		return true
	}
	return lang.TermsOf(f.Label, f.Placeholder, name).HasAny(lang.Search, lang.Keyword)
}

// isOpenFilter finds a field that only a query has: a list that offers "All", the operator of a
// condition, or a range that is not filled in. A form of settings comes filled with their values.
func isOpenFilter(f *Field) bool {
	if f.offersAll() || f.Part == fieldpart.Operator {
		return true
	}
	return f.isRangeEnd() && f.isBlank()
}

// asksSearchAddress reports whether the form has something to fill in, and sends it to an address that
// ends in a word for searching, such as /CaseSearch.aspx or ?do=find.
func asksSearchAddress(s submission) bool {
	isToFillIn := func(f *Field) bool { return f.Role != RoleNone && !f.arranges() && f.isBlank() }
	return s.addressEnd().HasAny(lang.Search, lang.Filter) && anyOf(s.model.Fields, isToFillIn)
}
