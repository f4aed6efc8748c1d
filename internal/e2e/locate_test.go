package e2e

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/frontier"
)

// locate runs a job that must not fail, and returns the pages of its forms in order of their URLs.
// Its seed is http://trees.test/ unless it has its own.
func locate(t *testing.T, config hiddenweb.Config, job hiddenweb.Job) (pages []string) {
	t.Helper()
	if job.Seeds == nil {
		job.Seeds = []string{"http://trees.test/"}
	}
	_, err := newEngine(t, config).Locate(t.Context(), job, func(_ context.Context, form *hiddenweb.Form) error {
		pages = append(pages, form.Model.Page)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(pages)
	return pages
}

func linksTo(urls ...string) string {
	var html strings.Builder
	for _, url := range urls {
		fmt.Fprintf(&html, `<p><a href="%s">Onward</a>`, url)
	}
	return html.String()
}

func TestScopes(t *testing.T) {
	all := []string{
		"http://trees.test/wood/a", "http://www.trees.test/wood/b", "http://trees.test/woodland",
		"http://shop.trees.test/wood/c", "http://other.test/wood/d",
	}
	for name, tc := range map[string]struct {
		scope hiddenweb.Scope
		allow func(string) bool
		want  []string
	}{
		"prefix":              {scope: hiddenweb.ScopePrefix, want: all[:2]},
		"host":                {scope: hiddenweb.ScopeHost, want: all[:3]},
		"site":                {want: all[:4]},
		"web":                 {scope: hiddenweb.ScopeWeb, want: all},
		"narrowed by Allow":   {scope: hiddenweb.ScopeWeb, allow: func(url string) bool { return !strings.HasSuffix(url, "/a") }, want: all[1:]},
		"not widened by that": {scope: hiddenweb.ScopeHost, allow: func(string) bool { return true }, want: all[:3]},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWeb(map[string]string{"trees.test/wood/start": linksTo(all...)})
			locate(t, hiddenweb.Config{Fetcher: w, Allow: tc.allow}, hiddenweb.Job{Seeds: []string{"http://trees.test/wood/start"}, Scope: tc.scope})
			got := slices.DeleteFunc(slices.Clone(all), func(url string) bool { return len(w.hits(url)) == 0 })
			if !slices.Equal(got, tc.want) {
				t.Errorf("asked for %v, want %v", got, tc.want)
			}
		})
	}
}

func TestLocateReportsEachFormOnceAndSubmitsNone(t *testing.T) {
	shared := strings.Replace(searchBox, "/search", "http://union.test/search", 1)
	w := newWeb(map[string]string{
		"trees.test/{$}":  searchBox + linksTo("/more", "http://other.test/"),
		"trees.test/more": searchBox + shared,
		"other.test/{$}":  shared,
	})
	got := locate(t, hiddenweb.Config{Fetcher: w, Concurrency: 1}, hiddenweb.Job{Scope: hiddenweb.ScopeWeb})
	if want := []string{"http://trees.test/", "http://trees.test/more"}; !slices.Equal(got, want) {
		t.Errorf("got forms on %v, want %v", got, want)
	}
	if sharer, searches := len(w.hits("other.test")), len(w.hits("/search")); sharer == 0 || searches > 0 {
		t.Errorf("%d requests to the site that shares a form, and %d searches", sharer, searches)
	}
}

func TestWithStoppingOffEveryPageIsVisited(t *testing.T) {
	shapes := []string{"/page-%d.html", "/news/%d", "/wiki/a/b/c/Topic_%d", "/view?id=%d", "/list?cat=%d&page=2", "/d%d/"}
	random := rand.New(rand.NewPCG(1, 2))
	paths, links := []string{"/"}, map[string][]string{}
	for i := range 1200 {
		path, parent := fmt.Sprintf(shapes[random.IntN(len(shapes))], i), paths[random.IntN(len(paths))]
		links[parent] = append(links[parent], path)
		links[path] = []string{paths[random.IntN(len(paths))], "/private/" + fmt.Sprint(i)}
		paths = append(paths, path)
	}
	w := newWeb(map[string]string{"/robots.txt": "User-agent: *\nDisallow: /private/"})
	w.HandleFunc("/", func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(rw, "<html><title>Trees</title>This is %s. %s", r.URL.RequestURI(), linksTo(links[r.URL.RequestURI()]...))
	})
	locate(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{SitePages: 1_000_000})
	asked := map[string]bool{}
	for _, h := range w.hits("") {
		asked[strings.TrimPrefix(h.url, "http://trees.test")] = true
	}
	missed := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return asked[path] })
	if len(missed)*100 > len(paths) || len(w.hits("/private/")) > 0 {
		t.Errorf("asked for %d disallowed pages, and missed %v", len(w.hits("/private/")), missed)
	}
}

