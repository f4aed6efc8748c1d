package archive

import (
	"cmp"
	"iter"
	"math"
	"net/http"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Page is a page that was requested. One that redirects links to its target, which counts as a click.
type Page struct {
	URL    string
	Status int // 0 if no answer came
	Links  []string
}

// Node is a page's place in a [Structure]. Degrees count distinct other pages.
type Node struct {
	URL       string
	Status    int
	Depth     int // the fewest clicks from a start; -1 if no path leads here
	InDegree  int
	OutDegree int // with the links to pages that were not requested
}

// Link leads from one page to another.
type Link struct {
	From, To string
	Status   int // of To
}

// Structure is a link graph. It never changes, and is safe for concurrent use.
type Structure struct {
	ids     map[string]int32
	nodes   []Node
	out, in [][]int32 // in has the shallowest first
	starts  []int32
	tree    routes
}

// NewStructure builds the graph of some pages, with depths counted from starts. URLs are compared as
// text, without their fragments. Of two pages with one URL the later counts. A URL that is not among
// the pages gets no node, and as a start it leads nowhere.
func NewStructure(pages []Page, starts ...string) *Structure {
	s := &Structure{ids: make(map[string]int32, len(pages)), nodes: make([]Node, 0, len(pages))}
	var links [][]string
	for _, p := range pages {
		url := weburl.WithoutFragment(p.URL)
		id, ok := s.ids[url]
		if !ok {
			id = int32(len(s.nodes))
			s.ids[url], s.nodes, links = id, append(s.nodes, Node{URL: url}), append(links, nil)
		}
		s.nodes[id].Status, links[id] = p.Status, p.Links
	}
	s.out = make([][]int32, len(s.nodes))
	for id, urls := range links {
		s.link(int32(id), urls)
	}
	s.starts, _ = s.lookUp(starts)
	s.tree = s.shortestRoutes(len(s.nodes), nil)
	for id, depth := range s.tree.depth {
		if s.nodes[id].Depth = int(depth); depth == unreached {
			s.nodes[id].Depth = -1
		}
	}
	s.reverse()
	return s
}

// Nodes yields the pages in the order in which they were given.
func (s *Structure) Nodes() iter.Seq[Node] { return slices.Values(s.nodes) }

// BrokenLinks yields the links to pages that gave no answer, or a status of 400 or more.
func (s *Structure) BrokenLinks() iter.Seq[Link] {
	return func(yield func(Link) bool) {
		for from, targets := range s.out {
			for _, to := range targets {
				if s.broken(to) && !yield(s.between(int32(from), to)) {
					return
				}
			}
		}
	}
}

func (s *Structure) broken(id int32) bool { return failed(s.nodes[id].Status) }

func failed(status int) bool { return status == 0 || status >= http.StatusBadRequest }

func (s *Structure) between(from, to int32) Link {
	return Link{From: s.nodes[from].URL, To: s.nodes[to].URL, Status: s.nodes[to].Status}
}

// lookUp parts URLs into those of pages and the rest, each sorted and without repeats.
func (s *Structure) lookUp(urls []string) (ids []int32, unknown []string) {
	ids = make([]int32, 0, len(urls))
	for _, url := range urls {
		url = weburl.WithoutFragment(url)
		if id, ok := s.ids[url]; ok {
			ids = append(ids, id)
		} else {
			unknown = append(unknown, url)
		}
	}
	slices.Sort(ids)
	slices.Sort(unknown)
	return slices.Compact(ids), slices.Compact(unknown)
}

func (s *Structure) link(from int32, urls []string) {
	ids, unknown := s.lookUp(urls)
	s.out[from] = slices.DeleteFunc(ids, func(to int32) bool { return to == from })
	s.nodes[from].OutDegree = len(s.out[from]) + len(unknown)
	for _, to := range s.out[from] {
		s.nodes[to].InDegree++
	}
}

func (s *Structure) reverse() {
	s.in = make([][]int32, len(s.nodes))
	for id, n := range s.nodes {
		s.in[id] = make([]int32, 0, n.InDegree)
	}
	for _, from := range s.sorted(func(id int32) int { return int(s.tree.depth[id]) }) {
		for _, to := range s.out[from] {
			s.in[to] = append(s.in[to], from)
		}
	}
}

// sorted lists all pages by a key, and then as they were given.
func (s *Structure) sorted(key func(id int32) int) []int32 {
	ids := make([]int32, len(s.nodes))
	for id := range ids {
		ids[id] = int32(id)
	}
	slices.SortStableFunc(ids, func(a, b int32) int { return cmp.Compare(key(a), key(b)) })
	return ids
}

const unreached = math.MaxInt32 // as a depth

// routes holds a shortest path from a start to each page.
type routes struct{ depth, parent []int32 }

// shortestRoutes searches breadth first, up to a number of clicks and around the pages to avoid.
func (s *Structure) shortestRoutes(clicks int, avoid map[int32]bool) routes {
	r := routes{depth: slices.Repeat([]int32{unreached}, len(s.nodes)), parent: make([]int32, len(s.nodes))}
	for _, start := range s.starts {
		r.depth[start] = 0
	}
	for queue := slices.Clone(s.starts); len(queue) > 0 && int(r.depth[queue[0]]) < clicks; queue = queue[1:] {
		from := queue[0]
		for _, to := range s.out[from] {
			if r.depth[to] == unreached && !avoid[to] {
				r.depth[to], r.parent[to] = r.depth[from]+1, from
				queue = append(queue, to)
			}
		}
	}
	return r
}
