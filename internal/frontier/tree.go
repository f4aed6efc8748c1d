package frontier

import (
	"container/heap"
	"math"
	"strings"
)

// The link tree keeps one huge directory from using up a site's budget. Its levels are the origin,
// the first directories and the shape of the rest of the URL. Each draw goes down by the branches
// whose best link ranks highest, less a penalty for the draws that the branch has had. So equal
// branches take turns, and a shape that repeats sinks but is never shut out.
const (
	drawPenalty = 0.06 // the rank that a branch loses each time its draws double
	treeLevels  = 3    // of directories
	maxChildren = 64   // of a branch; further ones share one
	maxBranches = 1 << 14
)

type linkTree struct {
	root     branch
	branches int
	added    uint32
	flat     bool // all links are at the root, in order of rank
}

// A branch has children or links, never both.
type branch struct {
	name     string
	children []*branch
	links    linkHeap
	size     int // links at or below it
	draws    int
	penalty  float32
	best     priority // of the link that it would give next
}

type priority struct {
	rank  float32
	order uint32 // of arrival, to break ties
}

func (p priority) before(other priority) bool {
	return p.rank > other.rank || p.rank == other.rank && p.order < other.order
}

func (t *linkTree) add(a address, l Link, rank float32) {
	t.added++
	names := make([]string, 0, treeLevels+3)
	if !t.flat {
		names = branchNames(a, names)
	}
	t.insert(&t.root, names, entry{priority{rank, t.added}, &l})
}

// branchNames appends the way from the root to a URL's leaf. Only a leaf's name starts with "/".
func branchNames(a address, names []string) []string {
	names = append(names, a.origin)
	rest := strings.TrimPrefix(a.path, "/")
	for range treeLevels {
		dir, below, ok := strings.Cut(rest, "/")
		if !ok {
			break
		}
		names, rest = append(names, generalize(dir)), below
	}
	file := rest[strings.LastIndexByte(rest, '/')+1:]
	switch {
	case len(a.params) > 0:
		return append(names, generalize(file)+"?", "/"+paramNames(a.params)) // a page's views share its turns
	case generalize(file) != file:
		return append(names, "/"+anyID)
	}
	return append(names, "/")
}

func (t *linkTree) insert(b *branch, names []string, e entry) {
	if len(names) == 0 {
		heap.Push(&b.links, e)
	} else {
		child := b.child(names[0])
		if child == nil && (len(b.children) >= maxChildren || t.branches >= maxBranches) {
			names = []string{"/*"}
			child = b.child(names[0])
		}
		if child == nil {
			child = &branch{name: strings.Clone(names[0])}
			b.children = append(b.children, child)
			t.branches++
		}
		t.insert(child, names[1:], e)
	}
	b.size++
	b.refresh()
}

func (b *branch) child(name string) *branch {
	for _, c := range b.children {
		if c.name == name {
			return c
		}
	}
	return nil
}

// draw removes the next link of a branch that has one. It counts as a draw only if claim takes it.
func (b *branch) draw(claim func(url string) bool) (l Link, claimed bool) {
	if len(b.links) > 0 {
		l = *heap.Pop(&b.links).(*Link)
		claimed = claim(l.URL)
	} else {
		l, claimed = b.next().draw(claim)
	}
	if claimed {
		b.draws++
		b.penalty = float32(drawPenalty * math.Log2(float64(1+b.draws)))
	}
	b.size--
	b.refresh()
	return l, claimed
}

// next is the child whose turn it is, or nil if all are empty.
func (b *branch) next() *branch {
	var next *branch
	var top priority
	for _, c := range b.children {
		if p := (priority{c.best.rank - c.penalty, c.best.order}); c.size > 0 && (next == nil || p.before(top)) {
			next, top = c, p
		}
	}
	return next
}

func (b *branch) refresh() {
	if len(b.links) > 0 {
		b.best = b.links[0].priority
	} else if next := b.next(); next != nil {
		b.best = next.best
	}
}

func (b *branch) rerank(rank func(Link) float32) {
	for i, e := range b.links {
		b.links[i].rank = rank(*e.link)
	}
	heap.Init(&b.links)
	for _, c := range b.children {
		c.rerank(rank)
	}
	b.refresh()
}

type entry struct {
	priority
	link *Link
}

// linkHeap is a [heap.Interface] whose Pop gives a *Link.
type linkHeap []entry

func (h *linkHeap) Len() int           { return len(*h) }
func (h *linkHeap) Less(i, j int) bool { return (*h)[i].before((*h)[j].priority) }
func (h *linkHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *linkHeap) Push(e any)         { *h = append(*h, e.(entry)) }

func (h *linkHeap) Pop() any {
	last := len(*h) - 1
	link := (*h)[last].link
	(*h)[last], *h = entry{}, (*h)[:last]
	return link
}
