package response

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// A total needs no known word. It is the number that changes with the query, stays the same from page to page, and
// agrees with the rows. This file watches each place where a form's answers have a number, until the number has
// behaved so or has once failed to. From then on it is reported like a total in words, even where it disagrees with
// the rows: that disagreement is what tells a crawl not to rely on it.

// totalMemory is what a form's answers have shown of the numbers beside their records.
type totalMemory struct {
	places map[figurePlace]*figureHistory
	total  *figurePlace // nil until one is confirmed

	fullPage, longest int // the most rows that a page and an answer have had

	// The answer that is being read. Its page is 0 if a page was left out, so that its rows are not known.
	query      string
	page, rows int
	first      map[figurePlace]paging.Figure // on its first page
}

// figurePlace is the same for the numbers that play one part in different answers.
type figurePlace struct {
	wording uint64
	class   uint32
	nth, of int // among the line's numbers
}

type figureHistory struct {
	agreed    map[int]int // by value, the weight of its agreement with the rows
	wasExact  bool        // it has been just the number of an answer's rows
	wasAbove  bool        // it has been more than a first page had, so it does not count the page's rows
	isRefuted bool
}

// The weights of the ways to agree. No one value is enough, since a cap that the site states is as long as an answer too.
const (
	fitsPager     = 1
	fitsOnePage   = 1
	fitsManyPages = 2
	confirming    = 3
)

// maxFigures bounds the places that are watched.
const maxFigures = 256

// listing is how a page stands in its answer.
type listing struct {
	rows     int
	lastPage int // the highest number in its pager, or 0
	goesOn   bool
}

// fitsPager reports whether a first page's pager has just the pages that a total needs.
func (l listing) fitsPager(total int) bool {
	return l.lastPage > 2 && (l.lastPage-1)*l.rows < total && total <= l.lastPage*l.rows
}

// totalReader finds the number of matches on a page that does not state it in known words.
type totalReader struct {
	*answer
	memory *totalMemory // may be nil
}

func newTotalReader(a *answer) totalReader {
	if a.Memory == nil {
		return totalReader{answer: a}
	}
	return totalReader{a, &a.Memory.totals}
}

// figureLines are the lines that may state the total. One with a link counts what the link leads to.
func (r totalReader) figureLines(yield func(*notice, []paging.Figure) bool) {
	for i := range r.notices {
		n := &r.notices[i]
		hasLink := n.node.LinkText > 0 && n.node.Len() <= len(n.text)+2 && n.node.Zone&outline.Pager == 0
		isOutsideContent := n.node.Zone&(outline.Chrome|outline.Offer) != 0 && n.node.Zone&outline.Pager == 0
		if hasLink || isOutsideContent || r.inRecord(n.node) {
			continue
		}
		if figures := paging.Figures(unquoted(n.text)); len(figures) > 0 && !yield(n, figures) {
			return
		}
	}
}

// rangeCount is the count of a line such as "21–40 … 331" that agrees with the rows and the pager. Its third
// number may be something else, so it is exact only if the pager or the end of the answer bears it out.
func (r totalReader) rangeCount(l listing) paging.Count {
	for _, figures := range r.figureLines {
		c, ok := paging.ReadRange(figures, l.rows)
		isFirst := c.Last == l.rows
		if !ok || r.Page > 0 && isFirst != (r.Page == 1) {
			continue
		}
		if c.Total == c.Last {
			// "1–20, 20 a page" is no total, and nor is a count that runs on with the pages.
			mayBePageSize := isFirst && isFullPage(l.rows)
			if !l.goesOn && !mayBePageSize {
				return c
			}
		} else if c.Total > (l.lastPage-1)*l.rows {
			c.Approximate = c.Approximate || !l.fitsPager(c.Total)
			return c
		}
	}
	return paging.Count{}
}

// learnedTotal takes in a page's numbers, and returns the one that has proved to be the total, if any has.
func (r totalReader) learnedTotal(l listing) paging.Figure {
	if r.memory == nil || r.Page == 0 {
		return paging.Figure{}
	}
	asked, figures := askedWithChoices(r.Exchange, r.asked), map[figurePlace]paging.Figure{}
	for n, inLine := range r.figureLines {
		said := wording(asked, n)
		for i, figure := range inLine {
			figures[figurePlace{said, n.node.Class, i, len(inLine)}] = figure
		}
	}
	m := r.memory
	if m.total == nil && m.follow(url.Values(r.Query).Encode(), r.Page, l.rows, figures) {
		m.weigh(figures, l)
		m.confirm()
	}
	if m.total == nil {
		return paging.Figure{}
	}
	return figures[*m.total]
}

// follow adds a page to its answer, and reports whether all the pages before it have been seen.
func (m *totalMemory) follow(query string, page, rows int, figures map[figurePlace]paging.Figure) bool {
	switch {
	case page == 1:
		m.query, m.page, m.rows, m.first = query, 1, rows, figures
	case query == m.query && page == m.page+1:
		m.page, m.rows = page, m.rows+rows
	default:
		m.page = 0
		return false
	}
	m.fullPage, m.longest = max(m.fullPage, rows), max(m.longest, m.rows)
	return true
}

