package response

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/response/internal/region"
	"github.com/hiddenweb-go/hiddenweb/response/internal/textkind"
)

// A list may be grouped, as by day or by court, with the value that its rows share in a heading above them.
// Any short line outside the records may be one. What tells it from "Search results" is that lines of its
// kind say different things above different records, on this page or on an earlier one. Before that has
// been seen, a lone heading counts only if it is a date or stands among the rows.

// headingField names the heading nearest to a record. Those above it are "heading 2" and so on.
const headingField = "heading"

const (
	maxHeading      = 120 // bytes
	maxHeadingKinds = 16  // that are open at one place, or remembered
)

// headingKind is the same for headings that the template writes in the same way, such as the date above each day's
// cases.
type headingKind struct {
	tag, boxTag atom.Atom
	class       uint32
}

// groupHeading is a line that may speak for the records from it to the end of scope.
type groupHeading struct {
	kind        headingKind
	text        string
	node, scope *outline.Node
}

// headingMemory is what a form's answers have shown of their headings.
type headingMemory struct {
	kinds map[headingKind]bool
	// The last record's headings, for a group that goes on over the next page.
	last  []field
	query string
	page  int
}

// headingReader finds the headings of the groups on one page.
type headingReader struct{ page *outline.Page }

// groupHeadings returns the fields that each item has from the headings above it. x is the page's exchange.
func (r headingReader) groupHeadings(x *Exchange, items []region.Item) [][]field {
	m := &headingMemory{}
	if x.Memory != nil {
		m = &x.Memory.headings
	}
	above := r.headingsAbove(items)
	grouping := r.groupingKinds(items, above, m)
	fields := make([][]field, len(items))
	for i := range items {
		for _, h := range slices.Backward(above[i]) {
			if grouping[h.kind] || m.kinds[h.kind] {
				fields[i] = append(fields[i], headingAsField(h.text, len(fields[i])))
			}
		}
	}
	query := url.Values(x.Query).Encode()
	goesOn := x.Page > 1 && x.Page == m.page+1 && query == m.query
	for i := 0; goesOn && i < len(fields) && fields[i] == nil; i++ {
		fields[i] = m.last
	}
	if len(items) > 0 {
		m.last, m.query, m.page = fields[len(items)-1], query, x.Page
	}
	return fields
}

// headingAsField names the nth heading above a record, counted from the nearest. "Court: Leeds" names itself.
func headingAsField(text string, nth int) field {
	if label, value, ok := strings.Cut(text, ": "); ok && textkind.IsLabel(label) {
		return field{label, value}
	}
	if nth == 0 {
		return field{headingField, text}
	}
	return field{headingField + " " + strconv.Itoa(nth+1), text}
}

// headingsAbove lists for each item the lines that may speak for it, the outermost first.
func (r headingReader) headingsAbove(items []region.Item) [][]groupHeading {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(items[i].First.Index, items[j].First.Index) })
	above, at := make([][]groupHeading, len(items)), 0
	var open []groupHeading
	for _, i := range order {
		first := items[i].First
		for at < first.Index {
			n := &r.page.Nodes[at]
			if n.Contains(first) {
				at++
				continue
			}
			if n.Parent.Contains(first) {
				for _, h := range r.headingsIn(n) {
					open = withHeading(open, h)
				}
			}
			at = n.End
		}
		open = slices.DeleteFunc(open, func(h groupHeading) bool { return !h.scope.Contains(first) })
		above[i], at = slices.Clone(open), max(at, items[i].Last.End)
	}
	return above
}

// withHeading adds a heading to those that are in force. It ends the last one of the same kind, and those under that.
func withHeading(open []groupHeading, h groupHeading) []groupHeading {
	if at := slices.IndexFunc(open, func(o groupHeading) bool { return o.kind == h.kind }); at >= 0 {
		open = open[:at]
	}
	if len(open) == maxHeadingKinds {
		open = open[1:]
	}
	return append(open, h)
}

