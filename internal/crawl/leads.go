package crawl

import (
	"math"
	"slices"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	promisingRank = 0.5
	// sitesPerVisit spreads the cost of ranking the waiting sites again over the visits.
	sitesPerVisit = 200
	// minRankChange is worth telling the store.
	minRankChange = 0.02
)

// leads are the sites that this process has offered to the store, so that it can rank them again
// as the ranker learns.
type leads struct {
	mu      sync.Mutex
	known   map[string]*waitingLead
	waiting []*waitingLead
	visits  int // since they were last ranked
}

type waitingLead struct {
	store.Lead
	begun bool
}

// offer puts a link to another site in the step, and reports whether that site is new.
func (v *visit) offer(link frontier.Link) bool {
	site := weburl.Site(link.URL)
	link.Depth = 0
	lead := store.Lead{Site: site, Link: link, Rank: store.SeedRank}
	if link.From != "" {
		if lead.Rank = v.ranker.rankSite(site, link); !(lead.Rank >= 0) || v.SeedSites[site] || frontier.Acts(link) {
			return false
		}
	}
	isNew, better := v.leads.add(lead)
	if better {
		v.step.Leads = append(v.step.Leads, lead)
	}
	return isNew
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
	if known.begun || lead.Rank <= known.Rank {
		return false, false
	}
	known.Lead = lead
	return false, true
}

func (l *leads) begin(site string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known[site] == nil {
		l.known[site] = &waitingLead{}
	}
	*l.known[site] = waitingLead{begun: true}
}

// rerank returns the waiting sites whose rank has changed.
func (l *leads) rerank(r ranker) (changed []store.Lead) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(w *waitingLead) bool { return w.begun })
	if l.visits++; r.learner == nil || l.visits*sitesPerVisit < len(l.waiting) {
		return nil
	}
	l.visits = 0
	for _, w := range l.waiting {
		if rank := r.rankSite(w.Site, w.Link); w.Rank != store.SeedRank && math.Abs(rank-w.Rank) >= minRankChange {
			w.Rank = rank
			changed = append(changed, w.Lead)
		}
	}
	return changed
}

// runningLow reports whether fewer promising sites are waiting than can be worked on at once.
func (l *leads) runningLow(workers int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.waiting {
		if !w.begun && w.Rank >= promisingRank {
			if workers--; workers == 0 {
				return false
			}
		}
	}
	return true
}
