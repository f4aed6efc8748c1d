package response

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
	"github.com/hiddenweb-go/hiddenweb/response/internal/data"
)

// A page that a script draws often has its first records in that script, as JSON. This file looks for them there when
// the HTML lists none. Menus and settings are kept in the same way, so a list must show that it holds records.

// assignment ends where a script gives a name to what may be JSON.
var assignment = regexp.MustCompile(`[\w$\]]\s*=\s*(?:\{\s*"|\[\s*\{\s*")`)

// readEmbedded reads the longest list of records in the page's scripts. It reports false if there is none.
func readEmbedded(a *answer) (Judgement, bool) {
	var best dataAnswer
	for _, text := range embeddedJSON(a.page.Root) {
		x := *a.Exchange
		x.Body = []byte(text)
		found := dataAnswer{Exchange: &x, format: jsonFormat, rules: a.rules}
		if found.parse() != nil {
			continue // most scripts are not JSON
		}
		if found.findList(); len(found.list.Rows) > len(best.list.Rows) && found.plainlyListsRecords() {
			best = found
		}
	}
	if best.Exchange == nil {
		return Judgement{}, false
	}
	out := best.results()
	hasMore := out.Total > out.Rows || best.envelope.find(lang.JSONMore.Entries(), true) == "true"
	out.Stuck = hasMore && out.Next == nil
	return out, true
}

// embeddedJSON are the texts of a page's scripts, from each place where JSON may begin.
func embeddedJSON(root *html.Node) (texts []string) {
	const most = 16
	for n := range root.Descendants() {
		if n.DataAtom != atom.Script || n.FirstChild == nil {
			continue
		}
		switch text, kind := n.FirstChild.Data, dom.Attr(n, "type"); {
		case strings.Contains(kind, "ld+json"): // it describes the page
		case strings.Contains(kind, "json"):
			texts = append(texts, text)
		default:
			for _, at := range assignment.FindAllStringIndex(text, most) {
				texts = append(texts, text[at[0]+strings.IndexAny(text[at[0]:], "{["):])
			}
		}
	}
	return texts[:min(len(texts), most)]
}

// plainlyListsRecords tells records from a menu. They have more than a name and an address, and they are
// counted, or hold what was asked for, or are many and stand where records usually do.
func (a dataAnswer) plainlyListsRecords() bool {
	const fewestFields, many = 3, 10
	if a.rules.paths.records != nil {
		return true
	}
	rows, asked := a.list.Rows, readAsked(a.Exchange)
	if len(data.Unwrapped(data.Lasting(rows[0].Values))) < fewestFields {
		return false
	}
	if a.total.IsStated && a.list.IsExpected {
		return true
	}
	if len(asked.terms) == 0 {
		return len(rows) >= many && a.list.IsExpected
	}
	return !slices.ContainsFunc(rows, func(row data.Row) bool {
		values := object{}
		values.add("", row.Values, true)
		return !asked.in(values.text())
	})
}
