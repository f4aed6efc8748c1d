package frontier

import (
	"slices"
	"sync"
)

// pageGraph is the link graph seen so far, for rankers that compute over all of it. They do so
// each time it has grown by an eighth, which keeps their total work linear. They also hold its lock.
type pageGraph struct {
	mu       sync.RWMutex
	nodes    map[uint64]int32
	out      [][]int32 // nil until the page is read
	size     int       // pages read and their links
	due      int       // the size at which to compute again
	revision uint64
}

// Revision changes with each computation.
func (g *pageGraph) Revision() uint64 {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.revision
}

// add enters a page's links, and returns false if they were there already.
func (g *pageGraph) add(p Page) (node int32, added bool) {
	if asked, ok := g.find(p.Link.URL); ok {
		if _, known := g.find(p.URL); !known {
			g.nodes[pageKey(p.URL)] = asked // a redirect's target gets the links to its source
		}
	}
	if node = g.node(p.URL); g.out[node] != nil {
		return node, false
	}
	targets := make([]int32, 0, len(p.Links))
	for _, l := range p.Links {
		if target := g.node(l.URL); target != node {
			targets = append(targets, target)
		}
	}
	slices.Sort(targets)
	g.out[node] = slices.Compact(targets)
	g.size += 1 + len(g.out[node])
	return node, true
}

func (g *pageGraph) find(url string) (int32, bool) {
	node, ok := g.nodes[pageKey(url)]
	return node, ok
}

func (g *pageGraph) node(url string) int32 {
	node, ok := g.find(url)
	if !ok {
		if g.nodes == nil {
			g.nodes = map[uint64]int32{}
		}
		node = int32(len(g.out))
		g.nodes[pageKey(url)], g.out = node, append(g.out, nil)
	}
	return node
}

// whenGrown calls compute if it is due.
func (g *pageGraph) whenGrown(compute func()) {
	if g.size >= g.due {
		compute()
		g.due = g.size + g.size/8
		g.revision++
	}
}

// padded lengthens scores with zeros to one for each node.
func (g *pageGraph) padded(scores []float32) []float32 {
	return append(scores, make([]float32, len(g.out)-len(scores))...)
}
