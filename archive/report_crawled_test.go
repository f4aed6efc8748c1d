//go:build unix

package archive_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// guidedSite is a register whose home page also links to guides, each of which may be missing.
type guidedSite struct {
	register *simsite.Site
	missing  []bool // of each guide
	isDown   bool
}

func newGuidedSite(guides, missing int) *guidedSite {
	s := &guidedSite{register: simsite.Cars(30, 1), missing: make([]bool, guides)}
	for i := range missing {
		s.missing[i] = true
	}
	return s
}

func (s *guidedSite) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	var guide int
	_, notGuide := fmt.Sscanf(r.URL.Path, "/guide%d", &guide)
	switch {
	case s.isDown, notGuide == nil && s.missing[guide]:
		http.NotFound(w, r)
	case notGuide == nil:
		fmt.Fprintf(w, "<html><title>Guide %d</title><p>Advice number %[1]d.", guide)
	case r.URL.Path == "/":
		fmt.Fprint(w, `<html><form action="/search"><input name="q"><button>Search</button></form>`)
		for i := range s.missing {
			fmt.Fprintf(w, `<a href="/guide%d">Guide %[1]d</a> `, i)
		}
	default:
		return s.register.RoundTrip(r)
	}
	return w.Result(), nil
}

func (m *mounted) engine(fetcher http.RoundTripper) *hiddenweb.Engine {
	m.Helper()
	engine, err := hiddenweb.New(hiddenweb.Config{Store: m.store, Fetcher: fetcher, Delay: hiddenweb.NoDelay})
	if err != nil {
		m.Fatal(err)
	}
	return engine
}

func ignore[T any](context.Context, T) error { return nil }

func (p shownPage) lacks(selector, text string) {
	p.Helper()
	if len(p.all(fmt.Sprintf("%s:contains(%q)", selector, text))) > 0 {
		p.Errorf("%s says %q", selector, text)
	}
}

func TestStructureAndProblemsFollowARefresh(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *mounted{"SQLite": inFile, "PostgreSQL": inDatabase} {
		t.Run(name, func(t *testing.T) {
			m, site := open(t), newGuidedSite(30, 15)
			job := hiddenweb.Job{SitePages: 100}
			wantBroken := func() {
				t.Helper()
				structure, err := archive.New(m.store).Structure(t.Context(), "dealer.example")
				if err != nil {
					t.Fatal(err)
				}
				broken := map[string]bool{}
				for link := range structure.BrokenLinks() {
					broken[link.To] = true
				}
				report := m.open("")
				for i, missing := range site.missing {
					address := fmt.Sprint(dealerURL, "guide", i)
					listed := len(report.all(fmt.Sprintf("#problems a[href=%q], #sites .broken b a[href=%[1]q]", address)))
					if broken[address] != missing || (listed == 2) != missing {
						t.Errorf("guide %d: missing is %t, broken is %t, and it is in %d lists", i, missing, broken[address], listed)
					}
				}
				report.wants("#problems h2", fmt.Sprint(len(broken)))
			}
			m.crawl(site, dealerURL, job)
			wantBroken()

			for i := range site.missing {
				site.missing[i] = i >= 24
			}
			job.Refresh = true
			m.crawl(site, dealerURL, job)
			wantBroken()
		})
	}
}

func TestRefreshOnASmallBudgetCarriesOnThroughThePages(t *testing.T) {
	m, site := inFile(t), newGuidedSite(60, 0)
	m.crawl(site, dealerURL, hiddenweb.Job{SitePages: 100})
	site.missing[59] = true
	for range 20 {
		if m.crawl(site, dealerURL, hiddenweb.Job{SitePages: 100, Refresh: true, MaxRequests: 25}).Stop == hiddenweb.Finished {
			m.open("").wants("#sites", "1 broken link")
			return
		}
	}
	t.Error("the refresh never ends")
}

