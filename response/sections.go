package response

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
)

// An answer may have several lists, each under a heading or a count of its own: "Companies, 34
// results" and "Associations, 13 results". The page is cut at those lines. A further list is read if
// it is counted and links to the same kind of page as the main one. One that is not read still counts
// in [handoff.Notes.Combined], so that its loss is not silent. For lists without a count, see uncounted.go.

// section is the part of an answer from one count or heading to the next.
type section struct {
	start, from, to int // in the page's text: its count or heading, what follows that, and its end
	heading         *outline.Node
	total, shown    int // as it states them, or 0
	approximate     bool
}

// sections is what an answer holds besides its main list.
type sections struct {
	lists       []region.List // the further ones to read
	total       int           // the matches of those and of the main list; 0 unless it has several counts
	approximate bool
	unread      int // the matches of the others
}

const (
	maxSections = 12  // that are searched for a list, which is costly; the rest count as unread
	headingGap  = 300 // bytes between a heading and the count or list that it names
)

// sectionReader finds what an answer holds besides its main list.
type sectionReader struct {
	*answer
	memory *sectionMemory // may be nil
}

func newSectionReader(a *answer) sectionReader {
	if a.Memory == nil {
		return sectionReader{answer: a}
	}
	return sectionReader{a, &a.Memory.sections}
}

// readSections decides for each section whether its list is read, counted as unread, or no list of matches at all.
func (r sectionReader) readSections() (found sections) {
	all := r.cutSections()
	first := r.list.Items[0].First
	at := slices.IndexFunc(all, func(s section) bool { return s.holds(first) })
	if at < 0 || len(all) < 2 {
		return sections{}
	}
	main, counted, rows := all[at], 1, len(r.list.Items)
	found.total, found.approximate = main.total, main.approximate
	alikeLinks := sync.OnceValue(r.alikeLinks)
	for i, s := range all {
		twins := areTwins(s.heading, main.heading) && s.heading != main.heading
		switch {
		case i == at, !twins && s.total == main.total: // many pages repeat their count
			continue
		case s.holdsAny(r.list.Items):
			// The main list runs on through it.
		case i >= maxSections:
			if links := s.countOf(alikeLinks()); twins || links > 0 {
				found.unread += cmp.Or(s.total, links)
			}
			continue
		case s.total == 0:
			list, unread := r.readUncounted(s, s.countOf(alikeLinks()) > 0)
			if found.unread += unread; len(list.Items) > 0 {
				found.lists = append(found.lists, list)
			}
		default:
			list := region.FindBetween(r.page, region.Prior{Terms: r.asked.terms, Count: cmp.Or(s.shown, s.total), Heading: s.from}, s.from, s.to)
			alike, fits := r.isAlike(list), len(list.Items) == cmp.Or(s.shown, s.total)
			if !alike || r.rules.records != nil || len(list.Items) > s.total {
				if alike || twins || fits {
					found.unread += s.total
				}
				continue
			}
			found.lists, rows = append(found.lists, list), rows+len(list.Items)
		}
		if s.total > 0 {
			found.total, found.approximate, counted = found.total+s.total, found.approximate || s.approximate, counted+1
		}
	}
	switch {
	case counted == 1 || main.total == 0:
		found.total = 0
	case main.total == rows: // the first count is of all the lists
		found.total = rows
	}
	return found
}

func (s section) holds(n *outline.Node) bool { return s.start <= n.From && n.From < s.to }

// holdsAny reports whether one of the items begins in the section. They must be in the page's order.
func (s section) holdsAny(items []region.Item) bool {
	i, _ := slices.BinarySearchFunc(items, s.start, func(it region.Item, place int) int { return cmp.Compare(it.First.From, place) })
	return i < len(items) && s.holds(items[i].First)
}

// countOf is how many of some sorted places in the page's text follow the section's heading.
func (s section) countOf(places []int) int {
	first, _ := slices.BinarySearch(places, s.from)
	end, _ := slices.BinarySearch(places, s.to)
	return max(end-first, 0)
}

// countInHeading matches "Associations (13)".
var countInHeading = regexp.MustCompile(`\((\d{1,3})\)$`)

