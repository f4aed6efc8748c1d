package formmodel

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The settings of a search have all of its words, and may have its very fields. These signs of acting
// find the forms that save them.

// savingField finds a hidden field that is a switch, as do_save=1 is, or that names an operation of
// several words, as action=update_prefs does.
func (s submission) savingField() string {
	for _, c := range s.inFocus {
		if c.kind != "hidden" || !c.isField() {
			continue
		}
		name := termsOf(ownName(c.name))
		// An empty switch beside a button that searches is there for another button's script to set.
		isOff := lang.OffValue.Has(strings.ToLower(c.value)) || c.value == "" && s.saysSearch()
		if saves(name) && !isOff {
			return fmt.Sprintf("its hidden field %q tells the site to change something", c.name)
		}
		namesOperation := slices.ContainsFunc(name.Words(), func(word string) bool { return lang.CommandParameter.Has(word) })
		if namesOperation && saves(termsOf(c.value)) {
			return fmt.Sprintf("it tells the site to %q", c.value)
		}
	}
	return ""
}

func saves(said terms) bool {
	return slices.ContainsFunc(said.Words(), func(word string) bool { return lang.SavingValue.Has(word) }) ||
		lang.ChangingValue.In(said) && lang.Preferences.In(said)
}

// preferences finds a form that its heading, its markup or its address calls settings. A button that
// says it searches outweighs them, since a search may have a part that is headed "Search settings".
func (s submission) preferences() string {
	if s.saysSearch() {
		return ""
	}
	if lang.Preferences.In(termsOf(s.evidence.heading, s.evidence.attributes)) || lang.Preferences.In(s.addressEnd()) {
		return "it seems to change settings, and no button of it says that it searches"
	}
	// The site's own search box stands on such a page too, but it is sent to another part of the site.
	page, action := weburl.Split(s.form.Page).Path, weburl.Split(s.form.Action).Path
	isAmongSettings := lang.Preferences.In(termsOf(action)) || action == page && lang.Preferences.In(termsOf(s.evidence.pageTitle))
	looks := s.buttonLooks() || lang.Search.In(s.addressEnd())
	if methodOf(s.form.Method) == methodPost && isAmongSettings && !looks {
		return "it is posted to a page of settings, and no button of it says that it searches"
	}
	return ""
}

// titleOf is a page's title, and its first main heading.
func titleOf(root *html.Node) (title string) {
	for n := range root.Descendants() {
		switch {
		case n.DataAtom == atom.Title && n.Namespace == "":
			title = clip(rawText(n), maxLabel)
		case n.DataAtom == atom.H1:
			return title + " " + labelText(n)
		}
	}
	return title
}
