package paging

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// numbersRecord reports whether a link such as "2" is the number of a record and not of a page. Outside the
// list, as in a box of recent items, its address is still built like those of the records. Or it stands in
// a row of its own with words, and leads out of the search.
func (g *Pager) numbersRecord(c control) bool {
	if pageNumber(c.label) == 0 || !isPlainLink(c.node) || c.node.Zone&outline.Pager != 0 {
		return false
	}
	t := g.visit(c.node.Href)
	if t == nil {
		return false
	}
	if t.sent = parameters(t.request); g.namesPosition(t) {
		return false
	}
	if model := g.answer.RecordLink; model != nil && isBuiltAlike(t.request.URL, g.page.Resolve(model.Href)) {
		return true
	}
	hasKey := slices.ContainsFunc(slices.Collect(maps.Keys(g.changes(t))), func(name string) bool { return lang.RecordParameter.Has(strings.ToLower(name)) })
	return (hasKey || !g.staysOnPath(t.request.URL) && !g.carriesQuery(t)) && g.opensRow(c.node)
}

// isBuiltAlike reports whether two addresses differ only in their paths' numbers and their parameters' values.
func isBuiltAlike(a, b string) bool {
	namesOf := func(address string) []string { return slices.Sorted(maps.Keys(weburl.Parameters(address))) }
	return words.WithoutDigits(pathOf(a)) == words.WithoutDigits(pathOf(b)) && slices.Equal(namesOf(a), namesOf(b))
}

// opensRow reports whether a link begins a row or an item that goes on with words. A pager's words are links, or hidden hints such as "(current)".
func (g *Pager) opensRow(link *outline.Node) bool {
	for n := link.Parent; n != nil && strings.TrimSpace(g.page.Text[n.From:link.From]) == ""; n = n.Parent {
		if n.Tag == atom.Tr || n.Tag == atom.Li {
			rest := strings.TrimSpace(g.page.Text[link.To:n.To])
			return rest != "" && unicode.IsLetter([]rune(rest)[0])
		}
	}
	return false
}
