package response

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
)

// A notice is a short line in which the site may be speaking of the search.
type notice struct {
	text  string
	words lang.Line
	node  *outline.Node // the innermost element that holds it all
	end   int           // of the line, in the page's text
	count paging.Count
}

const (
	maxNotice = 300 // bytes in a line
	edgeLines = 250 // lines read at each end of a page; between them there are only records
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
		if len(line) < 5 || len(line) > maxNotice || nth > 2*edgeLines && nth < lines-edgeLines {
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
	counts := n.count.Total > 0 && !n.count.Bare && (n.count.Weight > 2 || n.node.LinkText == 0)
	return n.node.Zone&outline.Chrome == 0 && (counts || n.node.Hints&outline.Title != 0 && lang.ResultsHeading.In(n.words.Terms))
}

// bestCount is the surest statement of the number of matches.
func bestCount(notices []notice) paging.Count {
	var best paging.Count
	limit := 0
	for _, n := range notices {
		c := n.count
		if c.Bare || n.node.Zone&outline.Chrome != 0 && c.Weight < 3 {
			continue
		}
		limit = max(limit, c.Cap)
		if c.Weight > best.Weight || c.Weight > 1 && best.Total == 0 && c.Total > 0 {
			best = c
		}
	}
	best.Cap = limit
	return best
}

// says returns the first line outside the page's chrome that holds one of the phrases, or nil.
func (a *answer) says(phrases *lang.Concept) *notice {
	for i := range a.notices {
		if n := &a.notices[i]; n.node.Zone&(outline.Menu|outline.Aside|outline.Advert) == 0 && phrases.In(n.words.Terms) && !a.usualText.standing(a.asked, n) {
			return n
		}
	}
	return nil
}

// states is says for what the page tells of this answer, unlike the advice "If nothing is found, …".
func (a *answer) states(phrases *lang.Concept) *notice {
	for i := range a.notices {
		n := &a.notices[i]
		if n.node.Zone&(outline.Menu|outline.Aside|outline.Advert) == 0 && phrases.In(n.words.Terms) && !lang.Advice.Opens(n.words.Terms) &&
			!a.usualText.standing(a.asked, n) {
			return n
		}
	}
	return nil
}