// headingsIn finds the lines that may be headings in an element that stands between records, or before them.
func (r headingReader) headingsIn(box *outline.Node) (found []groupHeading) {
	p, lines := r.page, []*outline.Node{box}
	if box.Tag == atom.Thead || box.Tag == atom.Tbody {
		lines = region.Cells(p, box)
	}
	for _, n := range lines {
		if n.Len() > 4*maxHeading || n.Fields > 0 || n.Zone&^box.Parent.Zone&(outline.Chrome&^outline.Banner|outline.Pager) != 0 {
			continue
		}
		if title := firstHeading(p, n.Index, n.End); title != nil && n.Tag != atom.Tr && isHeadingTag(title.Tag) {
			n = title
		} else if !isOneLine(p, n) {
			continue
		}
		if text := r.headingText(n); text != "" {
			found = append(found, groupHeading{headingKind{n.Tag, box.Parent.Tag, n.Class}, text, n, box.Parent})
		}
	}
	return found
}

// isOneLine reports whether an element has one line of text, which is not mostly a link.
func isOneLine(p *outline.Page, n *outline.Node) bool {
	return !strings.Contains(p.Raw(n), "\n") && 2*n.LinkText <= n.Len()
}

func isHeadingTag(tag atom.Atom) bool {
	return slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Caption, atom.Legend, atom.Summary, atom.Dt}, tag)
}

// tally matches the end of "Appeals (13)" or "Appeals (13 cases)", which follows the query.
var tally = regexp.MustCompile(`\s*\(\d{1,3}( \pL+)?\)$`)

// headingText is a heading's text without its count. It is empty for a line that speaks of the search, and of no
// group.
func (r headingReader) headingText(n *outline.Node) string {
	text := strings.Trim(tally.ReplaceAllString(outline.Line(r.page.Raw(n)), ""), " :▲▼►▶▸▾")
	if text == "" || len(text) > maxHeading {
		return ""
	}
	if line := lang.Read(text); paging.ReadCount(line).Weight > 0 || lang.ResultsHeading.In(line.Terms) {
		return ""
	}
	return text
}

// groupingKinds are the kinds of heading that this page shows to name groups. It remembers those that are beyond doubt.
func (r headingReader) groupingKinds(items []region.Item, above [][]groupHeading, m *headingMemory) map[headingKind]bool {
	byKind, covered := map[headingKind][]groupHeading{}, map[headingKind]int{}
	for _, headings := range above {
		for _, h := range headings {
			if seen := byKind[h.kind]; len(seen) == 0 || seen[len(seen)-1].text != h.text {
				byKind[h.kind] = append(seen, h)
			}
			covered[h.kind]++
		}
	}
	grouping := map[headingKind]bool{}
	for kind, headings := range byKind {
		switch {
		case len(headings) == 1:
			grouping[kind] = r.isLoneHeading(headings[0], items[0].First)
		case isHeadingTag(kind.tag) || covered[kind] == len(items): // a plain line after some rows may be a remark on them
			grouping[kind] = true
			if m.kinds == nil {
				m.kinds = map[headingKind]bool{}
			}
			if len(m.kinds) < maxHeadingKinds {
				m.kinds[kind] = true
			}
		}
	}
	return grouping
}

// dayAndYear matches a date that has its day, in any order and with the month in any language.
var dayAndYear = regexp.MustCompile(`\b\d\d?\b\D.{0,24}\b(19|20)\d\d\b|\b(19|20)\d\d\D{1,4}\d\d?\D{1,4}\d`)

// isLoneHeading reports whether the only heading of its kind names a group all the same.
func (r headingReader) isLoneHeading(h groupHeading, first *outline.Node) bool {
	const dateWords = 6 // "Monday, 3 de marzo de 2031"
	switch n := h.node; {
	case n.Tag == atom.Dt:
		return first.Tag == atom.Dd || n.Parent != first.Parent
	case n.Tag == atom.Tr:
		if header := region.Header(r.page, first); header != nil && header.Index < n.Index && n.Index < first.Index {
			return true
		}
	case n.Tag == atom.H1 || !isHeadingTag(n.Tag):
		return false
	}
	return dayAndYear.MatchString(h.text) && len(strings.Fields(h.text)) <= dateWords
}