func TestRefreshOfASiteThatIsDownKeepsItsStructure(t *testing.T) {
	m, site := inFile(t), newGuidedSite(3, 0)
	pages := m.crawl(site, dealerURL, hiddenweb.Job{}).Pages
	site.isDown = true
	if now := m.crawl(site, dealerURL, hiddenweb.Job{Refresh: true}).Pages; now != pages {
		t.Errorf("%d of %d pages are left", now, pages)
	}
}

func TestReportNamesTheSitesThatABudgetLeft(t *testing.T) {
	m := inFile(t)
	var seeds []string
	for i := range 40 {
		seeds = append(seeds, fmt.Sprintf("https://town%d.example/", i))
	}
	if _, err := m.engine(simsite.Cars(200, 1)).Crawl(t.Context(), hiddenweb.Job{Seeds: seeds, MaxRequests: 12}, ignore); err != nil {
		t.Fatal(err)
	}
	report := m.open("")
	report.wants("#sites h2", "Sites not begun")
	report.wants("#sites", "town39.example")
	report.wants("#completeness", "not begun")
}

func TestGapsNameTheirSite(t *testing.T) {
	m, site := inFile(t), library()
	site.Robots = "User-agent: *\nDisallow: /search\n"
	if _, err := m.engine(site).Crawl(t.Context(), hiddenweb.Job{Seeds: []string{libraryURL, dealerURL}}, ignore); err != nil {
		t.Fatal(err)
	}
	m.open("").wants("#completeness .gaps b", "library.example")
	m.open("").wants("#completeness .gaps b", "dealer.example")
}

func TestLaterSmallJobsLeaveASitesFigures(t *testing.T) {
	m, site := inFile(t), newGuidedSite(8, 2)
	whole := m.crawl(site, dealerURL, hiddenweb.Job{})
	wantFigures := func(queries int) {
		t.Helper()
		report := m.open("")
		report.wants(".totals", fmt.Sprint("from ", queries, " quer"))
		report.wants("#forms summary", fmt.Sprint(whole.Distinct, " records"))
		report.wants("#sites summary", fmt.Sprint(whole.Pages, " pages"))
		report.wants("#sites summary", "2 broken links")
		report.wants("#problems h2", "2")
	}
	if _, err := m.engine(site).Locate(t.Context(), hiddenweb.Job{Seeds: []string{dealerURL}, SitePages: 1}, ignore); err != nil {
		t.Fatal(err)
	}
	wantFigures(whole.Queries)
	small := m.crawl(site, dealerURL, hiddenweb.Job{Name: "small", MaxRequests: 4})
	wantFigures(whole.Queries + small.Queries)

	records := m.open("?view=records")
	records.wants(".menu a", "begun ")
	records.wants(`.menu a[href*="job="] .n`, fmt.Sprint(whole.Distinct))
	jobs, err := archive.New(m.store).Jobs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m.open("").wants("#jobs", jobs[0].ID[:6])
}

type onePage string

func (p onePage) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if r.URL.Path != "/" {
		http.NotFound(w, r)
	} else {
		fmt.Fprint(w, p)
	}
	return w.Result(), nil
}

func TestReportOfAFormThatAcceptsTerms(t *testing.T) {
	m := inFile(t)
	m.crawl(onePage(`<html><title>Terms of use</title><p>You must accept these terms and conditions to search the register.
		<form method="post" action="/accept"><input type="hidden" name="next" value="/search"><button>I agree</button></form>`), libraryURL, hiddenweb.Job{})
	report := m.open("")
	report.wants("#forms", "set Job.AcceptTerms")
	report.lacks("#forms", "not a search form")
}

func TestRecordAndErrorPagesLeadBack(t *testing.T) {
	m := inFile(t)
	m.crawl(library(), libraryURL, hiddenweb.Job{})
	second := m.open("?site=library.example&page=2")
	second.follow(second.all("tbody a.name")[0].FirstChild.Data).follow("Back to the records").wants(".pages", "51 to 100 of 300")
	for address, status := range map[string]int{"?record=none": 404, "?job=none": 404, "?download=xls": 400} {
		if page := m.get(address, status); !strings.Contains(page, `href="?view=records"`) {
			t.Errorf("%s has no way back: %.100s", address, page)
		}
	}
}
