package htmlform

import (
	"path"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// What a form sends may tell the site to do something, whatever its button says. This file reads that.

// SaysSearch reports whether the pressed button's label has a word for searching.
func (s Submission) SaysSearch() bool {
	return s.Pressed != nil && lang.Search.In(lang.TermsOf(s.Pressed.Label))
}

// Command is the verb with which the end of the form's address or a field that it sends asks for a change, as
// /cart/add and action=delete do. It is empty if there is none.
func (s Submission) Command() string {
	var verbs []string
	// A form with no action is sent to its page, whose address says nothing about the form.
	if action := s.Action(); !s.NoAction || action != s.To.Action {
		file := path.Base(weburl.Split(action).Path)
		verbs = append(verbs, strings.TrimSuffix(file, path.Ext(file)))
	}
	for _, e := range s.entries(nil) {
		if IsCommandName(e.Name) {
			verbs = append(verbs, e.Value)
		}
	}
	for _, verb := range verbs {
		// Under a button that searches, a word that is also a noun may name what is searched.
		if verb = strings.ToLower(verb); lang.CommandValue.Has(verb) && (!s.SaysSearch() || !lang.NounCommandValue.Has(verb)) {
			return verb
		}
	}
	return ""
}