// cutSections cuts the page at each count, and at each heading that is a twin of the main list's.
func (r sectionReader) cutSections() (all []section) {
	headings := r.sectionHeadings()
	headingBefore := func(place int) *outline.Node {
		i, _ := slices.BinarySearchFunc(headings, place, func(n *outline.Node, place int) int { return cmp.Compare(n.From, place) })
		if i == 0 || place-headings[i-1].To > headingGap {
			return nil
		}
		return headings[i-1]
	}
	claimed := map[*outline.Node]bool{}
	for _, n := range r.notices {
		c := n.count
		statesTotal := c.Total > 0 && !c.Bare
		if statesTotal && n.node.Zone&(outline.Chrome|outline.Offer) == 0 && !r.inRecord(n.node) {
			s := section{start: n.end - len(n.text) - 1, from: n.end, total: c.Total, shown: c.Shown, approximate: c.Approximate}
			if h := headingBefore(n.end - 1); h != nil && !claimed[h] && !r.listsBetween(h.To, s.start) {
				s.heading, s.start, claimed[h] = h, min(s.start, h.From), true
			}
			all = append(all, s)
		}
	}
	// Beside a heading such as "Results", others are about something else.
	if main := headingBefore(r.list.Items[0].First.From); main != nil && !lang.ResultsHeading.In(r.asked.read(r.page.Raw(main)).Terms) {
		for _, h := range headings {
			if areTwins(h, main) && !claimed[h] {
				s := section{start: h.From, from: h.To, heading: h}
				if m := countInHeading.FindStringSubmatch(r.page.Raw(h)); m != nil && countInHeading.MatchString(r.page.Raw(main)) {
					s.total, _ = strconv.Atoi(m[1])
				}
				all = append(all, s)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y section) int { return cmp.Compare(x.start, y.start) })
	for i := range all {
		all[i].to = len(r.page.Text)
		if i+1 < len(all) {
			all[i].to = max(all[i+1].start, all[i].from) // a heading that is left unclosed has the next one inside it
		}
	}
	return all
}

func (r sectionReader) sectionHeadings() (headings []*outline.Node) {
	for i := range r.page.Nodes {
		if n := &r.page.Nodes[i]; isSectionHeading(n) && !r.inRecord(n) {
			headings = append(headings, n)
		}
	}
	return headings
}

func isSectionHeading(n *outline.Node) bool {
	switch n.Tag {
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.Caption, atom.Legend:
		return n.Len() > 0 && n.Zone&(outline.Chrome|outline.Offer) == 0
	}
	return false
}

// areTwins reports whether two headings are written in the same way, as those of "Companies" and "Associations" would
// be.
func areTwins(a, b *outline.Node) bool {
	if a == nil || b == nil {
		return false
	}
	return a.Tag == b.Tag && a.Class == b.Class
}

func (r sectionReader) listsBetween(from, to int) bool {
	return slices.ContainsFunc(r.list.Items, func(it region.Item) bool { return from <= it.First.From && it.First.From < to })
}

// isAlike reports whether a list's items are records of the main list's kind: they link to the same
// kind of address, or are rows under the same column names.
func (r sectionReader) isAlike(list region.List) bool {
	if len(list.Items) == 0 || list.Items[0].First.Zone&(outline.Chrome|outline.Offer) != 0 {
		return false
	}
	ours, theirs := region.Header(r.page, r.list.Items[0].First), region.Header(r.page, list.Items[0].First)
	if ours != nil && theirs != nil && r.page.Raw(ours) == r.page.Raw(theirs) {
		return true
	}
	return !slices.ContainsFunc(list.Items, func(it region.Item) bool { return it.Link == nil || !r.isLikeRecordLink(it.Link) })
}

// alikeLinks are the places in the page's text of the links that are like those of the records.
func (r sectionReader) alikeLinks() (places []int) {
	for i := range r.page.Nodes {
		if n := &r.page.Nodes[i]; n.Href != "" && r.isLikeRecordLink(n) {
			places = append(places, n.From)
		}
	}
	slices.Sort(places)
	return places
}

// isLikeRecordLink reports whether a link's address is the same as the first record's up to its last part. Addresses
// at the top of a site, such as /about and /oaks, never count as alike.
func (r sectionReader) isLikeRecordLink(link *outline.Node) bool {
	model := r.list.Items[0].Link
	if model == nil {
		return false
	}
	stem := region.Stem(model.Href)
	return region.Stem(link.Href) == stem && strings.Trim(stem, "/") != "" && stem != region.Stem(r.page.Resolve("/")+"x")
}

// addTo corrects the judgement's total, which so far is that of the main list alone.
func (s sections) addTo(out *Judgement) {
	if s.total > out.Total {
		out.Total, out.Approximate = s.total, s.approximate
	}
	if s.total > 0 || s.unread > 0 {
		private.Of(out).Combined = max(out.Total, out.Rows) + s.unread
		out.Unread = s.unread
	}
}
