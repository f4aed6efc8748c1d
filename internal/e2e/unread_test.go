package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// treesBeside is a site whose search lists so many trees, and whose home page has another form too.
// That one's search, at /other, finds nothing.
func treesBeside(other string, n int) *web {
	w := answeredBy(searchBox+other, func(rw http.ResponseWriter, r *http.Request) {
		from, to := 0, n
		if word := r.FormValue("q"); word != "" { // every word finds the first half, which shows that there is no cap
			to = n / 2
		}
		if to == 0 || strings.Contains(r.FormValue("q"), "zq") {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		writeTrees(rw, from, to)
		fmt.Fprintf(rw, "<p>%d results</p>", to)
	})
	w.HandleFunc("/other", func(rw http.ResponseWriter, _ *http.Request) { fmt.Fprint(rw, "<html>No results found.") })
	return w
}

const (
	otherBox  = `<form action="/other" role="search"><input type="search" name="words"><button>Search</button></form>`
	otherLong = `<form action="/other" role="search"><label>Name <input name="name"></label><label>Town <input name="town"></label><button>Search</button></form>`
)

func TestAJobsWordIsAboutTheSite(t *testing.T) {
	posted := strings.Replace(otherBox, "<form", "<form method=post", 1)
	for name, tc := range map[string]struct {
		other string
		trees int
		want  probe.Completeness
		says  string
	}{
		"no other form":                 {"", 24, probe.Proven, "Every page"},
		"a login form":                  {`<form method=post action=/other><input name=user><input type=password name=pw><button>Log in</button></form>`, 24, probe.Proven, ""},
		"a search out of scope":         {strings.Replace(otherBox, "/other", "http://elsewhere.test/", 1), 24, probe.Proven, ""},
		"a posted copy":                 {strings.Replace(searchBox, "<form", "<form method=post", 1), 24, probe.Proven, ""},
		"a search that may not be sent": {posted, 24, probe.Incomplete, "POST is not allowed"},
		"a barren box":                  {otherBox, 24, probe.Estimated, "/other on http://trees.test/, which gave no record"},
		"a barren longer form":          {otherLong, 24, probe.Incomplete, "may be the site's main search"},
		"a barren box beside few":       {otherBox, 6, probe.Incomplete, "may be the site's main search"},
	} {
		results, summary := crawl(t, hiddenweb.Config{Fetcher: treesBeside(tc.other, tc.trees)}, hiddenweb.Job{})
		told := fmt.Sprint(summary.Evidence, summary.Assumptions, summary.Gaps)
		if len(results) != tc.trees || summary.Completeness != tc.want || !strings.Contains(told, tc.says) {
			t.Errorf("%s: %d records, %s, because %s", name, len(results), summary.Completeness, told)
		}
		if own := summary.Forms[0].Report.Completeness; own != probe.Proven {
			t.Errorf("%s: the first form's own word is %s", name, own)
		}
	}
}

type strategyFunc func(context.Context, *probe.Session) error

func (f strategyFunc) Probe(ctx context.Context, s *probe.Session) error { return f(ctx, s) }

func TestAWrappedDefaultStrategyAsksTheSame(t *testing.T) {
	copied := strings.Replace(searchBox, "<button>", "<input type=hidden name=from value=menu><button>", 1)
	sent := func(strategy probe.Strategy) (urls []string) {
		w := treesBeside(otherBox+copied, 24)
		crawl(t, hiddenweb.Config{Fetcher: w, Strategy: strategy}, hiddenweb.Job{})
		for _, h := range w.hits("") {
			urls = append(urls, h.url)
		}
		return urls
	}
	if plain, wrapped := sent(nil), sent(strategyFunc(probe.Adaptive{}.Probe)); !slices.Equal(plain, wrapped) {
		t.Errorf("%d requests, and %d if it is wrapped", len(plain), len(wrapped))
	}
}

func TestAStrategyGoesOnAfterTheDefaultOneHasLeftAForm(t *testing.T) {
	w := treesBeside(otherBox, 24)
	thenRowan := strategyFunc(func(ctx context.Context, s *probe.Session) error {
		err := probe.Adaptive{}.Probe(ctx, s)
		if err == nil && s.Form().Field("words") != nil {
			_, err = s.Submit(ctx, formmodel.Query{"words": {"rowan"}})
		}
		return err
	})
	crawl(t, hiddenweb.Config{Fetcher: w, Strategy: thenRowan}, hiddenweb.Job{})
	if all, own := len(w.hits("/other")), len(w.hits("words=rowan")); all != 10 || own != 1 {
		t.Errorf("the form got %d queries, %d of them the caller's; want one to compare it, its trial of 8, and that one", all, own)
	}
}

func TestAJobsAssumptionsOutlastARefresh(t *testing.T) {
	job := storedJob{t: t, path: storePath(t)}
	for _, run := range []string{"the crawl", "the refresh"} {
		if _, summary := job.run(treesBeside(otherBox, 24)); summary.Completeness != probe.Estimated || len(summary.Assumptions) != 1 {
			t.Errorf("%s: %s, assuming %q: %v", run, summary.Completeness, summary.Assumptions, summary.Gaps)
		}
	}
}
