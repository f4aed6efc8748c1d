package archive

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sample is a small site, whose methods answer by brute force. A page's URL is its index, and the
// first two are the starts.
type sample []Page

var starts = []string{"0", "1"}

func randomSample(random *rand.Rand, size, maxLinks int) sample {
	s := make(sample, size)
	for i := range s {
		s[i] = Page{URL: strconv.Itoa(i), Status: []int{200, 200, 200, 200, 200, 200, 301, 404, 0}[random.IntN(9)]}
		for range random.IntN(maxLinks + 1) {
			s[i].Links = append(s[i].Links, strconv.Itoa(random.IntN(size+1))) // one is no page
		}
	}
	return s
}

func (s sample) links(url string) []string {
	i, _ := strconv.Atoi(url)
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s[i].Links))), func(to string) bool { return to == url })
}

func (s sample) paths(target string, clicks int) (found []string) {
	var extend func(path []string)
	extend = func(path []string) {
		end := path[len(path)-1]
		if len(path) > clicks+1 || end == strconv.Itoa(len(s)) {
			return
		}
		if end == target {
			found = append(found, strings.Join(path, " "))
		}
		for _, to := range s.links(end) {
			if !slices.Contains(path, to) && !slices.Contains(starts, to) {
				extend(append(path, to))
			}
		}
	}
	for _, start := range starts {
		extend([]string{start})
	}
	slices.Sort(found)
	return found
}

func (s sample) depth(url string) int {
	for clicks := range s {
		if len(s.paths(url, clicks)) > 0 {
			return clicks
		}
	}
	return -1
}

func isBroken(p Page) bool { return p.Status == 0 || p.Status == 404 }

func TestNodesAndBrokenLinks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		s := randomSample(random, 8, 4)
		var nodes []Node
		var broken []Link
		for _, p := range s {
			n := Node{URL: p.URL, Status: p.Status, Depth: s.depth(p.URL), OutDegree: len(s.links(p.URL))}
			for _, other := range s {
				if slices.Contains(s.links(other.URL), p.URL) {
					n.InDegree++
				}
				if slices.Contains(s.links(p.URL), other.URL) && isBroken(other) {
					broken = append(broken, Link{p.URL, other.URL, other.Status})
				}
			}
			nodes = append(nodes, n)
		}
		got := NewStructure(s, starts...)
		if !slices.Equal(slices.Collect(got.Nodes()), nodes) || !slices.Equal(slices.Collect(got.BrokenLinks()), broken) {
			t.Fatalf("%v: want nodes %v and broken links %v", s, nodes, broken)
		}
	}
}

func TestFragmentsAndRepeatedPages(t *testing.T) {
	s := NewStructure([]Page{{"a", 500, []string{"x"}}, {"b#1", 200, nil}, {"a", 200, []string{"b#2", "b", "a#top"}}}, "a#top", "x")
	if got, want := slices.Collect(s.Nodes()), []Node{{"a", 200, 0, 0, 1}, {"b", 200, 1, 1, 0}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		s, target, clicks := randomSample(random, 9, 6), strconv.Itoa(random.IntN(10)), random.IntN(9)-1
		var got []string
		for path := range NewStructure(s, starts...).Paths(target, clicks) {
			if got == nil && len(path)-1 != s.depth(target) {
				t.Fatalf("%v: the first path, %v, is not a shortest", s, path)
			}
			got = append(got, strings.Join(path, " "))
		}
		if slices.Sort(got); !slices.Equal(got, s.paths(target, clicks)) {
			t.Fatalf("%v: got %q, want %q", s, got, s.paths(target, clicks))
		}
	}
}

func TestPathsAmongManyCycles(t *testing.T) {
	var all []string
	for i := range 40 {
		all = append(all, strconv.Itoa(i))
	}
	pages := []Page{{"home", 200, all[:1]}}
	for _, url := range all {
		pages = append(pages, Page{url, 200, all})
	}
	s := NewStructure(pages, "home")
	if got := slices.Collect(s.Paths("0", math.MaxInt)); len(got) != 1 {
		t.Errorf("paths to the only way in: %v", got)
	}
	n := 0
	for range s.Paths("1", math.MaxInt) {
		if n++; n == 100 {
			return
		}
	}
	t.Errorf("only %d paths", n)
}

// A task is the arguments of SuggestLinks.
type task struct {
	targets        []string
	clicks, maxOut int
}

func (s sample) with(l Link) sample {
	i, _ := strconv.Atoi(l.From)
	s = slices.Clone(s)
	s[i].Links = append(slices.Clone(s[i].Links), l.To)
	return s
}

func (s sample) tooFar(k task) []string {
	return slices.DeleteFunc(slices.Clone(k.targets), func(url string) bool { return len(s.paths(url, k.clicks)) > 0 })
}

// allowed lists the links that may be added to pages that are close enough to be of use.
func (s sample) allowed(k task) (links []Link) {
	for _, from := range s {
		has := s.links(from.URL)
		if from.Status != 200 || len(has) >= k.maxOut || len(s.paths(from.URL, k.clicks-1)) == 0 {
			continue
		}
		for _, to := range s {
			if to.URL != from.URL && !isBroken(to) && !slices.Contains(has, to.URL) {
				links = append(links, Link{from.URL, to.URL, to.Status})
			}
		}
	}
	return links
}

func TestSuggestLinksKeepsItsClaims(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 3000 {
		s, k := randomSample(random, 9, 3), task{clicks: random.IntN(6) - 1, maxOut: random.IntN(5)}
		for i := range len(s) + 1 {
			if random.IntN(3) > 0 {
				k.targets = append(k.targets, strconv.Itoa(i))
			}
		}
		links, unhelped := NewStructure(s, starts...).SuggestLinks(k.targets, k.clicks, k.maxOut)
		for _, l := range links {
			if !slices.Contains(s.allowed(k), l) {
				t.Fatalf("%v, %v: %v is not allowed", s, k, l)
			}
			s = s.with(l)
		}
		if !slices.Equal(unhelped, s.tooFar(k)) {
			t.Fatalf("%v, %v: unhelped %v, want %v", s, k, unhelped, s.tooFar(k))
		}
		for _, l := range s.allowed(k) {
			if slices.Contains(unhelped, l.To) {
				t.Fatalf("%v, %v: %v would still help", s, k, l)
			}
		}
	}
}

func TestSuggestLinksMakesRoom(t *testing.T) {
	full := []string{"x", "y"}
	s := NewStructure([]Page{{"home", 200, full[:1]}, {"a", 200, full}, {"b", 200, full}, {"blank", 200, nil}}, "home")
	links, unhelped := s.SuggestLinks([]string{"a", "b"}, 2, 2)
	if want := []Link{{"home", "blank", 200}, {"blank", "a", 200}, {"blank", "b", 200}}; !slices.Equal(links, want) {
		t.Errorf("got %v, with %v unhelped", links, unhelped)
	}
}

func BenchmarkStructure(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		pages := randomSample(rand.New(rand.NewPCG(4, 4)), size, 100)
		var targets []string
		for _, p := range pages {
			targets = append(targets, p.URL)
		}
		s := NewStructure(pages, starts...)
		b.Run(fmt.Sprint("build/", size), func(b *testing.B) {
			for b.Loop() {
				NewStructure(pages, starts...)
			}
		})
		b.Run(fmt.Sprint("suggest/", size), func(b *testing.B) {
			for b.Loop() {
				s.SuggestLinks(targets, 2, 120)
			}
		})
	}
}
