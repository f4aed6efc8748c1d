package response_test

import (
	"net/http"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestAnExportIsUsedOnlyIfItHasThePagesRows(t *testing.T) {
	const capped = `<p>4 results. Only the first 3 are shown. <a href="/search.csv?q=oak">All as CSV</a></p>
		<table><tr><th>Name<th>Town<tr><td><a href="/r/1">Oak Hall</a><td>York<tr><td><a href="/r/2">Oak Mill</a><td>Hull
		<tr><td><a href="/r/3">Oak Farm</a><td>Bath</table>`
	for export, want := range map[string]int{
		"town,name\nYork,Oak Hall\nHull,Oak Mill\nBath,Oak Farm\nEly,Oak Barn\n":               4,
		"town,name\nYORK,Oak Hall\nHULL,Oak Mill\nBATH,Oak Farm\nELY,Oak Barn\n":               0,
		"town,name\nYork,Oak Hall\nHull,Oak Mill\nBath,Oak Farm\nEly,Oak Barn\nEly,Ash Barn\n": 0,
	} {
		memory := &response.Memory{}
		first := asked("oak", capped, memory)
		first.Page = 1
		page := judge(t, first)
		if page.Larger == nil {
			t.Fatalf("no export is offered: %+v", page)
		}
		x := inJSON(export, memory)
		x.Request, x.Page, x.Header = *page.Larger, 1, http.Header{"Content-Type": {"text/csv"}}
		got := judge(t, x).Records
		if len(got) != want || want > 0 && got[0].ID != page.Records[0].ID {
			t.Errorf("%q: got %v, want %d records with the page's IDs", export, got, want)
		}
	}
}
