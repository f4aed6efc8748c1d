//go:build unix

package archive_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

const (
	mountPath  = "/admin/crawl"
	libraryURL = "https://library.example/"
	dealerURL  = "https://dealer.example/"
)

// mounted is a store that a service crawls into, and whose report it serves under a path.
type mounted struct {
	*testing.T
	store *hiddenweb.Store
	url   string
}

func mount(t *testing.T, store *hiddenweb.Store, err error) *mounted {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle(mountPath, archive.New(store).Handler())
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		server.Close()
		_ = store.Close()
	})
	return &mounted{t, store, server.URL + mountPath}
}

func inFile(t *testing.T) *mounted {
	store, err := sqlite.Open(filepath.Join(t.TempDir(), "crawl.db"))
	return mount(t, store, err)
}

func inDatabase(t *testing.T) *mounted {
	store, err := postgres.Open(t.Context(), testenv.Postgres(t).Database(), postgres.Config{})
	return mount(t, store, err)
}

func (m *mounted) crawl(site http.RoundTripper, seed string, job hiddenweb.Job) hiddenweb.Summary {
	m.Helper()
	job.Seeds = []string{seed}
	summary, err := m.engine(site).Crawl(m.Context(), job, ignore)
	if err != nil {
		m.Fatal(err)
	}
	return summary
}

// get follows an address as a browser on the report would.
func (m *mounted) get(address string, status int) string {
	m.Helper()
	base, _ := url.Parse(m.url)
	target, err := base.Parse(address)
	if err != nil {
		m.Fatal(err)
	}
	resp, err := http.Get(target.String())
	if err != nil {
		m.Fatal(err)
	}
	body, err := io.ReadAll(resp.Body)
	if _ = resp.Body.Close(); err != nil || resp.StatusCode != status {
		m.Fatalf("%s: status %d, %v: %.200s", address, resp.StatusCode, err, body)
	}
	return string(body)
}

// shownPage is a page of the report, as a visitor has it.
type shownPage struct {
	*mounted
	root *html.Node
}

func (m *mounted) open(address string) shownPage {
	m.Helper()
	root, err := html.Parse(strings.NewReader(m.get(address, http.StatusOK)))
	if err != nil {
		m.Fatal(err)
	}
	return shownPage{m, root}
}

func (p shownPage) all(selector string) []*html.Node {
	return cascadia.MustCompile(selector).MatchAll(p.root)
}

func (p shownPage) wants(selector, text string) {
	p.Helper()
	if len(p.all(fmt.Sprintf("%s:contains(%q)", selector, text))) == 0 {
		p.Errorf("no %s says %q, under the title %q", selector, text, p.all("title")[0].FirstChild.Data)
	}
}

func (p shownPage) link(text string) string {
	p.Helper()
	links := p.all(fmt.Sprintf("a:contains(%q)", text))
	if len(links) == 0 {
		p.Fatalf("there is no link %q", text)
	}
	return dom.Attr(links[0], "href")
}

func (p shownPage) follow(text string) shownPage {
	p.Helper()
	return p.open(p.link(text))
}

// selects checks that the count, the rows of all pages and both downloads are of the same records.
func (p shownPage) selects(want int) {
	p.Helper()
	p.wants("h1", fmt.Sprint(want, " "))
	var listed, inLines, inSheet []string
	for page := p; ; page = page.follow("Next →") {
		for _, a := range page.all("tbody a.name") {
			query, _ := url.ParseQuery(dom.Attr(a, "href")[1:])
			listed = append(listed, query.Get("record"))
		}
		if len(page.all("a[rel=next]")) == 0 {
			break
		}
	}
	for line := range strings.Lines(p.get(p.link("JSON Lines"), http.StatusOK)) {
		var record hiddenweb.Result
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			p.Fatal(err)
		}
		inLines = append(inLines, record.ID)
	}
	rows, err := csv.NewReader(strings.NewReader(p.get(p.link("CSV"), http.StatusOK))).ReadAll()
	if err != nil {
		p.Fatal(err)
	}
	for _, row := range rows[1:] {
		inSheet = append(inSheet, row[0])
	}
	for _, ids := range [][]string{listed, inLines, inSheet} {
		slices.Sort(ids)
	}
	if len(listed) != want || !slices.Equal(slices.Compact(listed), inLines) || !slices.Equal(inLines, inSheet) {
		p.Errorf("%d rows, %d lines and %d rows of CSV, want the same %d records in each", len(listed), len(inLines), len(inSheet), want)
	}
}