func TestTrapsEndByThemselves(t *testing.T) {
	prose := strings.Repeat("Oak and elm grow by the river, while birch and ash keep to the hills above the town. ", 12)
	word := func(n int) string { return strings.Map(func(r rune) rune { return r - '0' + 'k' }, fmt.Sprint(n)) }
	// Each gives the page that is served for the nth request.
	for name, trap := range map[string]func(r *http.Request, n int) string{
		"calendar": func(_ *http.Request, n int) string {
			return word(n) + linksTo(fmt.Sprintf("/events/%d/%02d", 2030+n/12, 1+n%12))
		},
		"growing query":      func(r *http.Request, n int) string { return word(n) + linksTo("/go?"+r.URL.RawQuery+"&via=x") },
		"repeating segments": func(_ *http.Request, n int) string { return word(n) + linksTo("docs/", "misc/") },
		"session id": func(_ *http.Request, n int) string {
			return word(n) + linksTo(fmt.Sprintf("/a?PHPSESSID=%d", n), fmt.Sprintf("/b;jsessionid=%d", n))
		},
		"session id under an unknown name": func(_ *http.Request, n int) string {
			return linksTo("/a?zq="+word(n), "/b?zq="+word(n), "/"+word(n)+"/c")
		},
		"near-duplicates": func(_ *http.Request, n int) string {
			return prose + "Visitor " + word(n) + linksTo("/left-"+word(n), "/right-"+word(n))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWeb(map[string]string{"/robots.txt": "", "/sitemap.xml": ""})
			w.HandleFunc("/", func(rw http.ResponseWriter, r *http.Request) { fmt.Fprint(rw, "<html>", trap(r, len(w.hits("")))) })
			locate(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{SitePages: 1_000_000, MaxRequests: 500})
			if n := len(w.hits("")); n > 100 {
				t.Errorf("took %d requests", n)
			}
		})
	}
}

func TestFindsFormsThatNothingLinksTo(t *testing.T) {
	const (
		hidden = "http://trees.test/stock/"
		list   = "<urlset><url><loc>" + hidden + "</loc></url></urlset>"
	)
	for name, pages := range map[string]map[string]string{
		"above a page":         {"/{$}": linksTo("/stock/old/oak.html"), "/stock/old/oak.html": "An oak."},
		"in the usual sitemap": {"/sitemap.xml": list},
		"in a gzipped sitemap": {"/robots.txt": "Sitemap: http://trees.test/all.xml.gz"},
		"through an index":     {"/sitemap.xml": "<sitemapindex><sitemap><loc>http://trees.test/all.xml.gz</loc></sitemap></sitemapindex>"},
	} {
		for way, seed := range map[string]string{"on a seed's site": "http://trees.test/", "on another": "http://start.test/"} {
			t.Run(name+" "+way, func(t *testing.T) {
				w := newWeb(pages)
				if pages["/{$}"] == "" {
					w.Handle("/{$}", html("Trees."))
				}
				w.Handle("start.test/", html(linksTo("http://trees.test/")))
				w.Handle("/stock/{$}", html(searchBox))
				w.HandleFunc("/all.xml.gz", func(rw http.ResponseWriter, _ *http.Request) {
					zipped := gzip.NewWriter(rw)
					fmt.Fprint(zipped, list)
					_ = zipped.Close() // it writes to memory
				})
				got := locate(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Seeds: []string{seed}, Scope: hiddenweb.ScopeWeb})
				if !slices.Equal(got, []string{hidden}) {
					t.Errorf("got forms on %v", got)
				}
			})
		}
	}
}

func html(page string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>", page) })
}

func TestLinksOnAnswersAreFollowedWithinNofollow(t *testing.T) {
	for name, tc := range map[string]struct {
		header, rel string
		followed    bool
	}{
		"plain":         {followed: true},
		"nofollow page": {header: "nofollow"},
		"nofollow link": {rel: "nofollow"},
	} {
		t.Run(name, func(t *testing.T) {
			w := treeSite(searchBox)
			w.HandleFunc("trees.test/search", func(rw http.ResponseWriter, r *http.Request) {
				rw.Header().Set("X-Robots-Tag", tc.header)
				listTrees(rw, r)
				fmt.Fprintf(rw, `<footer><a rel="%s" href="/shrubs">Shrubs</a></footer>`, tc.rel)
			})
			crawl(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{})
			if followed := len(w.hits("/shrubs")) > 0; followed != tc.followed {
				t.Errorf("followed: %v", followed)
			}
		})
	}
}

