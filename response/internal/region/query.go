package region

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// Records tend to show the words that were searched for. Links that send those words again are no records,
// though they show them too. This file looks for the words in both ways.

// query is the words that were searched for, and the page in which they are looked for.
type query struct {
	terms     []string // in lower case
	pageURL   string
	lowerText string // the page's text in lower case; empty if there are no terms
}

func newQuery(p *outline.Page, terms []string) query {
	if len(terms) == 0 {
		return query{}
	}
	return query{terms: terms, pageURL: p.URL, lowerText: lowerInPlace(p.Text)}
}

// isIn reports whether a word of the query is near an item's start.
func (q *query) isIn(it Item) bool {
	const start = 600 // bytes: a title and its excerpt
	return len(q.terms) > 0 && containsAny(q.lowerText[it.First.From:min(it.Last.To, it.First.From+start)], q.terms)
}

// lowerInPlace is text in lower case, but for the few letters whose length that would change.
// So every word stays at the place that it has in the page's text.
func lowerInPlace(text string) string {
	lower := []byte(text)
	for i, r := range text {
		if small := unicode.ToLower(r); small != r && utf8.RuneLen(small) == utf8.RuneLen(r) {
			utf8.EncodeRune(lower[i:], small)
		}
	}
	return string(lower)
}

func containsAny(text string, terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(text, term) })
}

// isRepeatedBy reports whether a link asks for a search term again, as a facet, a sort order, a tab or a
// related search does.
func (q *query) isRepeatedBy(href string) bool {
	path, sent, ok := strings.Cut(href, "?")
	if !ok || len(q.terms) == 0 {
		return false
	}
	here, asked, _ := strings.Cut(q.pageURL, "?")
	if !strings.HasSuffix(here, path) {
		// A record's link may carry the query too, so on another path it must be a tab such as "/images".
		return sent == asked && lang.SearchTab.Has(path[strings.LastIndexByte(path, '/')+1:])
	}
	repeats := false
	for pair := range strings.SplitSeq(sent, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if lang.RecordParameter.Has(strings.ToLower(name)) && !strings.Contains("&"+asked+"&", "&"+pair+"&") {
			return false // One script serves both searches and records, and this link adds a record's key.
		}
		repeats = repeats || containsAny(strings.ToLower(value), q.terms) && strings.Contains("&"+asked, "&"+name+"=")
	}
	return repeats
}