// library lists its 300 books for an empty search. The title of one is a formula.
func library() *simsite.Site {
	site := simsite.Books(300, 1)
	site.MatchAll, site.PageSize, site.Records[0][0] = true, 50, "=1+1 and other sums"
	return site
}

// booksOn counts the books of a subject that have a word.
func booksOn(site *simsite.Site, subject, word string) (n int) {
	for _, book := range site.Records {
		words := strings.FieldsFunc(strings.ToLower(strings.Join(book, " ")), func(r rune) bool { return r < 'a' })
		if book[slices.Index(site.Columns, "Subject")] == subject && (word == "" || slices.Contains(words, word)) {
			n++
		}
	}
	return n
}

func TestServedRecords(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *mounted{"SQLite": inFile, "PostgreSQL": inDatabase} {
		t.Run(name, func(t *testing.T) {
			if name == "PostgreSQL" {
				testenv.Repeats(t, "the case for SQLite, and the stores' conformance tests")
			}
			m, books := open(t), library()
			m.open("").wants("h1", "Nothing crawled yet")
			for _, job := range []hiddenweb.Job{{Name: "first"}, {Name: "first", Refresh: true}, {Name: "second"}} {
				m.crawl(books, libraryURL, job)
				report := m.open("")
				report.wants("h1", "300 records from library.example")
				report.wants("#completeness", "Complete, and proven")
			}
			cars := m.crawl(simsite.Cars(200, 1), dealerURL, hiddenweb.Job{Name: "cars", MaxRequests: 8})
			report := m.open("")
			report.wants("h1", fmt.Sprint(300+cars.Distinct, " records from 2 sites"))
			report.wants("#completeness", "Incomplete in 1 of 3 jobs")
			report.wants("#completeness", cars.Gaps[0].String())

			all := report.follow("Browse and download")
			all.selects(300 + cars.Distinct)
			all.follow("dealer.example").selects(cars.Distinct)
			all.follow("first (").selects(300)
			history := m.open(dom.Attr(all.all(`.menu a[href*="=History"]`)[0], "href"))
			history.selects(booksOn(books, "History", ""))
			history.follow("Subject: History").selects(300 + cars.Distinct)
			m.open("?q=castle+Subject:History").selects(booksOn(books, "History", "castle"))
			m.open("?q=*").wants("h1", "No matches")

			record := m.open("?q=other+sums").follow("=1+1")
			record.wants("dd", "library.example/search")
			record.wants("dd", "page 1 of the answer")
			var export strings.Builder
			if _, err := archive.New(m.store).WriteCSV(t.Context(), &export, archive.Filter{}); err != nil {
				t.Fatal(err)
			}
			if sheet := m.get(all.link("CSV"), http.StatusOK); sheet != export.String() || !strings.Contains(sheet, ",'=1+1") {
				t.Error("the download differs from the export, or has a formula")
			}
			for address, status := range map[string]int{
				"?job=none": 404, "?record=none": 404, "?record=": 404, "?download=csv&job=none": 404, "?download=xls": 400,
				"?site=%00%ff&field.%00=%ff&q=%00:%ff": 200, "?record=%00%ff": 404,
			} {
				m.get(address, status)
			}
		})
	}
}

func TestNamedArchiveServesNoOtherJob(t *testing.T) {
	m := inFile(t)
	m.crawl(library(), libraryURL, hiddenweb.Job{Name: "theirs"})
	theirJobs, err := archive.New(m.store).Jobs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	theirRecord := m.open("?view=records").link("=1+1")
	m.crawl(simsite.Cars(30, 1), dealerURL, hiddenweb.Job{Name: "ours"})
	server := httptest.NewServer(archive.New(m.store).Named("ours").Handler())
	defer server.Close()
	m.url = server.URL
	m.open("?view=records").selects(30)
	m.open("?site=library.example").wants("h1", "No matches")
	m.get("?job="+theirJobs[0].ID, http.StatusNotFound)
	m.get(theirRecord, http.StatusNotFound)
}

func TestReportOfAFormThatRobotsTxtForbids(t *testing.T) {
	m, site := inFile(t), library()
	site.Robots = "User-agent: *\nDisallow: /search\n"
	summary := m.crawl(site, libraryURL, hiddenweb.Job{})
	if summary.Queries != 0 {
		t.Errorf("the summary counts %d queries", summary.Queries)
	}
	report := m.open("")
	report.wants("#completeness.bad", "robots.txt")
	report.wants("#forms", "No query was sent")
	report.wants("#forms h2", "Forms skipped")
	report.lacks("#forms h2", "Forms asked")
}
