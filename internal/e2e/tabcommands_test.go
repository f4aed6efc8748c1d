package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

func TestACommandAmongTabsIsNotGivenForEveryRecord(t *testing.T) {
	for label, most := range map[string]int{"Antrag zurückziehen": 0, "Bevaka": 0, "Zorbify": 1} {
		w := answeredBy(searchBox, firstTrees(6))
		page := func(rw http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(rw, `<html><h1>Tree %[1]s</h1><ul class=tabs><li class=active><a href="/tree/%[1]s">Data</a><li><a href="/tree/%[1]s/z">%[2]s</a></ul>
				<dl><dt>Girth<dd>%[1]s0 cm<dt>Soil<dd>Clay</dl>`, r.PathValue("id"), label)
		}
		w.HandleFunc("/tree/{id}", page)
		w.HandleFunc("/tree/{id}/z", htmlPage("<p>OK</p>"))
		results, _ := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Details: true})
		if sent := len(w.hits("/z")); len(results) != 6 || sent != most {
			t.Errorf("%s: followed %d times for %d records, want %d", label, sent, len(results), most)
		}
	}
}
