package response

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// This file reads a listed record's text, without the parts that belong to the list and not to the record.

// text is the text of the list's nth record, up to end, without its rank and its "read more" link.
func (l rowList) text(nth, end int) string {
	item := l.items[nth]
	from := item.First.From + l.rankLength(nth)
	for i := item.Last.End - 1; i > item.First.Index; i-- {
		n := &l.page.Nodes[i]
		if n.From <= from || !repeatsLink(n, item.Link) {
			continue
		}
		if lang.ReadOn.Opens(lang.Read(l.page.Raw(n)).Terms) {
			return outline.Line(strings.TrimSpace(l.page.Text[from:n.From]) + " " + strings.TrimSpace(l.page.Text[n.To:end]))
		}
	}
	return outline.Line(l.page.Text[from:end])
}

// repeatsLink reports whether an element is a second link to the page that a record's main link leads to.
func repeatsLink(n, main *outline.Node) bool {
	if n.Href == "" || main == nil || n == main {
		return false
	}
	return n.Href == main.Href || strings.HasPrefix(n.Href, main.Href+"#")
}

// maxRankText is the most text, in bytes, that a rank such as "[1234]" takes up before a link.
const maxRankText = 12

// rankLength is the length of the rank that opens the nth record, or 0. A rank is a number before
// the main link that counts on from a neighbour's, or a lone record's 1.
func (l rowList) rankLength(nth int) int {
	rank := func(i int) (value, length int) {
		if i < 0 || i >= len(l.items) {
			return 0, 0
		}
		item := l.items[i]
		if item.Link == nil || item.First.Tag == atom.Tr {
			return 0, 0
		}
		if length := item.Link.From - item.First.From; length <= 0 || length > maxRankText {
			return 0, 0
		}
		before := l.page.Text[item.First.From:item.Link.From]
		value, _ = strconv.Atoi(strings.Trim(before, "#[.)] \n")) // 0 if it is no number
		return value, len(before)
	}
	value, length := rank(nth)
	if value == 0 {
		return 0
	}
	previous, _ := rank(nth - 1)
	if next, _ := rank(nth + 1); value == previous+1 || value == next-1 {
		return length
	}
	return 0
}
