package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// wellsByStatus searches 90 wells, of which every third is sealed. It lists only the open ones, unless the
// query has another status.
func wellsByStatus(beside string) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		status, word := "open", ""
		for typed := range strings.FieldsSeq(r.FormValue("q")) {
			if value, ok := strings.CutPrefix(typed, "status:"); ok || typed == "all" {
				status = value
			} else {
				word = typed
			}
		}
		var rows []string
		for i := range 90 {
			name, own := []string{"alder", "birch", "hazel", "rowan"}[i%4], []string{"open", "open", "sealed"}[i%3]
			if (status == "all" || status == own) && strings.Contains(name, word) {
				rows = append(rows, strings.Replace(wellRows(i, i+1), "Spring", name, 1))
			}
		}
		fmt.Fprintf(rw, "<html>%s<p>%d results</p><table>%s%s</table>", beside, len(rows), wellsHead, strings.Join(rows, ""))
	}
}

func TestADefaultFilterIsLiftedByAWordThatTheSiteShows(t *testing.T) {
	const filled = `<form action="/find"><input name="q" value="status:open"><button>Search</button></form>`
	const link = `<a href="/find?q=status%3Aall">Every well</a>`
	for name, test := range map[string]struct{ home, answer string }{
		"beside the box":            {home: boxFor("/find") + `<p>Add <code>status:all</code> for sealed wells.</p>`},
		"as a lone word":            {home: boxFor("/find") + `<p>Enter <strong>all</strong> for sealed wells too.</p>`},
		"in a link":                 {home: filled + link},
		"in a link on the answer":   {home: boxFor("/find"), answer: link},
		"in the help":               {home: boxFor("/find") + `<a href="/help">Help</a>`},
		"with no word for them all": {home: filled + `<a href="/find?q=status:sealed">Sealed</a>`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWeb(map[string]string{
				"/{$}":  "<html>" + test.home,
				"/help": "<html><p>" + strings.Repeat("Type a name. ", 300) + "Try owner:smith, or status:all.</p>",
			})
			w.Handle("/find", wellsByStatus(test.answer))
			results, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
			if len(results) != 90 || summary.Completeness != probe.Proven {
				t.Fatalf("%d records, %s", len(results), summary.Completeness)
			}
			job := hiddenweb.Job{Seeds: []string{}, Recipe: learned(t, summary).Recipe}
			if again, _ := crawl(t, hiddenweb.Config{Fetcher: w}, job); len(again) != 90 {
				t.Errorf("%d records by the learned recipe", len(again))
			}
		})
	}
}
