package discovery

import (
	"slices"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
)

// hub is a page that lists sites.
type hub struct {
	sites      []string
	neighbours []frontier.Link // unread pages of the same list, as far as can be told
}

// hubs is what a run knows of such pages, for its reverse searches. All its visits share it.
type hubs struct {
	mu         sync.Mutex
	good       map[string]bool // by site
	unsearched []string        // good sites
	pending    []hub
	hits       []frontier.Link // of searches
	read       map[string]bool // URLs, and lists of sites
}

// markRead reports whether the URL had been read before.
func (h *hubs) markRead(url string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	was := h.read[url]
	h.read[url] = true
	return was
}

func (h *hubs) approve(site string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.good[site] {
		h.good[site], h.unsearched = true, append(h.unsearched, site)
	}
}

func (h *hubs) add(page hub) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(page.neighbours) > 0 {
		h.pending = append(h.pending, page)
	}
}

func (h *hubs) addHits(hits []frontier.Link) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hits = append(h.hits, hits...)
}

// nextPage is an unread hit of a search, or neighbour of a page that lists good sites.
func (h *hubs) nextPage() (frontier.Link, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pending = slices.DeleteFunc(h.pending, func(page hub) bool {
		good := 0
		for _, site := range page.sites {
			if h.good[site] {
				good++
			}
		}
		if good >= minGoodSites {
			h.hits = append(h.hits, page.neighbours...)
		}
		return good >= minGoodSites
	})
	for len(h.hits) > 0 {
		link := h.hits[0]
		h.hits = h.hits[1:]
		if !h.read[link.URL] {
			h.read[link.URL] = true
			return link, true
		}
	}
	return frontier.Link{}, false
}

func (h *hubs) nextSearch() (site string, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.unsearched) == 0 {
		return "", false
	}
	site, h.unsearched = h.unsearched[0], h.unsearched[1:]
	return site, true
}
