package response

import (
	"hash/fnv"
	"strings"
	"unicode"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

// What a site says on every answer is no news. "Enter at least three letters" above each list of results is advice,
// not a refusal. This file remembers the wording of a form's answers, so that the verdict can tell what is new on a
// page, in any language.

// wordingMemory counts the lines that a form's first pages of results have had around their records.
type wordingMemory struct {
	answers      int            // first pages that had results beyond doubt
	withoutQuery int            // those whose records did not show the query
	lines        map[uint64]int // on how many of them the site said each line, by its [wording]
}

// maxLines bounds the lines that are remembered.
const maxLines = 2048

// learn takes in a first page whose list is beyond doubt.
func (m *wordingMemory) learn(a *answer) {
	if m.lines == nil {
		m.lines = map[uint64]int{}
	}
	m.answers++
	if a.list.Matching == 0 && len(a.asked.terms) > 0 {
		m.withoutQuery++
	}
	for line := range wordingOfLines(a) {
		if m.lines[line] > 0 || len(m.lines) < maxLines {
			m.lines[line]++
		}
	}
}

// isOnEveryAnswer reports whether a line was on every page of results, so that it is no news.
func (m *wordingMemory) isOnEveryAnswer(q asked, n *notice) bool {
	if m == nil {
		return false
	}
	// It takes two answers to tell, but an error message is no news once it has come with results at all.
	hasSeenEnough := m.answers > 1 || m.answers == 1 && n.node.Zone&outline.Alert != 0
	return hasSeenEnough && m.lines[wording(q, n)] == m.answers
}

// showsSuggestions tells suggestions from matches in any language. It takes three signs together. First, the form's
// matches show the query, and this list does not. Second, the page says something new. Third, the list is in a new
// place, or a line is missing that has always come with results.
func (m *wordingMemory) showsSuggestions(a *answer) bool {
	if !m.matchesShowQuery() || len(a.asked.terms) == 0 || a.list.Matching > 0 {
		return false
	}
	// Suggestions come several at a time, on a first page that counts no matches.
	if len(a.list.Items) < 2 || a.Page > 1 || a.count.Total > 0 {
		return false
	}
	said, news, missing := wordingOfLines(a), false, !a.layout.knows(a.list)
	for line := range said {
		news = news || m.lines[line] == 0
	}
	for line, times := range m.lines {
		missing = missing || times == m.answers && !said[line]
	}
	return news && missing
}

// matchesShowQuery reports whether the records have shown the query's words on at least nine answers in ten.
func (m *wordingMemory) matchesShowQuery() bool {
	return m != nil && m.answers >= 2 && m.withoutQuery*10 <= m.answers
}

// wordingOfLines is the set of lines that the page has outside its records and sidebars.
func wordingOfLines(a *answer) map[uint64]bool {
	lines := map[uint64]bool{}
	for i := range a.notices {
		if n := &a.notices[i]; n.node.Zone&(outline.Menu|outline.Aside) == 0 {
			lines[wording(a.asked, n)] = true
		}
	}
	return lines
}

// wording identifies a line by what stays the same between queries: all but numbers and the query.
func wording(q asked, n *notice) uint64 {
	text := strings.ToLower(unquoted(n.text))
	for _, term := range q.terms {
		text = strings.ReplaceAll(text, term, "")
	}
	return hashText(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
}

func hashText(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(strings.TrimSpace(text)))
	return h.Sum64()
}

// pageLook is a hash that is the same for pages that say the same, apart from their numbers and from what was asked.
// A crawl uses it to compare a page with the answer to a query that is known to match nothing.
func pageLook(a *answer) (sum uint64) {
	asked := askedWithChoices(a.Exchange, a.asked)
	lines := map[uint64]bool{}
	for i := range a.notices {
		n := &a.notices[i]
		if n.node.Zone&(outline.Chrome|outline.Aside) != 0 {
			continue
		}
		if line := wording(echoedIn(a.Exchange, n.text, asked), n); !lines[line] {
			lines[line] = true
			sum += line
		}
	}
	return sum
}
