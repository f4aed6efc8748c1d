package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func TestAListThatIsLeftUnreadIsAGap(t *testing.T) {
	w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		fmt.Fprint(rw, "<html><h2>Trees</h2><p>7 results</p>")
		writeTrees(rw, 0, 7)
		fmt.Fprint(rw, `<h2>Shrubs</h2><p>2 results</p><ol><li><a href="/shrub/1">Hazel</a>, tall<li><a href="/shrub/2">Box</a>, low</ol>`)
	})
	results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if err := summary.Err(); summary.Completeness != probe.Incomplete || !strings.Contains(fmt.Sprint(err), "(7 of 9 read): the answer has a further list") {
		t.Errorf("%d records, %s: %v", len(results), summary.Completeness, err)
	}
}
