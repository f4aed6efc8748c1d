package formmodel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/html/htmlform"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The settings of a search have all of its words, and may have its very fields. These signs of acting
// find the forms that save them.

// hiddenFieldSaves finds a hidden field that is a switch, as do_save=1 is, or that names an operation of
// several words, as action=update_prefs does.
func hiddenFieldSaves(s submission) string {
	for _, c := range s.InFocus {
		if c.Kind != "hidden" || !c.IsField() {
			continue
		}
		name := htmlform.OwnName(c.Name)
		// An empty switch beside a button that searches is there for another button's script to set.
		isOff := lang.OffValue.Has(strings.ToLower(c.Value)) || c.Value == "" && s.SaysSearch()
		if !isOff && acting.Saves(name) {
			return fmt.Sprintf("its hidden field %q tells the site to change something", c.Name)
		}
		namesOperation := slices.ContainsFunc(lang.TermsOf(name).Words(), lang.CommandParameter.Has)
		if namesOperation && acting.Saves(c.Value) {
			return fmt.Sprintf("it tells the site to %q", c.Value)
		}
	}
	return ""
}

// changesSettings finds a form that its heading, its markup or its address calls settings. A button that
// says it searches outweighs them, since a search may have a part that is headed "Search settings".
func changesSettings(s submission) string {
	if s.SaysSearch() {
		return ""
	}
	if lang.Preferences.In(lang.TermsOf(s.Evidence.Heading, s.Evidence.Attributes)) || lang.Preferences.In(s.addressEnd()) {
		return "it seems to change settings, and no button of it says that it searches"
	}
	// The site's own search box stands on such a page too, but it is sent to another part of the site.
	page, action := weburl.Split(s.To.Page).Path, weburl.Split(s.To.Action).Path
	isAmongSettings := lang.Preferences.In(lang.TermsOf(action)) || action == page && lang.Preferences.In(lang.TermsOf(s.Evidence.PageTitle))
	looks := s.buttonLooks() || lang.Search.In(s.addressEnd())
	if s.isPost() && isAmongSettings && !looks {
		return "it is posted to a page of settings, and no button of it says that it searches"
	}
	return ""
}
