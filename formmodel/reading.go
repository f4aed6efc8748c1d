package formmodel

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fieldpart"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The classifier adds up every word in and around a form, so the settings of a search can score as
// highly as the search. A POST may change something, and so needs more: a part of the form itself has
// to show that it only reads. A heading, a class name or the text nearby is no such part.

// readingSigns are the ways to show it without a button that looks. One is enough, once no sign of
// acting has been found.
var readingSigns = [...]func(submission) bool{
	submission.hasSearchBox,
	submission.hasOpenFilter,
	submission.asksSearchAddress,
}

func (s submission) onlyReads() bool {
	if s.buttonWorksOnSearch() {
		return false
	}
	if s.buttonLooks() {
		return true
	}
	// The editor of a page has a box for keywords too, but it comes with the page's title filled in.
	if anyOf(s.form.Fields, (*Field).holdsStoredText) {
		return false
	}
	return slices.ContainsFunc(readingSigns[:], func(holds func(submission) bool) bool { return holds(s) })
}

// buttonWorksOnSearch holds for "Rebuild search index", where the word for searching only says which
// thing some other verb acts on. It does not for "Search records", "Case search" or "Start search now".
func (s submission) buttonWorksOnSearch() bool {
	if s.pressed == nil {
		return false
	}
	said := termsOf(s.pressed.label).Words()
	at := slices.IndexFunc(said, func(word string) bool { return lang.Search.In(termsOf(word)) })
	if at <= 0 || at == len(said)-1 {
		return false
	}
	before := termsOf(said[:at]...)
	return !lang.Starting.Has(said[0]) && !lang.Show.In(before) && !lang.Go.In(before)
}

// holdsStoredText reports whether a box comes filled with words that are no prompt, as "Enter a name"
// is under the label "Name". A value with digits may be a query's preset date or distance.
func (f *Field) holdsStoredText() bool {
	value := strings.Join(f.Default, " ")
	if f.Role == RoleNone || !f.takesText() {
		return false
	}
	if !hasWord(value) || strings.ContainsAny(value, "0123456789") {
		return false
	}
	said, caption := termsOf(value), termsOf(f.Label, f.Placeholder, ownName(f.Name)).Words()
	prompts := slices.ContainsFunc(said.Words(), func(word string) bool { return slices.Contains(caption, word) })
	return f.Role != RoleKeyword && !prompts && !lang.Search.In(said)
}

// buttonLooks holds for "Search", "Filter" and "Show", but not for "Submit", "Apply" or "OK".
func (s submission) buttonLooks() bool {
	if s.pressed == nil {
		return false
	}
	label := termsOf(s.pressed.label)
	if s.pressed.isSearchButton() || lang.Consult.In(label) || lang.LookingVerb.In(label) {
		return true
	}
	return lang.Show.In(label) && !lang.Submit.In(label)
}

// hasSearchBox finds a box for the words to look for. One that holds a number, as "Search depth: 3"
// does, is a setting.
func (s submission) hasSearchBox() bool {
	return anyOf(s.form.Fields, func(f *Field) bool {
		_, err := strconv.ParseFloat(strings.Join(f.Default, ""), 64)
		if holdsNumber := err == nil; holdsNumber || !f.takesText() {
			return false
		}
		if f.Type == "search" || lang.KeywordField.Has(strings.ToLower(ownName(f.Name))) {
			return true
		}
		said := termsOf(f.Label, f.Placeholder, ownName(f.Name))
		return lang.Search.In(said) || lang.Keyword.In(said)
	})
}

func (f *Field) takesText() bool {
	return !f.arranges() && slices.Contains([]string{"", "text", "search", "textarea"}, f.Type) && len(f.Options) == 0
}

// hasOpenFilter finds a field that only a query has: a list that offers "All", the operator of a
// condition, or a range that is not filled in. A form of settings comes filled with their values.
func (s submission) hasOpenFilter() bool {
	return anyOf(s.form.Fields, func(f *Field) bool {
		isRange := f.Role == RoleRangeLow || f.Role == RoleRangeHigh
		return f.narrows() || f.Part == fieldpart.Operator || isRange && f.isBlank()
	})
}

// asksSearchAddress reports whether the form has something to fill in, and sends it to an address that
// ends in a word for searching, such as /CaseSearch.aspx or ?do=find.
func (s submission) asksSearchAddress() bool {
	end := s.addressEnd()
	if !lang.Search.In(end) && !lang.Filter.In(end) {
		return false
	}
	return anyOf(s.form.Fields, func(f *Field) bool { return f.Role != RoleNone && !f.arranges() && f.isBlank() })
}

// addressEnd is the last part of the path that the form is sent to, with the query. They name what is
// done there, whereas the folders before them only name a part of the site.
func (s submission) addressEnd() terms {
	action := s.form.Action
	if s.pressed != nil {
		action = cmp.Or(s.pressed.override.action, action)
	}
	address := weburl.Split(action)
	return termsOf(weburl.Unescape(path.Base(address.Path)), address.Query)
}

// isBlank reports whether the page has left a box empty, or a list at no choice. A tick box that is
// not ticked is a setting as much as one that is.
func (f *Field) isBlank() bool {
	if len(f.Options) == 0 {
		return strings.Join(f.Default, "") == ""
	}
	return slices.ContainsFunc(f.Options, func(o Option) bool { return o.Any && slices.Contains(f.Default, o.Value) })
}

// anyOf skips the nil fields that a form which was not parsed may have.
func anyOf(fields []*Field, test func(*Field) bool) bool {
	return slices.ContainsFunc(fields, func(f *Field) bool { return f != nil && test(f) })
}
