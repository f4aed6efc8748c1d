package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestAHeaderGoesToTheRecipesOriginsAlone(t *testing.T) {
	site, sent := registerAPI(), map[string]string{}
	redirects := map[string]string{"site.example/": "https://cdn.site.example/", "cdn.site.example/": "https://site.example/search"}
	web := fetcherFunc(func(r *http.Request) (*http.Response, error) {
		sent[r.URL.Host+r.URL.Path] = r.Header.Get("X-Member")
		if to := redirects[r.URL.Host+r.URL.Path]; to != "" {
			return hiddenwebtest.Web{r.URL.Host: http.RedirectHandler(to, http.StatusFound)}.RoundTrip(r)
		}
		return site.RoundTrip(r)
	})
	job := statedJob(site)
	job.Header, job.Recipe.Request.URL = http.Header{"x-member": {"ann"}}, "https://api.site.example"+job.Recipe.Request.URL
	crawl(t, hiddenweb.Config{Fetcher: web}, job)
	for address, want := range map[string]string{
		"site.example/": "ann", "api.site.example/api/search": "ann", "cdn.site.example/": "", "cdn.site.example/robots.txt": "", "site.example/search": "",
	} {
		if got, ok := sent[address]; !ok || got != want {
			t.Errorf("%s got %q, want %q (asked: %v)", address, got, want, ok)
		}
	}
}

func TestAHeadersKeyIsNotWrittenWhereTheSiteRepeatsIt(t *testing.T) {
	site := passingOn(func(address string) string { return address + "?member=" + secret }, "")
	written, results := everythingWritten(t, site, hiddenweb.Job{Seeds: []string{"http://trees.test/"}, Header: http.Header{"Authorization": {"Bearer " + secret}}})
	if len(results) == 0 {
		t.Error("no records")
	}
	assertLacksSecret(t, written)
}

func TestAnUnnamedJobWithAnotherHeaderIsAnotherJob(t *testing.T) {
	path := storePath(t)
	for i, run := range []struct {
		name, member string
		isNew        bool
	}{{"", "", true}, {"", "ann", true}, {"", "ann", false}, {"", "bob", true}, {"ann", "old", true}, {"ann", "new", false}} {
		job := hiddenweb.Job{Name: run.name, Seeds: []string{"http://trees.test/"}}
		if run.member != "" {
			job.Header = http.Header{"X-Member": {run.member}}
		}
		if results, _, _ := storedRun(t, path, treeSite(searchBox), job, 0); (len(results) > 0) != run.isNew {
			t.Errorf("run %d gave %d records", i, len(results))
		}
	}
}

func TestABadHeaderIsRefusedAndNotShown(t *testing.T) {
	for _, header := range []http.Header{{"A": {secret + "\r\nB: c"}}, {"Bearer " + secret: {"a"}}, {"host": {secret}}, {"X-HTTP-Method-Override": {"DELETE"}}} {
		job := hiddenweb.Job{Seeds: []string{"http://trees.test/"}, Header: header}
		_, err := newEngine(t, hiddenweb.Config{Fetcher: treeSite(searchBox)}).Crawl(t.Context(), job, discard)
		if err == nil || !strings.Contains(err.Error(), "header") || strings.Contains(err.Error(), secret) {
			t.Errorf("%q: got %v", header, err)
		}
	}
}
