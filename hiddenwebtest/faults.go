package hiddenwebtest

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Faults other than a plain HTTP status, for [Site.Fault] to return.
const (
	BlankPage   = 1000 + iota // a page after the first says that nothing matched
	TooQuickly                // a page asks the visitor to slow down
	Maintenance               // a page says that the site is closed for a while
	EndSessions               // every search that is held by [Site.InSession] is forgotten
	MoveRecord                // the last match goes to the front of every answer from now on, as an edited record may
	BreakRecord               // the page's last record cannot be shown from now on: any page with it fails with HTTP 500
)

func (s *Site) fault() int {
	if s.Fault == nil {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.searches++
	fault := s.Fault(s.searches)
	if fault == EndSessions {
		s.ended++
	}
	return fault
}

// faultPage is the page that a fault shows in place of any answer.
func faultPage(fault int) (_ page, ok bool) {
	switch {
	case fault < 0:
		panic(http.ErrAbortHandler)
	case fault == TooQuickly:
		return page{template: "notice", Title: "Please wait", Notice: "You are searching too quickly. Wait a moment and try again."}, true
	case fault == Maintenance:
		return page{template: "notice", Title: "Back soon", Notice: "The search is down for maintenance."}, true
	case fault > 0 && fault < BlankPage:
		return failure(fault), true
	}
	return page{}, false
}

// withMoved puts the records that have moved first, after one more has if move is set.
func (s *Site) withMoved(matches []int32, move bool) []int32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	toFront := func(id int32) {
		if at := slices.Index(matches, id); at > 0 {
			matches = slices.Concat([]int32{id}, matches[:at], matches[at+1:])
		}
	}
	for _, id := range s.moved {
		toFront(id)
	}
	if move && len(matches) > 0 {
		s.moved = append(s.moved, matches[len(matches)-1])
		toFront(matches[len(matches)-1])
	}
	return matches
}

// breaks reports whether a page has a broken record, after its last one has broken if breakLast is set.
func (s *Site) breaks(records []record, breakLast bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if breakLast && len(records) > 0 {
		s.broken = append(s.broken, records[len(records)-1].URL)
	}
	return slices.ContainsFunc(records, func(r record) bool { return slices.Contains(s.broken, r.URL) })
}

// searchCookie stands for the session's latest search. It holds the search itself, so that the site need not.
const searchCookie = "search"

// heldSearch returns the search that a request for a page refers to, or holds the one that it makes.
func (s *Site) heldSearch(w http.ResponseWriter, r *http.Request) (query url.Values, ok bool) {
	s.mu.Lock()
	era := strconv.Itoa(s.ended) + "?"
	s.mu.Unlock()
	if !isPageRequest(r.Form) {
		http.SetCookie(w, &http.Cookie{Name: searchCookie, Value: conceal(era + s.catalog.asked(r.Form).Encode()), Path: "/", HttpOnly: true})
		return r.Form, true
	}
	cookie, err := r.Cookie(searchCookie)
	if err != nil {
		return nil, false
	}
	text, ok := strings.CutPrefix(reveal(cookie.Value), era)
	query, err = url.ParseQuery(text)
	return query, ok && err == nil
}

func isPageRequest(sent url.Values) bool {
	return sent.Has(pageParam) || sent.Has(cursorParam) || sent.Has(savedParam)
}
