package webgen

import (
	"compress/gzip"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// get returns the body at address, unzipped, or "" if there is no such page.
func get(t *testing.T, web *Web, address string) string {
	t.Helper()
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	w := httptest.NewRecorder()
	web.Hosts[r.Host].ServeHTTP(w, r)
	if w.Code != http.StatusOK {
		return ""
	}
	if !strings.HasSuffix(address, ".gz") {
		return w.Body.String()
	}
	zipped, err := gzip.NewReader(w.Body)
	if err != nil {
		t.Fatal(err)
	}
	body, err := io.ReadAll(zipped)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

var (
	locations = regexp.MustCompile(`(?:<loc>|Sitemap: )([^<\n]+)`)
	anyID     = regexp.MustCompile(`(/~|[?;]\w+=)[0-9a-f]{24}`)
	inTrap    = regexp.MustCompile(`\.example/(diary|agenda|tour|docs|merchandise|photo)([/?]|$)`)
)

func links(t *testing.T, web *Web, address string) []string {
	t.Helper()
	var found []string
	for _, rest := range strings.Split(get(t, web, address), `href="`)[1:] {
		href, _, _ := strings.Cut(rest, `"`)
		if strings.HasPrefix(href, "/") {
			href = weburl.Split(address).Origin() + href
		}
		found = append(found, html.UnescapeString(href))
	}
	return found
}

// walk returns the clicks to each page that links lead to, without session ids and traps.
func walk(t *testing.T, web *Web, within string, starts ...string) map[string]int {
	t.Helper()
	clicks := map[string]int{}
	for _, start := range starts {
		clicks[start] = 0
	}
	for queue := slices.Clone(starts); len(queue) > 0; queue = queue[1:] {
		for _, next := range links(t, web, queue[0]) {
			if len(next) > 24 && strings.ContainsAny(next, "~=") {
				next = anyID.ReplaceAllString(next, "")
			}
			if _, seen := clicks[next]; !seen && strings.HasPrefix(next, within) && !inTrap.MatchString(next) {
				clicks[next] = clicks[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return clicks
}

func inSitemap(t *testing.T, web *Web, address, page string) bool {
	t.Helper()
	return slices.ContainsFunc(locations.FindAllStringSubmatch(get(t, web, address), -1), func(m []string) bool {
		return m[1] == page || strings.Contains(m[1], ".xml") && inSitemap(t, web, m[1], page)
	})
}

func homeOf(address string) string { return weburl.Split(address).Origin() + "/" }

func TestSeedDecidesTheWeb(t *testing.T) {
	a, b := Generate(1), Generate(1)
	if !reflect.DeepEqual(a.Targets, b.Targets) || reflect.DeepEqual(a.Targets, Generate(7).Targets) {
		t.Error("the targets do not follow the seed")
	}
	for page := range walk(t, a, a.Seeds[0], a.Seeds[0]) {
		if get(t, a, page) != get(t, b, page) {
			t.Errorf("%s differs between two webs of one seed", page)
		}
	}
	sites := map[string]bool{}
	for host := range a.Hosts {
		sites[weburl.Site("https://"+host+"/")] = true
	}
	if len(sites) != 361 {
		t.Errorf("%d registrable domains, want 360 and the search engine", len(sites))
	}
}

func TestFormsAreWhereTheTruthSays(t *testing.T) {
	testenv.Long(t)
	routes := map[Route]int{}
	for seed := range uint64(len(topics)) {
		web := Generate(seed)
		for _, target := range web.Targets {
			routes[target.Route]++
			home := homeOf(target.Page)
			if !strings.Contains(get(t, web, target.Page), `action="/`+strings.TrimPrefix(target.Action, home)+`"`) {
				t.Errorf("%+v is not served", target)
			}
			if n := strings.Count(get(t, web, target.Action), recordPath); n != recordsPerSite {
				t.Errorf("%+v lists %d records", target, n)
			}
			pages := walk(t, web, home, home)
			clicks, linked := pages[target.Page]
			mapped := inSitemap(t, web, home+"robots.txt", target.Page) || inSitemap(t, web, home+"sitemap.xml", target.Page)
			if !map[Route]bool{
				ByLinks:   linked && clicks == target.Clicks,
				ByParent:  !linked && !mapped && pages[target.Page+"note-1"] > 0,
				BySitemap: !linked && mapped,
			}[target.Route] {
				t.Errorf("%+v: linked %v in %d clicks, in a sitemap %v", target, linked, clicks, mapped)
			}
		}
	}
	if len(routes) != 3 {
		t.Errorf("routes = %v, want some of each", routes)
	}
}

func TestOnlyReverseSearchLeadsToHiddenSites(t *testing.T) {
	testenv.Long(t)
	web := Generate(2)
	reached := walk(t, web, "", web.Seeds...)
	listed := map[string]bool{}
	for _, target := range web.Targets {
		if _, ok := reached[homeOf(target.Page)]; ok == target.Hidden {
			t.Errorf("%+v: links lead to its site: %v", target, ok)
		}
		if target.Hidden {
			continue
		}
		search := strings.Replace(web.SearchURL, "{query}", url.QueryEscape(weburl.Site(target.Page)), 1)
		for _, hit := range links(t, web, search) {
			for _, next := range links(t, web, hit) {
				listed[next] = true
			}
		}
	}
	for _, target := range web.Targets {
		if target.Hidden && !listed[homeOf(target.Page)] {
			t.Errorf("no search leads to %+v", target)
		}
	}
}

func TestTrapsKeepOfferingNewPages(t *testing.T) {
	for _, kind := range trapKinds {
		seen := map[string]bool{}
		for queue := []link{kind.entry}; len(seen) < 500; queue = queue[1:] {
			if len(queue) == 0 {
				t.Fatalf("%s ends after %d pages", kind.entry.href, len(seen))
			}
			u, err := url.Parse(queue[0].href)
			if err != nil {
				t.Fatal(err)
			}
			if !seen[u.String()] {
				seen[u.String()] = true
				queue = append(queue, kind.links(u)...)
			}
		}
	}
}
