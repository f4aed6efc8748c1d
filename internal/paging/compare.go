package paging

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file compares a control's request with the search: what it keeps, what it changes and what it drops.
// Only what is new in a request can count against it, since the search itself may be for "delete" or "basket".

// changes returns the parameters of a request that the search itself did not send.
func (s *search) changes(r *controlRequest) url.Values {
	changed := url.Values{}
	for name, values := range r.sent {
		if values[0] == "" || s.hasSent(name, values[0]) {
			continue
		}
		// A token has a new value on every page, which means nothing. But a link that brings a token
		// where the search needed none may well act, so that one counts.
		if weburl.MentionsToken(name) && (r.form != nil || s.asked.Has(name)) {
			continue
		}
		changed[name] = values
	}
	return changed
}

func (s *search) hasSent(name, value string) bool {
	return slices.Contains(s.asked[name], value) || slices.Contains(s.query[name], value)
}

// addsAction reports whether what is new in a request shows a sign of acting on the site.
func (s *search) addsAction(r *controlRequest) bool {
	address := r.request.URL
	if len(s.newPathWords(address)) == 0 {
		address = weburl.Root(address)
	}
	return acting.Address(weburl.WithParameters(address, s.changes(r)))
}

// addsCommand reports whether a request has a new parameter such as "clear_history=1", which does
// something whatever else the request carries.
func (s *search) addsCommand(r *controlRequest) bool {
	for name := range s.changes(r) {
		if acting.ParameterName(name) {
			return true
		}
	}
	return false
}

// addsPosition reports whether what is new in a request names a place in a list, as "start=20",
// "__EVENTARGUMENT=Page$2" and "/page/2" do.
func (s *search) addsPosition(r *controlRequest) bool {
	for name, values := range s.changes(r) {
		// A long value, such as a view state, may spell any word by chance.
		if mentionsPosition(name) || len(values[0]) <= maxLabel && mentionsPosition(values[0]) {
			return true
		}
	}
	return s.addsToPath(r.request.URL, lang.PositionParameter)
}

// changesKeywords reports whether a link asks for other words, as the "Next" to an index's next word does.
func (s *search) changesKeywords(r *controlRequest) bool {
	if r.form != nil || s.form == nil || r.withPageNumbers() {
		return false
	}
	here := weburl.Parameters(s.pageURL)
	for name := range s.terms {
		if field := s.form.Field(name); field == nil || field.Role != formmodel.RoleKeyword {
			continue
		}
		// A site may add to the words or trim them, as "oak" becomes "oak*". An empty value is part of any other.
		was, now := strings.ToLower(here.Get(name)), strings.ToLower(r.sent.Get(name))
		if !strings.Contains(now, was) && !strings.Contains(was, now) {
			return !s.addsPosition(r)
		}
	}
	return false
}

// carriesQuery reports whether a request repeats something that was searched for, or one of the search's fields.
func (s *search) carriesQuery(r *controlRequest) bool {
	path, own := nameWords(weburl.PlainPath(r.request.URL)), r.sent
	// Any form with no action inherits the page's address, query and all, so only its own fields count.
	if r.form != nil && r.form.Action == s.pageURL {
		path, own = nil, maps.Clone(own)
		maps.DeleteFunc(own, func(name string, _ []string) bool { return r.form.Field(name) == nil })
	}
	for _, value := range s.terms {
		for _, sent := range own {
			if strings.EqualFold(sent[0], value) {
				return true
			}
		}
		const shortestInPath = 3 // A shorter word, such as "en", is in many paths by chance.
		if typed := nameWords(value); len(typed) > 0 && len(typed[0]) >= shortestInPath && slices.Contains(path, typed[0]) {
			return true
		}
	}
	for name := range own {
		if s.hasField(name) {
			return true
		}
	}
	return false
}

// losesQuery reports whether the search was in an address, and a link has no room for it or for a key to
// it. After "/find?q=oak", "/news?page=2" cannot be a page of the same answer.
func (s *search) losesQuery(r *controlRequest) bool {
	const shortestKey = 8
	if s.request.Method != http.MethodGet || len(r.sent) > 1 {
		return false
	}
	for _, values := range r.sent {
		if len(values[0]) >= shortestKey {
			return false
		}
	}
	return s.hasTerms()
}

// changesRoute reports whether a link asks for another part of a site that one script serves whole, as
// "index.php?view=news" does after "index.php?view=search". The path cannot tell there.
func (s *search) changesRoute(r *controlRequest) bool {
	if r.inPager() {
		return false
	}
	for name, values := range s.changes(r) {
		lower := strings.ToLower(name)
		if lang.Step.Has(lower) {
			return true // It is the next step of a wizard.
		}
		if lang.PagerRouteParameter.Has(lower) && s.asked.Has(name) && isOtherRoute(values[0]) {
			return true
		}
	}
	return false
}

// isOtherRoute reports whether a value is a plain word, and none such as "next" or "results" that a pager might use.
func isOtherRoute(value string) bool {
	isWord := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLower(r) })
	return isWord && !mentionsPosition(value) && !mentions(value, lang.Answer)
}

// continuesWith reports whether a request is for another page of this search.
func (s *search) continuesWith(r *controlRequest) bool {
	address := r.request.URL
	isOwnPath := slices.ContainsFunc(s.addresses(), func(own string) bool { return weburl.PlainPath(own) == weburl.PlainPath(address) })
	if len(r.sent) == 0 && (isOwnPath || strings.Trim(weburl.PlainPath(address), "/") == "") {
		return false // It is the empty form, or the home page.
	}
	isAboutSearch := isOwnPath || s.carriesQuery(r) || s.staysOnPath(address)
	return isAboutSearch && s.isOnSite(address) && !sameAddress(address, s.pageURL)
}
