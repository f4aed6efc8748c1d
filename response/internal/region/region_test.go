package region

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
)

func outlineOf(t *testing.T, markup string) *outline.Page {
	t.Helper()
	doc, err := dom.Parse("http://site.test/find?q=oak&page=2", "", []byte(markup))
	if err != nil {
		t.Fatal(err)
	}
	return outline.New(doc)
}

func repeat(markup string, n int) (all string) {
	for i := range n {
		all += strings.ReplaceAll(markup, "#", strconv.Itoa(i+1))
	}
	return all
}

func TestFind(t *testing.T) {
	menu := "<nav><ul>" + repeat(`<li><a href="/m#">Section #</a>`, 12) + "</ul></nav>"
	for _, tt := range []struct {
		name, markup string
		items        int
		first, link  string
	}{
		{"cards", repeat(`<div><h3><a href="/r#">Oak tree #</a></h3><p>By <a href="/u">Ann</a></p></div>`, 4), 4, "Oak tree 1 By Ann", "/r1"},
		{"terms and definitions", "<dl>" + repeat(`<dt><a href="/r#">Oak tree #</a><dd>A tall one.`, 3) + "</dl>", 3, "Oak tree 1 A tall one.", "/r1"},
		{"rows with no link", "<table><tr><th>Name<th>Town" + repeat(`<tr><td>Oak #<td>Ely`, 5) + "</table>", 5, "Oak 1 Ely", ""},
		{"two rows a record", "<table>" + repeat(`<tr><td>#<td><a href="/r#">Oak tree #</a><tr><td colspan=2>A tall one.`, 3) + "</table>", 3, "1 Oak tree 1 A tall one.", "/r1"},
		{"one record", `<div class="result"><h3><a href="/r1">Oak tree 1</a></h3><p>A tall one.</p></div>`, 1, "Oak tree 1 A tall one.", "/r1"},
	} {
		p := outlineOf(t, menu+tt.markup)
		items := Find(p, Prior{Terms: []string{"oak"}}).Items
		if len(items) != tt.items {
			t.Errorf("%s: %d items, want %d", tt.name, len(items), tt.items)
			continue
		}
		link := ""
		if items[0].Link != nil {
			link = items[0].Link.Href
		}
		if text := outline.Line(p.Text[items[0].First.From:items[0].Last.To]); text != tt.first || link != tt.link {
			t.Errorf("%s: the first is %q, with the link %q", tt.name, text, link)
		}
	}
}

func TestExplainNamesTheSignals(t *testing.T) {
	candidates := Explain(outlineOf(t, "<nav>"+repeat(`<a href="/m#">Section #</a>`, 5)+"</nav>"), Prior{})
	if len(candidates) == 0 || !slices.Contains(candidates[0].Signals, "in a menu ×0.1") {
		t.Errorf("got %+v", candidates)
	}
}
