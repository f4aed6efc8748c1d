package region

import (
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// This file ranks the lists that a page proposes, and completes the one that is chosen.

// Find returns the likeliest list, which may be empty or implausible. If its length is not what the
// page states, or what the other pages have, a rival in the same place that has that length is taken.
func Find(p *outline.Page, prior Prior) List {
	f := newFinder(p, prior)
	ranked := f.rank()
	if len(ranked) == 0 {
		return List{}
	}
	best := f.finish(ranked[0])
	want := prior.Count
	// A last page may be short. But a page that is too long has had its records cut up, and one of just
	// half the size has had them joined in pairs.
	if want == 0 && (len(best.Items) > prior.Size || len(best.Items)*2 == prior.Size) {
		want = prior.Size
	}
	if want < 2 || len(best.Items) == want {
		return best
	}
	const leastShare = 0.25 // of the best score
	for _, rival := range ranked[1:] {
		if rival.Score < best.Score*leastShare || !rival.span().isMuchOf(best.span()) {
			continue
		}
		if rival = f.finish(rival); len(rival.Items) == want {
			return rival
		}
	}
	return best
}

// FindBetween is Find for the part of the page between two places in its text.
func FindBetween(p *outline.Page, prior Prior, from, to int) List {
	prior.within = span{from, to}
	list := Find(p, prior)
	list.Items = slices.DeleteFunc(list.Items, func(it Item) bool { return !prior.admits(it.First) })
	return list
}

// Rivals are the runners-up to a list that stand elsewhere on the page and could pass for records, the
// likeliest first. Menus, sidebars and suggestions are not among them.
func Rivals(p *outline.Page, prior Prior, chosen List) (rivals []List) {
	// The chosen list is left out of the ranking, since its several readings would take every place in it.
	prior.skip = chosen.span()
	f := newFinder(p, prior)
	places := map[uint64]bool{chosen.Path: true}
	for _, list := range f.rank() {
		isAside := list.Items[0].First.Zone&(outline.Chrome|outline.Offer) != 0
		if isAside || !list.SaysMoreThanLinks() || places[list.Path] {
			continue
		}
		places[list.Path] = true
		rivals = append(rivals, f.finish(list))
	}
	return rivals
}

// finder joins the parts that look for one page's list.
type finder struct {
	page     *outline.Page
	prior    Prior
	query    query
	template template
	scorer   scorer
}

func newFinder(p *outline.Page, prior Prior) *finder {
	f := &finder{page: p, prior: prior, query: newQuery(p, prior.Terms)}
	f.template = readTemplate(p, &f.prior)
	f.scorer = scorer{page: p, prior: &f.prior, query: &f.query, template: &f.template}
	return f
}

// maxCandidates is how many lists are kept in mind.
const maxCandidates = 4

// rank returns the best proposals, the earlier first on a tie.
func (f *finder) rank() (ranked []List) {
	proposals := proposer{page: f.page, prior: &f.prior, template: &f.template}
	facets := facetFilter{page: f.page, prior: &f.prior, query: &f.query}
	for _, s := range f.template.slots {
		if f.prior.within.to > 0 {
			if s = s.only(f.prior.admits); len(s.nodes) == 0 {
				continue
			}
		}
		for _, list := range proposals.propose(s) {
			if list.Items = facets.withoutFacets(list.Items); len(list.Items) == 0 || f.prior.rulesOut(list) {
				continue
			}
			list.Score = f.scorer.score(list)
			at := len(ranked)
			for at > 0 && ranked[at-1].Score < list.Score {
				at--
			}
			if at < maxCandidates && list.Score > 0 {
				ranked = slices.Insert(ranked, at, list)[:min(len(ranked)+1, maxCandidates)]
			}
		}
	}
	return ranked
}

// finish takes in the records that a proposal lacks, and drops the items that are none.
func (f *finder) finish(list List) List {
	if list.Items[0].Link != nil {
		list.Titled = isTitled(f.page, list.Items[0].Link)
		list.Items = f.template.withNeighbours(withoutMenus(list.Items))
		for i, it := range list.Items {
			list.Items[i] = withDefinition(f.page, it)
		}
		list.Items = withoutFew(list.Items, isAdvert)
		list.Items = withoutFew(list.Items, func(it Item) bool { return it.Link != nil && f.query.isRepeatedBy(it.Link.Href) })
		rowsOfGroups(f.page, list.Items)
	} else {
		f.linkRows(list.Items)
	}
	list.Items = withFurtherRows(f.page, list.Items)
	for _, it := range list.Items[:min(len(list.Items), sampleSize)] {
		if f.query.isIn(it) {
			list.Matching++
		}
	}
	return list
}

func isAdvert(it Item) bool {
	if it.First.Badged || it.First.Hints&outline.Advert != 0 {
		return true
	}
	return it.Link != nil && it.Link.Hints&outline.Advert != 0
}

// withoutFew drops the items that pass a test, unless most of them do. On a site of classified
// advertisements every record has the class "ad".
func withoutFew(items []Item, drop func(Item) bool) []Item {
	if kept := slices.DeleteFunc(slices.Clone(items), drop); len(kept)*2 >= len(items) {
		return kept
	}
	return items
}

// withoutMenus drops lists of bare links from among fuller records. On a page without class names,
// a menu has the same place in the template as the results.
func withoutMenus(items []Item) []Item {
	hasFullItem := map[*outline.Node]bool{} // by parent
	for _, it := range items {
		if !it.onlyLinks() {
			hasFullItem[it.First.Parent] = true
		}
	}
	if len(hasFullItem) == 0 {
		return items
	}
	return slices.DeleteFunc(items, func(it Item) bool { return !hasFullItem[it.First.Parent] })
}

// linkRows gives table rows that were found without links those that some of them have: the links of
// the best column in which at least three quarters lead to pages of their own.
func (f *finder) linkRows(items []Item) {
	if items[0].First.Tag != atom.Tr {
		return
	}
	var best map[int]*outline.Node
	bestScore := 0.0
	for _, links := range f.template.linksByColumn(items) {
		addresses, linked := map[string]bool{}, make([]Item, 0, len(links))
		for i, it := range items {
			if link := links[i]; link != nil && !f.query.isRepeatedBy(link.Href) {
				addresses[link.Href], linked = true, append(linked, Item{First: it.First, Last: it.Last, Link: link})
			}
		}
		if len(addresses)*4 < len(links)*3 || len(linked) == 0 {
			continue
		}
		if score := float64(len(linked)) * f.scorer.weigh(linkSignals, sampleOf(linked)); score > bestScore {
			best, bestScore = links, score
		}
	}
	for i, link := range best {
		items[i].Link, items[i].LinkedLate = link, true
	}
}
