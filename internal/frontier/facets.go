package frontier

import (
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

// facetAllowance is how many combinations of a listing's facets are visited.
const facetAllowance = 16

// facets finds a listing's filters, whose combinations are all but endless. What tells them from
// steps down a hierarchy is that they can be added in any order: "?color" links to "?color&size",
// and so does "?size". Pages with one facet are all visited.
type facets struct {
	lastAdded map[pageParam]string // by a set of names, the one that a link added to make it
	known     map[pageParam]bool
	admitted  map[string]int // by page

	from        string  // the page whose links are being observed,
	fromFilters []param // and its filters
}

type pageParam struct{ page, name string }

func newFacets() facets {
	return facets{lastAdded: map[pageParam]string{}, known: map[pageParam]bool{}, admitted: map[string]int{}}
}

// observe learns from a link that adds one parameter to its page's own URL.
func (f *facets) observe(l Link) {
	page, _, hasQuery := strings.Cut(l.From, "?")
	if !hasQuery || !strings.HasPrefix(l.URL, l.From[:len(page)+1]) || len(l.URL) > maxURLLength {
		return
	}
	if l.From != f.from {
		f.from, f.fromFilters = l.From, filters(parseAddress(l.From, ""))
	}
	before := f.fromFilters
	if len(before) == 0 || slices.ContainsFunc(before, func(p param) bool { return !strings.Contains(l.URL, p.value) }) {
		return
	}
	a := parseAddress(l.URL, "")
	after := filters(a)
	if len(after) != len(before)+1 {
		return
	}
	set := pageParam{a.path, paramNames(after)}
	added := slices.DeleteFunc(after, func(p param) bool { return slices.Contains(before, p) })
	if len(added) != 1 {
		return
	}
	name := added[0].listName()
	if other, ok := f.lastAdded[set]; ok && other != name {
		f.known[pageParam{a.path, name}], f.known[pageParam{a.path, other}] = true, true
	}
	if slices.ContainsFunc(before, func(p param) bool { return p.listName() == name }) {
		f.known[pageParam{a.path, name}] = true // a list that links add to
	}
	f.lastAdded[set] = name
}

func filters(a address) []param {
	return slices.DeleteFunc(slices.Clone(a.params), func(p param) bool {
		return lang.PlaceParameter.Has(words.Squeeze(p.name))
	})
}

func (f *facets) admit(a address) bool {
	chosen := 0
	for _, p := range a.params {
		if f.known[pageParam{a.path, p.listName()}] {
			chosen++
		}
	}
	if chosen < 2 {
		return true
	}
	f.admitted[a.path]++
	return f.admitted[a.path] <= facetAllowance
}
