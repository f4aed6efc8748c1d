package e2e

import (
	"fmt"
	"net/http"
	"strconv"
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

func TestEveryTabOfAnAnswerIsRead(t *testing.T) {
	const trees, pageSize = 47, 10
	for _, current := range []int{0, 23} {
		w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
			if r.FormValue("q") != "" {
				fmt.Fprint(rw, "<html>No results found.")
				return
			}
			from, to, classes := 0, current, []any{"active", ""}
			if r.FormValue("tab") == "old" {
				from, to, classes = current, trees, []any{"", "active"}
			}
			fmt.Fprintf(rw, `<html><div><a class=%q href="?q=">Standing (%[3]d)</a> <a class=%[2]q href="?q=&tab=old">Felled (%[4]d)</a></div>`,
				append(classes, current, trees-current)...)
			if from == to {
				fmt.Fprint(rw, "<p>No results found.")
				return
			}
			skip, _ := strconv.Atoi(r.FormValue("skip"))
			fmt.Fprintf(rw, "<p>%d results</p>", to-from)
			writeTrees(rw, from+skip, min(from+skip+pageSize, to))
			if from+skip+pageSize < to {
				fmt.Fprintf(rw, `<a href="?q=&tab=%s&skip=%d">Next</a>`, r.FormValue("tab"), skip+pageSize)
			}
		})
		// No word finds anything here, so nothing can show that the longest answer was not capped.
		if results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{}); len(results) != trees || summary.Completeness != probe.Estimated {
			t.Errorf("%d in the first tab: %d records, %s: %v", current, len(results), summary.Completeness, summary.Err())
		}
	}
}
