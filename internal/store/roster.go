package store

import (
	"container/heap"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// maxEntries bounds the links kept into a site that no seed names.
const maxEntries = 8

var errGoexit = errors.New("a handler or component called runtime.Goexit, as t.Fatal does")

// Roster hands out the sites of a job that one process works on, best first.
type Roster struct {
	mu      sync.Mutex
	sites   map[string]*rosterSite
	waiting waitingSites
	done    int
	offered chan struct{} // wakes Work
}

type rosterSite struct {
	name    string
	entries []frontier.Link
	rank    float64
	order   int // breaks ties
	index   int // in the heap; -1 once handed out
}

// NewRoster returns an empty roster.
func NewRoster() *Roster {
	return &Roster{sites: map[string]*rosterSite{}, offered: make(chan struct{}, 1)}
}

// Offer adds sites. A site that is still waiting takes the lead's rank and gains its link.
func (r *Roster) Offer(leads []Lead) {
	if len(leads) == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, lead := range leads {
		site := r.sites[lead.Site]
		if site == nil {
			site = &rosterSite{name: lead.Site, order: len(r.sites)}
			r.sites[lead.Site] = site
			heap.Push(&r.waiting, site)
		}
		if site.index >= 0 {
			site.entries = AddEntry(site.entries, lead.Link)
			if site.rank != SeedRank {
				site.rank = lead.Rank
			}
			heap.Fix(&r.waiting, site.index)
		}
	}
	select {
	case r.offered <- struct{}{}:
	default:
	}
}

// AddEntry adds a link to those that lead into a site, if it is new and there is room.
func AddEntry(entries []frontier.Link, link frontier.Link) []frontier.Link {
	seed := link.From == ""
	if !seed && (len(entries) >= maxEntries ||
		slices.ContainsFunc(entries, func(l frontier.Link) bool { return l.URL == link.URL })) {
		return entries
	}
	return append(entries, link)
}

// Count is how many sites are known, and how many of them are done.
func (r *Roster) Count() (sites, done int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.sites), r.done
}

// Work implements [Job.Work].
func (r *Roster) Work(ctx context.Context, workers int,
	visit func(ctx context.Context, site string, entries []frontier.Link) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error)
	var failure error
	for busy := 0; ; {
		for failure == nil && busy < workers {
			name, entries, ok := r.take()
			if !ok {
				break
			}
			busy++
			go func() {
				err := errGoexit
				defer func() { ended <- r.settle(name, entries, err) }()
				err = visit(ctx, name, entries)
			}()
		}
		if busy == 0 {
			return failure
		}
		select {
		case <-r.offered:
		case err := <-ended:
			busy--
			if err == nil {
				continue
			}
			if failure == nil || errors.Is(failure, ErrBudget) {
				failure = err
			}
			if !errors.Is(err, ErrBudget) {
				cancel()
			}
		}
	}
}

func (r *Roster) take() (name string, entries []frontier.Link, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.waiting) == 0 {
		return "", nil, false
	}
	site := heap.Pop(&r.waiting).(*rosterSite)
	entries, site.entries = site.entries, nil
	return site.name, entries, true
}

// settle takes a site back from its visit, and returns the visit's error if it failed.
func (r *Roster) settle(name string, entries []frontier.Link, err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if later, ok := errors.AsType[Postponed](err); ok {
		site := r.sites[name]
		site.entries, site.rank = entries, later.Rank
		heap.Push(&r.waiting, site)
		return nil
	}
	if err == nil {
		r.done++
	}
	return err
}

// waitingSites is a heap with the best-ranked site on top.
type waitingSites []*rosterSite

func (w waitingSites) Len() int { return len(w) }

func (w waitingSites) Less(i, j int) bool {
	if w[i].rank != w[j].rank {
		return w[i].rank > w[j].rank
	}
	return w[i].order < w[j].order
}

func (w waitingSites) Swap(i, j int) {
	w[i], w[j] = w[j], w[i]
	w[i].index, w[j].index = i, j
}

func (w *waitingSites) Push(x any) {
	site := x.(*rosterSite)
	site.index = len(*w)
	*w = append(*w, site)
}

func (w *waitingSites) Pop() any {
	last := len(*w) - 1
	site := (*w)[last]
	*w, site.index = (*w)[:last], -1
	return site
}
