package response

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// Around its records a page says things about the search: "1-20 of 331", "Nothing found", "Too many matches". This
// file collects those lines and reads the counts in them. The verdict's rules then ask what the page says.

// A notice is a short line in which the site may be speaking of the search.
type notice struct {
	text  string
	words lang.Line
	node  *outline.Node // the innermost element that holds it all
	end   int           // of the line, in the page's text
	count paging.Count
}

const (
	minNotice = 5   // bytes in a line
	maxNotice = 300 // bytes in a line
	edgeLines = 250 // lines read at the end of a page, and twice as many at its start; the others are records
)

// The values of [paging.Count.Weight] from which a line is believed to count the matches.
const (
	weakCount   = 1 // only if no strong list contradicts it
	likelyCount = 2 // in the page's content
	sureCount   = 3 // wherever it stands
)

// readNotices lists the page's short lines that are not links. Only those that may announce the
// results are read yet, since most of the others will turn out to be in records.
func readNotices(p *outline.Page, q asked) []notice {
	var notices []notice
	lines, nth := strings.Count(p.Text, "\n"), 0
	at, node := 0, 0
	for line := range strings.SplitSeq(p.Text, "\n") {
		from := at
		at, nth = at+len(line)+1, nth+1
		line = strings.TrimSpace(line)
		if last := len(notices) - 1; last >= 0 && notices[last].end == from && paging.Continues(notices[last].text, line) {
			notices[last] = notice{text: notices[last].text + " " + line, node: notices[last].node, end: at}
			notices[last].read(q)
			continue
		}
		isAmidRecords := nth > 2*edgeLines && nth < lines-edgeLines
		if len(line) < minNotice || len(line) > maxNotice || isAmidRecords {
			continue
		}
		for node+1 < len(p.Nodes) && p.Nodes[node+1].From <= from {
			node++
		}
		n := &p.Nodes[node]
		for n.Parent != nil && n.To < from+len(line) {
			n = n.Parent
		}
		if n.LinkText >= n.Len()-2 || n.Parent != nil && n.Parent.Tag == atom.A {
			continue
		}
		said := notice{text: line, node: n, end: at}
		if n.Hints&outline.Title != 0 || strings.ContainsFunc(line, unicode.IsDigit) {
			said.read(q)
		}
		notices = append(notices, said)
	}
	return notices
}

// read prepares the line's words and its count, once.
func (n *notice) read(q asked) {
	if n.words.Words == nil {
		n.words = q.read(paging.PlainDigits(unquoted(n.text)))
		n.count = paging.ReadCount(n.words)
	}
}

// unquoted drops what a line quotes. That is mostly the query, and not what the site is saying.
func unquoted(line string) string {
	from, to := strings.IndexAny(line, `"“„«`), strings.LastIndexAny(line, `"”“»`)
	if from < 0 || to <= from {
		return line
	}
	return line[:from] + line[to:]
}

// announces reports whether the line counts the results or is their heading.
func (n *notice) announces() bool {
	if n.node.Zone&outline.Chrome != 0 {
		return false
	}
	isOwnCount := n.count.Weight >= sureCount || n.node.LinkText == 0 // A line with a link may count what that leads to.
	if n.count.Total > 0 && !n.count.Bare && isOwnCount {
		return true
	}
	return n.node.Hints&outline.Title != 0 && lang.ResultsHeading.In(n.words.Terms)
}

// bestCount is the surest statement of the number of matches.
func bestCount(notices []notice) paging.Count {
	var best paging.Count
	limit := 0
	for _, n := range notices {
		c := n.count
		if c.Bare || n.node.Zone&outline.Chrome != 0 && c.Weight < sureCount {
			continue
		}
		limit = max(limit, c.Cap)
		// A page may say "0 results in titles" before it counts the others.
		replacesZero := c.Weight >= likelyCount && best.Total == 0 && c.Total > 0
		if c.Weight > best.Weight || replacesZero {
			best = c
		}
	}
	best.Cap = limit
	return best
}

// holds reports whether the line has one of the phrases, and is not in a menu, a sidebar or an advertisement.
func (n *notice) holds(phrases *lang.Concept) bool {
	return n.node.Zone&(outline.Menu|outline.Aside|outline.Advert) == 0 && phrases.In(n.words.Terms)
}

// says returns the first line that holds one of the phrases and does not stand on every answer, or nil.
func (a *answer) says(phrases *lang.Concept) *notice {
	for i := range a.notices {
		if n := &a.notices[i]; n.holds(phrases) && !a.usualText.isOnEveryAnswer(a.asked, n) {
			return n
		}
	}
	return nil
}

// states is like says, but it passes over advice such as "If nothing is found, …", which tells nothing of this
// answer.
func (a *answer) states(phrases *lang.Concept) *notice {
	for i := range a.notices {
		n := &a.notices[i]
		if n.holds(phrases) && !lang.Advice.Opens(n.words.Terms) && !a.usualText.isOnEveryAnswer(a.asked, n) {
			return n
		}
	}
	return nil
}
