package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

// guildSite has a search by trade alone, with 7, 4 and no members. after follows the second list, which
// has no total. noMatch is the page for the third trade, which has the status 404.
func guildSite(after, noMatch string) *web {
	const form = `<form action="/members"><label>Trade <select name="t" required><option value="a">Baker<option value="b">Cooper
		<option value="c">Dyer</select></label><button>Search</button></form>`
	w := newWeb(map[string]string{"/{$}": form})
	w.HandleFunc("/members", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "text/html; charset=utf-8")
		trade := r.FormValue("t")
		members := map[string]int{"a": 7, "b": 4}[trade]
		if members == 0 {
			rw.WriteHeader(http.StatusNotFound)
			_, _ = fmt.Fprint(rw, noMatch)
			return
		}
		top, bottom := "", after
		if trade == "a" {
			top, bottom = `<p>7 results</p>`, ""
		}
		_, _ = fmt.Fprint(rw, top+`<table><tr><th>Name<th>Town`)
		for i := range members {
			_, _ = fmt.Fprintf(rw, `<tr><td><a href="/member/%s%d">Member %[1]s%[2]d</a><td>Ashby`, trade, i)
		}
		_, _ = fmt.Fprint(rw, `</table>`+bottom)
	})
	return w
}

func TestOnlyA404ThatSpeaksOfMatchesIsEmpty(t *testing.T) {
	for page, isEmpty := range map[string]bool{`<p>No match.</p>`: true, `<h1>Nothing found</h1>`: false, ``: false} {
		results, summary := crawl(t, hiddenweb.Config{Fetcher: guildSite("", page)}, hiddenweb.Job{})
		if len(results) != 11 || hasGap(summary) == isEmpty {
			t.Errorf("%q: %d records, %s", page, len(results), summary.Completeness)
		}
	}
}

func TestAButtonAfterTheLastPageIsAGap(t *testing.T) {
	for control, want := range map[string]bool{``: false, `<button type="button">Sýna fleiri</button>`: true} {
		if _, summary := crawl(t, hiddenweb.Config{Fetcher: guildSite(control, `<p>No match.</p>`)}, hiddenweb.Job{}); hasGap(summary) != want {
			t.Errorf("%q: %s", control, summary.Completeness)
		}
	}
}

func hasGap(summary hiddenweb.Summary) bool {
	return summary.Completeness != probe.Proven && summary.Completeness != probe.Estimated
}

func TestAStatedNextThatCannotBeUsedFails(t *testing.T) {
	for control, want := range map[string]string{
		`<a class="on" href="?page=x" data-method="post">Áfram</a>`: "cannot be used: it is part of another task",
		`<a class="on" href="javascript:app.load()">Áfram</a>`:      "cannot be used: only a browser",
		`<span class="on">Áfram</span>`:                             "",
		``:                                                          "",
	} {
		w := newWeb(map[string]string{
			"/{$}":     `<form action="/members"><label>Name <input name="q"></label><button>Search</button></form>`,
			"/members": `<table><tr><th>Name<th>Town<tr><td><a href="/m/1">Ann</a><td>Ashby<tr><td><a href="/m/2">Bo</a><td>Corby</table>` + control,
		})
		r, err := recipe.Parse([]byte("page: http://guild.test/\nrecords: {next: .on}"))
		if err != nil {
			t.Fatal(err)
		}
		_, err = tryJob(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Recipe: r})
		if errors.As(err, new(*recipe.Error)) != (want != "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: %v", control, err)
		}
	}
}
