package discovery

import (
	"math"
	"slices"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

const (
	// sitesPerVisit spreads the cost of ranking the waiting sites again over the visits.
	sitesPerVisit = 200
	// pausedCost is how many sites a paused visit counts as, since its links are ranked too.
	pausedCost = 8
	// minRankChange is the least change of a rank that is worth telling the store.
	minRankChange = 0.01
)

// leads are the sites that this process has offered to the store, so that it can rank them again
// as the ranker learns.
type leads struct {
	mu      sync.Mutex
	known   map[string]*waitingLead
	waiting []*waitingLead
	paused  int // of those
	visits  int // since they were last ranked
}

type waitingLead struct {
	store.Lead
	begun  bool
	paused *Site // if the site waits for another turn
}

func (w *waitingLead) rankNow(r ranker) float64 {
	if w.paused != nil {
		return w.paused.worth()
	}
	return r.rankSite(w.Site, w.Link)
}

// add reports whether the lead's site is new, and whether the lead is the best that it has had.
func (l *leads) add(lead store.Lead) (isNew, better bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.known[lead.Site]
	if known == nil {
		known = &waitingLead{Lead: lead}
		l.known[lead.Site], l.waiting = known, append(l.waiting, known)
		return true, true
	}
	if known.begun || known.paused != nil || lead.Rank <= known.Rank {
		return false, false
	}
	known.Lead = lead
	return false, true
}

// begin marks a site as being visited.
func (l *leads) begin(site string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known[site] == nil {
		l.known[site] = &waitingLead{}
	}
	if l.known[site].paused != nil {
		l.paused--
	}
	*l.known[site] = waitingLead{begun: true}
}

// pause puts a visit among the sites that wait. From here on, it belongs to whoever holds the lock.
func (l *leads) pause(s *Site, lead store.Lead) {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := &waitingLead{Lead: lead, paused: s}
	l.known[lead.Site], l.waiting = w, append(l.waiting, w)
	l.paused++
}

// mayPause reports whether there is room for another paused visit.
func (l *leads) mayPause() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.paused < maxPaused
}

func (l *leads) knows(site string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.known[site] != nil
}

// rerank returns the waiting sites whose rank has changed.
func (l *leads) rerank(r ranker) (changed []store.Lead) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(w *waitingLead) bool { return w.begun })
	l.visits++
	if r.learner == nil || l.visits*sitesPerVisit < len(l.waiting)+pausedCost*l.paused {
		return nil
	}
	l.visits = 0
	for _, w := range l.waiting {
		if rank := w.rankNow(r); w.Rank != store.SeedRank && math.Abs(rank-w.Rank) >= minRankChange {
			w.Rank = rank
			changed = append(changed, w.Lead)
		}
	}
	return changed
}

// anyAbove reports whether some site waits with a higher rank.
func (l *leads) anyAbove(rank float64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.waiting, func(w *waitingLead) bool { return !w.begun && w.Rank > rank })
}