// weigh compares the numbers of the answer's first page with the rows that it has listed so far. figures are those of
// the page at hand.
func (m *totalMemory) weigh(figures map[figurePlace]paging.Figure, l listing) {
	// An answer that stops in the middle of a page, and is not the longest, has met no cap and no hidden pager.
	isWhole := !l.goesOn && l.rows < m.fullPage && m.rows < m.longest
	for place, first := range m.first {
		h, value := m.history(place), first.Value
		now, isRepeated := figures[place]
		switch {
		case h == nil:
		case value < m.rows, isRepeated && now.Value != value, isWhole && value != m.rows:
			h.isRefuted = true
		case value > m.rows:
			h.wasAbove = h.wasAbove || !l.goesOn // the answer is capped; otherwise its further pages will tell
			if m.page == 1 && l.fitsPager(value) {
				h.agreed[value], h.wasAbove = max(h.agreed[value], fitsPager), true
			}
		case l.goesOn:
		case m.page > 1:
			h.agreed[value], h.wasExact, h.wasAbove = fitsManyPages, true, true
		case value > 1:
			h.agreed[value], h.wasExact = max(h.agreed[value], fitsOnePage), true
		}
	}
}

// history is that of a place, or nil if too many are watched already.
func (m *totalMemory) history(place figurePlace) *figureHistory {
	if m.places == nil {
		m.places = map[figurePlace]*figureHistory{}
	}
	if m.places[place] == nil && len(m.places) < maxFigures {
		m.places[place] = &figureHistory{agreed: map[int]int{}}
	}
	return m.places[place]
}

// confirm settles on a place once it has behaved as a total. While several have that differ on the
// answer at hand, it takes none.
func (m *totalMemory) confirm() {
	var sure []figurePlace
	for place := range m.first {
		if h := m.places[place]; h != nil && h.isSure() {
			sure = append(sure, place)
		}
	}
	differs := func(place figurePlace) bool { return m.first[place].Value != m.first[sure[0]].Value }
	if len(sure) > 0 && !slices.ContainsFunc(sure, differs) {
		m.total = new(slices.MinFunc(sure, figurePlace.compare))
	}
}

func (p figurePlace) compare(other figurePlace) int {
	return cmp.Or(cmp.Compare(p.wording, other.wording), cmp.Compare(p.class, other.class), cmp.Compare(p.nth, other.nth), cmp.Compare(p.of, other.of))
}

// isSure reports whether a number has behaved as a total often enough, and never otherwise.
func (h *figureHistory) isSure() bool {
	weight := 0
	for _, w := range h.agreed {
		weight += w
	}
	countsMatches := h.wasExact && h.wasAbove
	return weight >= confirming && countsMatches && !h.isRefuted
}

// statedCount is the count that the page states in known words. Failing that, it is a number that the rows bear out:
// that of a bare "20 of 331", the one beside a range, or the one that has been the total of other answers.
func (r totalReader) statedCount(l listing) paging.Count {
	count, rows := r.count, l.rows
	i := slices.IndexFunc(r.notices, func(n notice) bool { return n.count.Bare && n.count.Shown == rows && rows > max(r.Page, 2) })
	if i >= 0 && count.Total == 0 {
		count.Total, count.Shown = r.notices[i].count.Total, rows
	}
	if count.Total > 0 {
		return count
	}
	found := r.rangeCount(l)
	if learned := r.learnedTotal(l); learned.Value > 0 {
		found.Total, found.Approximate = learned.Value, learned.IsBound
	}
	found.Cap = count.Cap
	return found
}

// countedThings is a total by any name, such as "502 Opinions", or 0. It stands before the records.
// It must agree with the number of pages, or else be their heading or a line with nothing else.
func (r totalReader) countedThings(rows, pages int, goesOn bool) int {
	const gap = 80 // bytes between a heading and its list
	if !goesOn {
		return 0
	}
	start := r.list.Items[0].First.From
	for _, n := range r.notices {
		isNearAbove := n.end <= start+1 && start-n.end <= 4*gap
		isKnownCount := n.count.Weight > 0 || n.count.Cap > 0
		if !isNearAbove || isKnownCount || n.node.Zone&outline.Chrome != 0 {
			continue
		}
		for _, total := range paging.Things(n.words) {
			fitsPages := listing{rows: rows, lastPage: pages}.fitsPager(total)
			isYear := 1900 <= total && total <= 2100 && strings.Contains(n.text, strconv.Itoa(total))
			standsAlone := n.node.Zone&outline.Title != 0 || len(n.words.Words) == 2
			opensWithNumber := n.text[0] >= '1' && n.text[0] <= '9'
			headsList := standsAlone && start-n.end <= gap && opensWithNumber
			needsAllPages := total > max(pages-1, 1)*rows
			if isYear {
				continue
			}
			if fitsPages || headsList && needsAllPages {
				return total
			}
		}
	}
	return 0
}
