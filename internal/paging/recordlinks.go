package paging

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// A box of recent items may list records by their numbers, which then look just like a row of page numbers.
// This file tells the two apart.

// numbersRecord reports whether a link such as "2" is the number of a record and not of a page.
func (g *gate) numbersRecord(c control) bool {
	if pageNumber(c.label) == 0 || !isPlainLink(c.node) || inPagerZone(c.node) {
		return false
	}
	r := g.requests.visit(c.node.Href)
	if r == nil {
		return false
	}
	r.complete(c)
	if g.search.addsPosition(r) {
		return false
	}
	if model := g.records.link; model != nil && isBuiltAlike(r.request.URL, g.page.Resolve(model.Href)) {
		return true
	}
	// If it is not built like a record's address, it must lead out of the search and open a row of words.
	leavesSearch := hasRecordKey(g.search.changes(r)) || !g.search.staysOnPath(r.request.URL) && !g.search.carriesQuery(r)
	return leavesSearch && opensRow(g.page, c.node)
}

// hasRecordKey reports whether there is a parameter such as "id".
func hasRecordKey(parameters url.Values) bool {
	for name := range parameters {
		if lang.RecordParameter.Has(strings.ToLower(name)) {
			return true
		}
	}
	return false
}

// isBuiltAlike reports whether two addresses differ only in their paths' numbers and their parameters' values.
func isBuiltAlike(a, b string) bool {
	namesOf := func(address string) []string { return slices.Sorted(maps.Keys(weburl.Parameters(address))) }
	return words.WithoutDigits(weburl.PlainPath(a)) == words.WithoutDigits(weburl.PlainPath(b)) && slices.Equal(namesOf(a), namesOf(b))
}

// opensRow reports whether a link begins a row or an item that goes on with words. A page number is
// followed at most by a hint in brackets, such as "(current)".
func opensRow(p *outline.Page, link *outline.Node) bool {
	for n := link.Parent; n != nil && strings.TrimSpace(p.Text[n.From:link.From]) == ""; n = n.Parent {
		if n.Tag == atom.Tr || n.Tag == atom.Li {
			rest := strings.TrimSpace(p.Text[link.To:n.To])
			return rest != "" && unicode.IsLetter([]rune(rest)[0])
		}
	}
	return false
}
