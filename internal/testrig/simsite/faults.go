package simsite

// The ways in which a site fails when Site.Fault tells it to.

import (
	"net/http"
	"slices"
	"sync"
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

// faults counts the requests for results, and keeps the lasting effects of the faults so far.
type faults struct {
	mu       sync.Mutex
	searches int
	ended    int      // how often the sessions have been ended
	moved    []int32  // records that have gone to the front, the latest last
	broken   []string // the addresses of records that cannot be shown
}

// next asks choose, which is a [Site.Fault] or nil, what becomes of one more request for results.
func (f *faults) next(choose func(n int) int) int {
	if choose == nil {
		return 0
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.searches++
	fault := choose(f.searches)
	if fault == EndSessions {
		f.ended++
	}
	return fault
}

// sessionsEnded is how often [EndSessions] has struck. A cookie or token that holds a lower count has lapsed.
func (f *faults) sessionsEnded() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.ended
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
func (f *faults) withMoved(matches []int32, move bool) []int32 {
	f.mu.Lock()
	defer f.mu.Unlock()
	toFront := func(id int32) {
		if at := slices.Index(matches, id); at > 0 {
			matches = slices.Concat([]int32{id}, matches[:at], matches[at+1:])
		}
	}
	for _, id := range f.moved {
		toFront(id)
	}
	if move && len(matches) > 0 {
		f.moved = append(f.moved, matches[len(matches)-1])
		toFront(matches[len(matches)-1])
	}
	return matches
}

// breaks reports whether a page has a broken record, after its last one has broken if breakLast is set.
func (f *faults) breaks(records []record, breakLast bool) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if breakLast && len(records) > 0 {
		f.broken = append(f.broken, records[len(records)-1].URL)
	}
	return slices.ContainsFunc(records, func(r record) bool { return slices.Contains(f.broken, r.URL) })
}
