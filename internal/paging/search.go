package paging

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// search is the search that a page answers: its addresses, its fields and what was asked. This file says
// what is known of it, and compare.go holds a control's request against that.
type search struct {
	form    *formmodel.Form // nil if it is not known, as for a saved page
	query   formmodel.Query
	request formmodel.Request // the request that brought the page
	asked   url.Values        // the parameters of that request, and of the address that it ended at
	pageURL string
	baseURL string
	page    int // the page's number, or 0 if it is not known
}

func newSearch(p *outline.Page, answer Answer) search {
	asked := parameters(answer.Request)
	for name, values := range weburl.Parameters(p.URL) {
		asked[name] = append(asked[name], values...)
	}
	return search{
		form: answer.Form, query: answer.Query, request: answer.Request, asked: asked,
		pageURL: p.URL, baseURL: p.Base, page: answer.Page,
	}
}

// currentPage is the page's number. One that is not known is taken for the first.
func (s *search) currentPage() int { return max(s.page, 1) }

// addresses returns those that are known to be the search's.
func (s *search) addresses() []string {
	known := []string{s.pageURL}
	if s.request.URL != "" {
		known = append(known, s.request.URL)
	}
	if s.form != nil {
		known = append(known, s.form.Action)
	}
	return known
}

// isOnSite reports whether an address is on the site of the page, or of the form's action.
func (s *search) isOnSite(address string) bool {
	site := weburl.Site(address)
	return site == weburl.Site(s.baseURL) || s.form != nil && site == weburl.Site(s.form.Action)
}

// extensions end the names of pages, and say nothing of what a page is for.
var extensions = words.Set(`html htm shtml php asp aspx jsp do cgi cfm`)

// newPathWords returns the words of an address's path that no address of the search has.
func (s *search) newPathWords(address string) []string {
	path := nameWords(weburl.PlainPath(address))
	for _, known := range s.addresses() {
		have := nameWords(weburl.PlainPath(known))
		path = slices.DeleteFunc(path, func(word string) bool { return extensions[word] || slices.Contains(have, word) })
	}
	return path
}

// addsToPath reports whether an address's path has a word of a concept that the search's paths lack.
func (s *search) addsToPath(address string, concept *lang.Concept) bool {
	return slices.ContainsFunc(s.newPathWords(address), concept.Has)
}

// staysOnPath reports whether an address has the search's path, but for a position such as "/page/2".
func (s *search) staysOnPath(address string) bool {
	return !slices.ContainsFunc(s.newPathWords(address), func(word string) bool { return !lang.PositionParameter.Has(word) })
}

// terms yields the values that were searched for, by field. Numbers are left out, since any request may have them.
func (s *search) terms(yield func(name, value string) bool) {
	query := url.Values(s.query)
	if s.form == nil {
		query = s.asked
	}
	for name, values := range query {
		isTerm := len(values) == 1 && strings.ContainsFunc(values[0], unicode.IsLetter)
		if isTerm && !yield(name, values[0]) {
			return
		}
	}
}

func (s *search) hasTerms() bool {
	for range s.terms {
		return true
	}
	return false
}

// isFor reports whether a word is among those that were searched for.
func (s *search) isFor(word string) bool {
	for _, value := range s.terms {
		if slices.Contains(nameWords(value), word) {
			return true
		}
	}
	return false
}

// hasField reports whether a person fills in a field of that name to search.
func (s *search) hasField(name string) bool {
	if s.form == nil {
		return s.asked.Has(name) && !mentionsPosition(name)
	}
	field := s.form.Field(name)
	return field != nil && field.Type != "hidden"
}

// hasSetting reports whether a name is that of a search field, a page size or a position.
func (s *search) hasSetting(name string) bool {
	return s.hasField(name) || setsSize(name) || mentionsPosition(name)
}

// onlyArranges reports whether one of the search's fields only sorts an answer, or sizes its pages.
// The search must have a field of that name.
func (s *search) onlyArranges(name string) bool {
	if s.form == nil {
		return setsSize(name)
	}
	return sortsOrSizes(s.form.Field(name))
}

func sortsOrSizes(field *formmodel.Field) bool {
	return field.Role == formmodel.RoleSort || field.Role == formmodel.RolePageSize
}

// lacksFieldOf reports whether a form has a person choose or type what is no part of searching or paging.
func (s *search) lacksFieldOf(form *formmodel.Form) bool {
	return slices.ContainsFunc(form.Fields, func(field *formmodel.Field) bool {
		return field.Type != "hidden" && !sortsOrSizes(field) && !s.hasSetting(field.Name)
	})
}
