package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func TestASummarysErrorSaysWhatIsMissing(t *testing.T) {
	brokenOff := func(rw http.ResponseWriter, r *http.Request) {
		switch {
		case r.FormValue("q") != "":
			fmt.Fprint(rw, "<html>No results found.")
		case r.FormValue("page") != "":
			http.Error(rw, "broken", http.StatusInternalServerError)
		default:
			writeTrees(rw, 0, 7)
			fmt.Fprint(rw, `<p>Results 1 - 7 of 13</p><a rel=next href="/search?page=2">Next</a>`)
		}
	}
	for name, tc := range map[string]struct {
		site   *web
		budget int
		want   probe.Completeness
		says   string
	}{
		"everything":        {site: treesBeside("", 24), want: probe.Proven},
		"an unchecked list": {site: answeredBy(searchBox, firstTrees(13)), want: probe.Estimated},
		"a page that fails": {site: answeredBy(searchBox, brokenOff), want: probe.Incomplete, says: "page 2: a page failed (7 of 13 read)"},
		"a spent budget":    {site: answeredBy(searchBox, firstTrees(13)), budget: 2, want: probe.Incomplete, says: "budget"},
		"no form":           {site: answeredBy("", firstTrees(13)), want: probe.Unknown, says: "nothing shows how many"},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, summary := crawl(t, hiddenweb.Config{Fetcher: tc.site}, hiddenweb.Job{MaxRequests: tc.budget})
			err := summary.Err()
			if summary.Completeness != tc.want || errors.Is(err, hiddenweb.ErrIncomplete) != (tc.says != "") || !strings.Contains(fmt.Sprint(err), tc.says) {
				t.Errorf("%s: got %s and the error %v; want %s and %q", name, summary.Completeness, err, tc.want, tc.says)
			}
		})
	}
}

func TestAFormThatStoresItsQueriesIsLeft(t *testing.T) {
	var stored []string
	w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		if word := r.FormValue("q"); word != "" {
			stored = append(stored, word)
		}
		fmt.Fprint(rw, "<html><h1>Results</h1><ul>")
		for i, word := range stored {
			fmt.Fprintf(rw, `<li><h3><a href="/note/%d">Note about %s</a></h3><p>Left here by a visitor to the forest.</p>`, i, word)
		}
	})
	_, summary := crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
	if skipped := summary.Forms[0].Skipped; !strings.Contains(skipped, "seems to store") || len(stored) > 8 || summary.Err() == nil {
		t.Errorf("it was sent %q, and skipped because %q; the job is %s", stored, skipped, summary.Completeness)
	}
}
