package incremental

import (
	"maps"
	"slices"
	"sort"
)

// Some pages of an answer have been read in this run, and its old order is known. A record on such a page
// that is still in its old order is an anchor. Between two anchors, the places that have not been read
// should be as many as the old records that have not been seen. If they are, those records are taken to
// fill them. If not, something was added or removed there, and a page in the middle shows on which side.

// excerpt is the pages of an answer that have been read.
type excerpt struct {
	pages map[int][]number
	size  int // of every page but the last
	rows  int // of the whole answer
}

func (e excerpt) pageAt(place int) int { return place/e.size + 1 }

// alignment is how an excerpt fits the old order.
type alignment struct {
	// order is the answer as it is taken to be now. It holds only once nothing is unsettled.
	order []number
	// unsettled are pages to read, one in each unread stretch where the records do not add up.
	unsettled []int
	// assumedOn is the page that each unseen record is taken to be on, by its place in order. It is 0 for one that was seen.
	assumedOn []int32

	missing   []number // old records whose whole stretch was read without them
	lacksEnd  bool     // some of those stood after the last anchor, where a cap would cut them off
	seams     []int    // the pages that end in a stretch with missing records
	newAtTop  int
	newInside int
}

// anchor is a record's place now, and in the old order.
type anchor struct{ now, was int }

func align(old []number, e excerpt) alignment {
	placeOf := make(map[number]int, len(e.pages)*e.size)
	for _, rows := range e.pages {
		for _, n := range rows {
			placeOf[n] = -1
		}
	}
	for was, n := range old {
		if _, isSeen := placeOf[n]; isSeen {
			placeOf[n] = was
		}
	}
	var known []anchor
	for _, page := range slices.Sorted(maps.Keys(e.pages)) {
		for i, n := range e.pages[page] {
			if was := placeOf[n]; was >= 0 {
				known = append(known, anchor{(page-1)*e.size + i, was})
			}
		}
	}
	a := aligner{old: old, excerpt: e, placeOf: placeOf}
	from := anchor{-1, -1}
	for _, to := range longestRising(known) {
		a.between(from, to)
		a.order, a.assumedOn, from = append(a.order, old[to.was]), append(a.assumedOn, 0), to
	}
	before := len(a.missing)
	a.between(from, anchor{e.rows, len(old)})
	a.lacksEnd = len(a.missing) > before
	return a.alignment
}

// aligner builds an alignment stretch by stretch.
type aligner struct {
	alignment
	excerpt
	old     []number
	placeOf map[number]int // of each record that was seen, in the old order; -1 if it is new there
}

func (a *aligner) between(from, to anchor) {
	var unseen []number
	for _, n := range a.old[from.was+1 : to.was] {
		if _, isSeen := a.placeOf[n]; !isSeen {
			unseen = append(unseen, n)
		}
	}
	var unread []int // the pages, each once
	places := 0
	for place := from.now + 1; place < to.now; place++ {
		page := a.pageAt(place)
		if rows := a.pages[page]; place%a.size < len(rows) {
			a.list(rows[place%a.size], from.now < 0)
			continue
		}
		if places < len(unseen) {
			a.order, a.assumedOn = append(a.order, unseen[places]), append(a.assumedOn, int32(page)) //nolint:gosec // no answer has so many pages
		}
		if places++; len(unread) == 0 || unread[len(unread)-1] != page {
			unread = append(unread, page)
		}
	}
	switch {
	case places == len(unseen):
	case places > 0:
		a.unsettled = append(a.unsettled, middles(unread)...)
	default:
		a.missing = append(a.missing, unseen...)
		for page := a.pageAt(max(from.now, 0)); page < a.pageAt(min(to.now, a.rows-1)); page++ {
			a.seams = append(a.seams, page)
		}
	}
}

// list enters a record that was seen, and is no anchor.
func (a *aligner) list(n number, isAtTop bool) {
	a.order, a.assumedOn = append(a.order, n), append(a.assumedOn, 0)
	switch isNew := a.placeOf[n] < 0; {
	case isNew && isAtTop:
		a.newAtTop++
	case isNew:
		a.newInside++
	}
}

// middles returns the middle of each run of consecutive pages.
func middles(pages []int) (picked []int) {
	for start, i := 0, 1; i <= len(pages); i++ {
		if i == len(pages) || pages[i] != pages[i-1]+1 {
			picked, start = append(picked, pages[(start+i-1)/2]), i
		}
	}
	return picked
}

// longestRising returns the most anchors that are in their old order. The others' records have moved.
func longestRising(all []anchor) []anchor {
	var ends []int // ends[k] is the anchor that ends the best run of k+1
	before := make([]int, len(all))
	for i, a := range all {
		k := sort.Search(len(ends), func(k int) bool { return all[ends[k]].was >= a.was })
		if before[i] = -1; k > 0 {
			before[i] = ends[k-1]
		}
		if k == len(ends) {
			ends = append(ends, i)
		}
		ends[k] = i
	}
	run := make([]anchor, len(ends))
	for k, i := len(ends)-1, 0; k >= 0; k-- {
		if k == len(ends)-1 {
			i = ends[k]
		}
		run[k], i = all[i], before[i]
	}
	return run
}
