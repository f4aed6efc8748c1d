package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
)

// tabbedSite has two tabs without counts, and a pager in no known language.
type tabbedSite struct {
	tabs    map[string][]int // the trees' numbers
	method  string
	session int // of which every address has the ID, if it is not 0
}

func newTabbedSite(method string) *tabbedSite {
	s := &tabbedSite{method: method, tabs: map[string][]int{}}
	for i := range 47 {
		tab := []string{"", "seni"}[i/23%2]
		s.tabs[tab] = append(s.tabs[tab], i)
	}
	return s
}

func (s *tabbedSite) web() *web {
	const pageSize = 10
	session := ""
	if s.session > 0 {
		s.session++
		session = fmt.Sprintf("&PHPSESSID=%s%d", secret, s.session)
	}
	return answeredBy(strings.Replace(searchBox, "<form", "<form method="+s.method, 1), func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		tab := r.FormValue("rodinys")
		skip, _ := strconv.Atoi(r.FormValue("nuo"))
		all := s.tabs[tab]
		fmt.Fprintf(rw, `<html><div><a href="/search?q=%s">Dabar</a> <a href="/search?q=&rodinys=seni%[1]s">Seni</a></div><ul>`, session)
		for _, n := range all[min(skip, len(all)):min(skip+pageSize, len(all))] {
			fmt.Fprintf(rw, `<li><a href="/tree/%d">Tree number %[1]d</a><p>A tree of the northern forest.</p>`, n)
		}
		fmt.Fprint(rw, "</ul>")
		if skip+pageSize < len(all) {
			fmt.Fprintf(rw, `<a href="/search?q=&rodinys=%s&nuo=%d%s">Toliau</a>`, tab, skip+pageSize, session)
		}
	})
}

func inEachTabbedSite(t *testing.T, test func(*testing.T, *tabbedSite)) {
	withSession := newTabbedSite("get")
	withSession.session = 1
	for name, site := range map[string]*tabbedSite{"GET": newTabbedSite("get"), "POST": newTabbedSite("post"), "sessions in links": withSession} {
		t.Run(name, func(t *testing.T) { test(t, site) })
	}
}

func TestACrawlResumesAmongTabsAndAnUnknownPager(t *testing.T) {
	inEachTabbedSite(t, func(t *testing.T, site *tabbedSite) {
		job := hiddenweb.Job{Seeds: []string{"http://trees.test/"}, AllowPOST: true}
		whole, _ := crawl(t, hiddenweb.Config{Fetcher: site.web()}, job)
		if len(whole) != 47 {
			t.Fatalf("an unbroken crawl gives %d records of 47", len(whole))
		}
		for stopAt := 4; stopAt <= 10; stopAt++ {
			path := storePath(t)
			first, _, _ := storedRun(t, path, site.web(), job, stopAt)
			rest, _, _ := storedRun(t, path, site.web(), job, 0)
			if got := ids(append(first, rest...)); !slices.Equal(got, ids(whole)) {
				t.Errorf("stopped at request %d: %d records and then %d", stopAt, len(first), len(rest))
			}
		}
	})
}

func TestARefreshFollowsTabsAndAnUnknownPager(t *testing.T) {
	inEachTabbedSite(t, func(t *testing.T, site *tabbedSite) {
		path, job := storePath(t), hiddenweb.Job{Seeds: []string{"http://trees.test/"}, AllowPOST: true, Refresh: true}
		expect := func(what string, want changeCounts) {
			t.Helper()
			results, _, _ := storedRun(t, path, site.web(), job, 0)
			got := changeCounts{}
			for _, r := range results {
				got[r.Change]++
			}
			if !maps.Equal(got, want) {
				t.Errorf("%s: got the changes %v, want %v", what, got, want)
			}
		}
		expect("the crawl", changeCounts{"": 47})
		expect("a quiet night", nil)
		site.tabs["seni"], site.tabs[""] = append(site.tabs["seni"], site.tabs[""][3]), slices.Delete(site.tabs[""], 3, 4)
		expect("a record moves to the other tab", nil)
		site.tabs["seni"] = append(slices.Delete(site.tabs["seni"], 15, 16), 100)
		expect("one out and one in", changeCounts{hiddenweb.Gone: 1, hiddenweb.Added: 1})
		expect("the next night", nil)
	})
}
