package region

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

// holdsQuery reports whether a word of the query is near an item's start.
func (f *finder) holdsQuery(it Item) bool {
	const start = 600 // bytes: a title and its excerpt
	return len(f.prior.Terms) > 0 && containsAny(f.lower[it.First.From:min(it.Last.To, it.First.From+start)], f.prior.Terms)
}

// lowerInPlace is text in lower case, but for the few letters whose length that would change.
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

// searchesAgain holds for a link that asks for a search term again, here or in this page's own
// way elsewhere: a facet, a sort order, a tab or a related search.
func (f *finder) searchesAgain(href string) bool {
	path, query, ok := strings.Cut(href, "?")
	if !ok || len(f.prior.Terms) == 0 {
		return false
	}
	here, asked, _ := strings.Cut(f.URL, "?")
	if !strings.HasSuffix(here, path) {
		return query == asked && lang.SearchTab.Has(path[strings.LastIndexByte(path, '/')+1:])
	}
	found := false
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if lang.RecordParameter.Has(strings.ToLower(name)) && !strings.Contains("&"+asked+"&", "&"+pair+"&") {
			return false // one script serves searches and records
		}
		found = found || containsAny(strings.ToLower(value), f.prior.Terms) && strings.Contains("&"+asked, "&"+name+"=")
	}
	return found
}
