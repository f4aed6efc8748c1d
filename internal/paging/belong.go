package paging

import (
	"context"
	"net/http"
	"path"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file looks for what ties a link or a form to the search. The surest tie is that it carries the query.
// But many sites keep the query in the session, and then the address, the place on the page and the names
// of the parameters have to tell.

// ownsLink reports whether a link stays with the search. The cases go from the surest tie to the weakest.
func (g *gate) ownsLink(r *controlRequest) bool {
	s, address := &g.search, r.request.URL
	switch {
	case s.carriesQuery(r):
		return true
	case s.staysOnPath(address):
		return !s.changesRoute(r)
	case r.isFollowing:
		// Any row of numbers has one that follows another, so something more must show that these are pages.
		return s.addsPosition(r) || inPagerZone(r.node) || r.number == s.currentPage()+1
	case r.inPager():
		return true
	case s.page > 1:
		// The pager has led to this folder, and would not now lead to another.
		folder := path.Dir(weburl.PlainPath(s.pageURL))
		return folder != "/" && folder == path.Dir(weburl.PlainPath(address))
	case s.addsToPath(address, lang.Answer):
		// The first page may be at "/search", and the later ones at "/results".
		return true
	}
	return s.addsPosition(r) && !s.losesQuery(r)
}

// ownsForm reports whether a form is the search's own, the one around its answer, or one that holds
// nothing but a position in it.
func (g *gate) ownsForm(r *controlRequest) bool {
	s := &g.search
	staysOnPath := s.staysOnPath(r.request.URL)
	switch {
	case s.carriesQuery(r) && (staysOnPath || !s.lacksFieldOf(r.form)):
		// A form such as "Email me these results" carries the query too, but goes elsewhere and asks for more.
		return true
	case g.wrapsRecords(r):
		return staysOnPath || r.inPager() || s.addsPosition(r)
	case r.withPageNumbers() && (staysOnPath || g.sharesStateWithNext(r)):
		return true
	case s.form == nil && staysOnPath && isSearchForm(r.form):
		// The form that was sent is not known, and this may well be it.
		return true
	case s.lacksFieldOf(r.form):
		return false
	case staysOnPath:
		// With no change at all, it is the session that holds the position.
		return r.inPager() || s.addsPosition(r) || len(s.changes(r)) == 0
	case s.page > 1:
		// Only the first page may have another path than the rest.
		return false
	}
	return (r.inPager() || s.addsToPath(r.request.URL, lang.Answer)) && s.addsPosition(r)
}

// wrapsRecords reports whether a request submits the form that holds the records.
func (g *gate) wrapsRecords(r *controlRequest) bool {
	return r.form != nil && g.records.first != nil && g.requests.formAround(g.records.first) == r.form
}

// sharesStateWithNext reports whether a GET form has hidden values, and the request for the next page has them all.
func (g *gate) sharesStateWithNext(r *controlRequest) bool {
	shared := false
	for _, field := range r.form.Fields {
		if field.Type == "hidden" && r.sent.Get(field.Name) != "" {
			if g.nextSent.Get(field.Name) != r.sent.Get(field.Name) {
				return false
			}
			shared = true
		}
	}
	return shared && r.request.Method == http.MethodGet
}

func isSearchForm(form *formmodel.Form) bool {
	class, err := formmodel.Classifier{}.Classify(context.Background(), form.Focus())
	return err == nil && class.Kind == formmodel.Search
}
