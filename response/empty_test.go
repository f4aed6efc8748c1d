package response_test

import (
	"net/http"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// register is a table whose rows do not show the query.
func register(rows int) string {
	return `<table><tr><th>Nafn<th>Staður<th>Staða` + each(rows, `<tr><td><a href="/item/@">Fyrirtæki númer @</a><td>Akureyri<td>Virkt`) + `</table>`
}

func TestAListOutweighsWordsForNoMatch(t *testing.T) {
	const refine = `<p>Pesquisar no resultado</p>` // "search in the result"
	for name, tt := range map[string]struct {
		content string
		records int
	}{
		"a table":         {refine + register(50), 50},
		"a short table":   {refine + register(3), 3},
		"a long list":     {refine + each(50, product), 50},
		"a paged list":    {refine + each(8, product) + `<p><b>1</b> <a href="?q=elm&page=2">2</a> <a href="?q=elm&page=3">3</a>`, 8},
		"a counted list":  {`<p>302 results found</p><p>No records selected</p>` + each(8, product), 8},
		"a count of zero": {`<p>0 results selected</p>` + register(50), 50},
		"suggestions":     {`<p>No results.</p><h2>Vinsælt</h2>` + each(30, product), 0},
		"another query's": {`<p>No results.</p><p>Try <a href="?q=elms">elms</a> (302 results)</p>` + each(8, product), 0},
	} {
		if j := judge(t, asked("elm", tt.content, nil)); len(j.Records) != tt.records {
			t.Errorf("%s: %s (%s) with %d records, want %d", name, j.Verdict, j.Reason, len(j.Records), tt.records)
		}
	}
	if j := judge(t, asked("elm", `<p>302 results found</p><p>No records selected</p>`, nil)); j.Cause != response.Unrecognised {
		t.Errorf("a page that counts matches and lists none is %s (%s)", j.Verdict, j.Reason)
	}
}

func TestStatusNotFound(t *testing.T) {
	const filledForm = `<form action=/search><input name=q value=elm></form>`
	for _, tt := range []struct {
		content string
		page    int
		want    string
	}{
		{`<p>No match.</p>`, 1, "empty"},
		{`<p>Keine Treffer.</p>`, 1, "empty"},
		{filledForm + `<p>Ekkert fannst.</p>`, 1, "empty, unrecognised"},
		{`<p>Ekkert fannst fyrir „elm“.</p>`, 1, "empty, unrecognised"},
		{filledForm + `<p>Ekkert fannst.</p>`, 2, "error"},
		{filledForm + `<h1>Page not found</h1>`, 1, "error"},
		{`<h1>Página não encontrada</h1>`, 1, "error"},
		{`<h1>Nothing found</h1>`, 2, "error"},
		{`<p>Slóðin /search?q=elm er ekki til.</p>`, 1, "error"},
		{``, 1, "error"},
	} {
		x := asked("elm", tt.content, nil)
		x.Status, x.Page = http.StatusNotFound, tt.page
		j := judge(t, x)
		got := string(j.Verdict)
		if j.Cause == response.Unrecognised {
			got += ", unrecognised"
		}
		if got != tt.want {
			t.Errorf("%s on page %d: %s, want %s", tt.content, tt.page, got, tt.want)
		}
	}
}
