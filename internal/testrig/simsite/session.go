package simsite

// A site with InSession keeps each visitor's latest search, so that its pager names only a page.

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// searchCookie stands for the session's latest search. It holds the search itself, so that the site need not.
const searchCookie = "search"

// heldSearch returns the search that a request for a page refers to, or holds the one that it makes.
func (s htmlServer) heldSearch(w http.ResponseWriter, r *http.Request) (query url.Values, ok bool) {
	// The cookie starts with the count of ended sessions, so that it lapses when they next end.
	prefix := strconv.Itoa(s.faults.sessionsEnded()) + "?"
	if !isPageRequest(r.Form) {
		http.SetCookie(w, &http.Cookie{Name: searchCookie, Value: conceal(prefix + s.catalog.asked(r.Form).Encode()), Path: "/", HttpOnly: true})
		return r.Form, true
	}
	cookie, err := r.Cookie(searchCookie)
	if err != nil {
		return nil, false
	}
	text, ok := strings.CutPrefix(reveal(cookie.Value), prefix)
	query, err = url.ParseQuery(text)
	return query, ok && err == nil
}

func isPageRequest(sent url.Values) bool {
	return sent.Has(pageParam) || sent.Has(cursorParam) || sent.Has(savedParam)
}
