package paging

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/lang"
)

func outlineOf(t *testing.T, markup string) *outline.Page {
	t.Helper()
	doc, err := dom.Parse("http://site.test/find?q=oak&page=2", "", []byte(markup))
	if err != nil {
		t.Fatal(err)
	}
	return outline.New(doc)
}

func describe(r *formmodel.Request) string {
	if r == nil {
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(r.URL, "http://site.test") + " " + string(r.Body))
}

func TestNext(t *testing.T) {
	for markup, want := range map[string]string{
		`<a href="?q=oak&page=1">Previous</a> <a href="?q=oak&page=3">Next</a>`:                             "/find?q=oak&page=3",
		`<a href="?q=oak&p=1">1</a> 2 <a href="?q=oak&p=3">3</a> <a href="?q=oak&p=4">4</a>`:                "/find?q=oak&p=3",
		`<form><input type=hidden name=q value=oak><button name=page value=3>Weiter</button></form>`:        "/find?q=oak&page=3",
		`<form method=post action=/find><a href="javascript:__doPostBack('grid','Page$3')">Next</a></form>`: "/find __EVENTTARGET=grid&__EVENTARGUMENT=Page%243",
		`<a href="/calendar?m=5">Next month</a>`:                                                            "",
		`<a class="disabled" href="?q=oak&page=3">Next</a>`:                                                 "",
	} {
		got := ""
		for _, c := range Read(outlineOf(t, markup), Answer{Page: 2, InRecord: func(*outline.Node) bool { return false }}).Candidates() {
			got = cmp.Or(got, describe(c.Request))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestTheLastRecordsDateIsNoPageNumber(t *testing.T) {
	page := outlineOf(t, `<table><tr><td>Ash<td>2014-05-02</table><p><a href="?q=oak&p=3">3</a> <b>4</b> <a href="?q=oak&p=5">5</a>`)
	row := &page.Nodes[slices.IndexFunc(page.Nodes, func(n outline.Node) bool { return n.Tag == atom.Tr })]
	candidates := Read(page, Answer{Page: 4, First: row, Last: row, InRecord: func(*outline.Node) bool { return false }}).Candidates()
	if len(candidates) == 0 || describe(candidates[0].Request) != "/find?q=oak&p=5" {
		t.Errorf("got %+v, want the fifth page first", candidates)
	}
}

func TestReadCount(t *testing.T) {
	for line, want := range map[string]Count{
		"Results 21-40 of 1,204":                   {Total: 1204, Shown: 20, Last: 40},
		"About 300 results":                        {Total: 300, Approximate: true},
		"Showing the first 100 of 250 results":     {Total: 250, Cap: 100},
		"Results: 100 of 9329":                     {Total: 9329, Shown: 100},
		"100 of 9329":                              {Total: 9329, Shown: 100, Bare: true},
		"Treffer 1 - 50 von 3325":                  {Total: 3325, Shown: 50, Last: 50},
		"Results (412)":                            {Total: 412},
		"Search results (412)":                     {Total: 412},
		"Liczba wyników: 412":                      {Total: 412},
		"Es wurden 130 Verfahren gefunden.":        {Total: 130},
		"Visar 25 av 300 träffar.":                 {Total: 300, Shown: 25},
		"Only 3 results found":                     {Total: 3},
		"17 of 9,000 documents matched the query.": {Total: 17},
		"Results 21 - 40":                          {},
		"Plus de 1 000 résultats":                  {Total: 1000, Approximate: true},
		"Mehr als 200 Treffer":                     {Total: 200, Approximate: true},
		"Only the first 40 are shown.":             {Cap: 40},
		"95 results. Only the first 40 are shown.": {Total: 95, Cap: 40},
		"Your search matched more than 40 records. Only the first 40 are displayed.": {Total: 40, Approximate: true, Cap: 40},
		"Seuls les 20 premiers résultats sont affichés.":                             {Cap: 20},
		"95 resultados. Solo se muestran los 40 primeros.":                           {Total: 95, Cap: 40},
		"La ricerca ha prodotto 95 risultati. Sono consultabili solo i primi 50.":    {Total: 95, Cap: 50},
		"Es werden max. 100 Treffer angezeigt.":                                      {Cap: 100},
		"Alleen de eerste 50 worden getoond.":                                        {Cap: 50},
		"Results are limited to 500.":                                                {Cap: 500},
		"A maximum of 50 results per page":                                           {},
		"Enter at least the first 2 letters of the name.":                            {},
		"Only the first 200 characters are shown.":                                   {},
		"Page 2 of 7": {},
	} {
		got := ReadCount(lang.Read(line))
		got.Weight = 0
		if got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestLearn(t *testing.T) {
	const api = "http://site.test/api?q=oak"
	for _, tt := range []struct{ second, body, third string }{
		{"&page=2", "", "/api?page=3&q=oak"},
		{"&from=10", "", "/api?from=20&q=oak"},
		{"&after=ab", `{"at": "cd"}`, "/api?after=cd&q=oak"},
	} {
		learned := Learn(Page{api, []byte(`{"at": "ab"}`)}, api+tt.second, nil, 10)
		if got := describe(learned.Next(Page{api + tt.second, []byte(tt.body)}, 2, 10, false, nil)); got != tt.third {
			t.Errorf("%s: got %q, want %q", tt.second, got, tt.third)
		}
	}
}
