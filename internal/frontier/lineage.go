package frontier

import (
	"hash/fnv"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	// relevantFrom is the similarity at which a page is on topic: about three mentions in 300 words.
	relevantFrom = 0.05
	unfollowed   = -1 // as a rank
)

// lineage keeps what each page hands down to its links. It is safe for concurrent use.
type lineage[T comparable] struct {
	unread T // handed down by a page that was not read, such as a sitemap
	mu     sync.RWMutex
	pages  map[uint64]T
}

func (g *lineage[T]) bequeath(p Page, legacy T) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pages == nil {
		g.pages = map[uint64]T{}
	}
	g.pages[pageKey(p.URL)] = legacy
}

func (g *lineage[T]) inherited(l Link) T {
	g.mu.RLock()
	defer g.mu.RUnlock()
	if legacy, ok := g.pages[pageKey(l.From)]; ok {
		return legacy
	}
	return g.unread
}

// Revision never changes, because a page's legacy is settled before its links are ranked.
func (*lineage[T]) Revision() uint64 { return 0 }

func pageKey(url string) uint64 { return stableHash(weburl.WithoutFragment(url)) }

// stableHash is the same in every run.
func stableHash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}

// relevanceTo is the similarity of a text to a topic. Everything is relevant to an empty one.
func relevanceTo(topic concepts, text string) float64 {
	if topic.count == 0 {
		return 1
	}
	return topic.similarity(terms(text))
}

func (p Page) content() string { return p.Title + "\n" + p.Text }