// groves is a web of alike sites, each with its form behind the last of many vague links.
func groves() *web {
	var home strings.Builder
	for _, tree := range trees {
		fmt.Fprintf(&home, `<p><a href="/%s">%[1]s</a>`, tree)
	}
	return newWeb(map[string]string{
		"/{$}": home.String() + `<p><a href="/clearing">Clearing</a>`, "/clearing": searchBox, "/": "Leaves.",
	})
}

func TestSavedLearningHelpsTheNextCrawl(t *testing.T) {
	taught, next := frontier.NewAdaptive(nil), frontier.NewAdaptive(nil)
	locate(t, hiddenweb.Config{Fetcher: groves(), Ranker: taught}, hiddenweb.Job{})
	saved, err := json.Marshal(taught)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(saved, next); err != nil {
		t.Fatal(err)
	}
	job := hiddenweb.Job{Seeds: []string{"http://other.test/"}, MaxRequests: 3}
	afresh := locate(t, hiddenweb.Config{Fetcher: groves()}, job)
	helped := locate(t, hiddenweb.Config{Fetcher: groves(), Ranker: next}, job)
	if len(afresh) != 0 || len(helped) != 1 {
		t.Errorf("in three requests, found %v afresh and %v with what was saved", afresh, helped)
	}
}

func TestADeepSiteWaitsForEasyOnesAndIsThenFinished(t *testing.T) {
	w := newWeb(map[string]string{
		"trees.test/{$}": linksTo("http://deep.test/", "http://easy.test/"),
		"easy.test/{$}":  searchBox, "deep.test/{$}": linksTo("/x"),
	})
	const clicks = 40
	w.HandleFunc("deep.test/", func(rw http.ResponseWriter, r *http.Request) {
		if fmt.Fprint(rw, "<html>", r.URL.Path, linksTo(r.URL.Path+"x")); len(r.URL.Path) == clicks {
			fmt.Fprint(rw, searchBox)
		}
	})
	if got := locate(t, hiddenweb.Config{Fetcher: w, Concurrency: 1}, hiddenweb.Job{Scope: hiddenweb.ScopeWeb}); len(got) != 2 {
		t.Errorf("got forms on %v, want both sites'", got)
	}
	if at := slices.IndexFunc(w.hits(""), func(h hit) bool { return h.url == "http://easy.test/" }); at > clicks/2 {
		t.Errorf("the easy site waited for %d requests", at)
	}
}

func TestReverseSearchReadsTheRestOfAGoodList(t *testing.T) {
	w := newWeb(map[string]string{
		"/{$}":               searchBox,
		"engine.test/find":   `<html><p>2 results</p><ol><li><a href="http://trees.test/">Trees</a><li><a href="http://hub.test/list">Nurseries</a></ol>`,
		"hub.test/{$}":       "Nothing here.",
		"hub.test/list":      linksTo("http://trees.test/", "http://a.test/", "http://b.test/", "/list/more"),
		"hub.test/list/more": linksTo("http://c.test/"),
	})
	got := locate(t, hiddenweb.Config{Fetcher: w}, hiddenweb.Job{Scope: hiddenweb.ScopeWeb, SearchURL: "http://engine.test/find?q={query}"})
	if want := []string{"http://a.test/", "http://b.test/", "http://c.test/", "http://trees.test/"}; !slices.Equal(got, want) {
		t.Errorf("got forms on %v, want %v", got, want)
	}
}

func TestReverseSearchReadsAListOnce(t *testing.T) {
	w := newWeb(map[string]string{"/{$}": searchBox})
	w.HandleFunc("trees.test/{$}", func(rw http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(rw, linksTo("http://a.test/", "http://b.test/", "http://c.test/", fmt.Sprint("/?PHPSESSID=", len(w.hits("")))))
	})
	locate(t, hiddenweb.Config{Fetcher: w, Concurrency: 1}, hiddenweb.Job{Scope: hiddenweb.ScopeWeb, MaxRequests: 200})
	if n := len(w.hits("PHPSESSID")); n > 2 {
		t.Errorf("read the list again %d times", n)
	}
}
