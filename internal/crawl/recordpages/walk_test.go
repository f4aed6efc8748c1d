package recordpages

import (
	"errors"
	"fmt"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/scan"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestWalkEnds(t *testing.T) {
	const home, table = "http://amt.test/fall?id=7", `<h1>Fall 7</h1><table><tr><th>Nr<th>Tag<tr><td>%d<td>Montag</table>`
	const postback = `<form method="post" action="/fall?id=7"><input type="hidden" name="__VIEWSTATE" value="s"><input type="hidden" name="__EVENTTARGET">
		<input type="hidden" name="__EVENTARGUMENT">` + table + `<a href="javascript:__doPostBack('grid','Page$Next')">Next</a></form>`
	for name, c := range map[string]struct {
		body func(page int) string
		rows int
		end  error
	}{
		"an endless pager":         {func(n int) string { return fmt.Sprintf(table+`<a href="?id=7&page=%d">Next</a>`, n, n+1) }, MaxPages + 1, ErrTooLong},
		"a last page that repeats": {func(n int) string { return fmt.Sprintf(table+`<a href="?id=7&page=%d">Next</a>`, min(n, 3), n+1) }, 3, nil},
		"a postback":               {func(n int) string { return fmt.Sprintf(postback, min(n, 3)) }, 3, nil},
		"a script": {func(n int) string {
			return fmt.Sprintf(table+`<p class="pager"><a href="#" onclick="grid.on()">Next</a>`, n)
		}, 1, ErrScript},
		"the next record": {func(n int) string {
			return fmt.Sprintf(table+`<dl><dt>Ort<dd>%s</dl><a href="?id=7&page=%d">Next</a>`, n, []string{"Nord", "Süd"}[min(n-1, 1)], n+1)
		}, 1, nil},
	} {
		fetch := func(request formmodel.Request, number int) Page {
			x := &response.Exchange{URL: request.URL, Request: request, Body: []byte(c.body(number))}
			read, err := response.Judge{}.Details(t.Context(), response.Record{}, x)
			if err != nil {
				t.Fatal(err)
			}
			return Page{x, scan.Read(x.URL, "", x.Body), read}
		}
		first := fetch(formmodel.Request{Method: "GET", URL: home}, 1)
		walk := Begin(first.Read, first, nil)
		step, ok, end := walk.Next()
		for ; ok; step, ok, end = walk.Next() {
			if err := walk.Add(step, fetch(step.Request, step.number)); err != nil {
				t.Fatal(name, err)
			}
		}
		if tables := walk.Record().Tables; !errors.Is(end, c.end) || len(tables) != 1 || len(tables[0].Rows) != c.rows {
			t.Errorf("%s: got %v and %v, want %d rows and %v", name, tables, end, c.rows, c.end)
		}
	}
}
