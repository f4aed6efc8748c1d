package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func TestACappedSearchIsNotSplitByItsCommands(t *testing.T) {
	const form = `<form action=/search><label>Nazwa <input name=q></label><label>Operacja <select name=op><option value=1>Pokaż
		<option value=2>Usuń znalezione<option value=3>Przenieś</select></label><button>Szukaj</button></form>`
	const records, limit = 120, 30
	towns, trades := strings.Fields("Gdynia Radom Opole Kielce Sopot Lublin Tychy Elk"), strings.Fields("Piekarnia Huta Browar Drukarnia Stolarnia Apteka Cegielnia")
	w := answeredBy("<meta charset=utf-8>"+form, func(rw http.ResponseWriter, r *http.Request) {
		if op := r.FormValue("op"); op != "1" {
			t.Errorf("operation %q was sent", op)
		}
		var rows []string
		for i := range records {
			ref, trade, town := fmt.Sprint("RX-", 10000+i*613), trades[i%len(trades)], towns[i%len(towns)]
			if strings.Contains(strings.ToLower(ref+" "+trade+" "+town), strings.ToLower(r.FormValue("q"))) {
				rows = append(rows, fmt.Sprintf(`<tr><td><a href="/record/%d">%s</a><td>%s<td>%s`, i, ref, trade, town))
			}
		}
		fmt.Fprintf(rw, "<html><p>%d results found</p><table><tr><th>Number<th>Trade<th>Town%s</table>", len(rows), strings.Join(rows[:min(limit, len(rows))], ""))
	})
	if results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != records {
		t.Errorf("%d records of %d: %v", len(results), records, summary.Err())
	}
}
