package archive

import (
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Paths yields each way from a start to target in at most the given clicks, as the URLs along it.
// A path holds no page twice and no second start. The first is a shortest one.
//
// Their number can be astronomical, so stop when you have enough: they are found one at a time, and
// each takes at worst a few passes over the graph for each click.
func (s *Structure) Paths(target string, clicks int) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		clicks := min(clicks, len(s.nodes))
		if id, ok := s.ids[weburl.WithoutFragment(target)]; ok && int(s.tree.depth[id]) <= clicks {
			w := walk{Structure: s, taken: map[int32]bool{}, yield: yield}
			w.back(id, clicks, s.tree)
		}
	}
}

// A walk goes backwards from the target. It steps only to pages from which it can still reach a
// start, so it never gets lost among the cycles of a dead end.
type walk struct {
	*Structure
	trail []string // from the target
	taken map[int32]bool
	yield func([]string) bool
}

// back yields the paths that end with page and then the trail, and reports whether to go on.
func (w *walk) back(page int32, clicks int, r routes) bool {
	w.trail, w.taken[page] = append(w.trail, w.nodes[page].URL), true
	defer func() {
		w.trail = w.trail[:len(w.trail)-1]
		delete(w.taken, page)
	}()
	if r.depth[page] == 0 {
		path := slices.Clone(w.trail)
		slices.Reverse(path)
		return w.yield(path)
	}
	for _, from := range w.in[page] {
		if !w.taken[from] && int(r.depth[from]) < clicks && w.crossesTrail(from, r) {
			r = w.shortestRoutes(clicks-1, w.taken)
		}
		if !w.taken[from] && int(r.depth[from]) < clicks && !w.back(from, clicks-1, r) {
			return false
		}
	}
	return true
}

func (w *walk) crossesTrail(page int32, r routes) bool {
	for ; r.depth[page] > 0; page = r.parent[page] {
		if w.taken[page] {
			return true
		}
	}
	return false
}
