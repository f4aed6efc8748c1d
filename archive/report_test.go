package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// stage is a store whose contents a test sets. Every site has the same pages, and every record matches.
type stage struct {
	jobs       []store.JobInfo
	sites      []store.SiteInfo
	forms      []*store.Form
	pages      []*store.Page
	records    []*store.Result
	problems   []store.Problem
	formReads  int
	pagesErr   error
	recordsErr error // follows the last record
	count      int   // of records, if it has more than it lists
}

func each[T any](items []T, last error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
		if last != nil {
			yield(*new(T), last)
		}
	}
}

func (s *stage) Jobs(context.Context) ([]store.JobInfo, error) { return slices.Clone(s.jobs), nil }

func (s *stage) Sites(context.Context, int64) ([]store.SiteInfo, error) { return s.sites, nil }

func (s *stage) Forms(context.Context, store.Filter) iter.Seq2[*store.Form, error] {
	s.formReads++
	return each(s.forms, nil)
}

func (s *stage) Problems(context.Context, store.Filter) iter.Seq2[store.Problem, error] {
	return each(s.problems, nil)
}

func (s *stage) Pages(context.Context, store.Filter) iter.Seq2[*store.Page, error] {
	return each(s.pages, s.pagesErr)
}

func (s *stage) Records(context.Context, store.Filter) iter.Seq2[*store.Result, error] {
	return each(s.records, nil)
}

func (s *stage) Search(_ context.Context, q store.Search) (hits []store.Hit, _ error) {
	for _, r := range s.records[min(q.Offset, len(s.records)):min(q.Offset+q.Limit, len(s.records))] {
		hits = append(hits, store.Hit{Result: *r})
	}
	return hits, nil
}

func (s *stage) Matches(_ context.Context, q store.Search) iter.Seq2[*store.Result, error] {
	return store.Kept(each(s.records, s.recordsErr), q.Keeps, q.Offset)
}

func (s *stage) Count(context.Context, store.Search) (int, error) {
	return cmp.Or(s.count, len(s.records)), nil
}

func (s *stage) Changes(context.Context, store.Filter, store.Change) iter.Seq2[*store.Revision, error] {
	return each[*store.Revision](nil, nil)
}

const shopURL = "https://shop.example/"

func shopStage() *stage {
	page := func(path string, status int, links ...string) *store.Page {
		for i := range links {
			links[i] = shopURL + links[i]
		}
		return &store.Page{URL: shopURL + path, Status: status, Links: links}
	}
	s := &stage{
		jobs:  []store.JobInfo{{ID: 1, Seeds: []string{shopURL}, Finished: true, Progress: store.Progress{Records: 1200, Expected: 1500, Requests: 60, Queries: 9}}},
		count: 1200,
		sites: []store.SiteInfo{{Name: "shop.example", Entries: []string{shopURL}, Done: true}},
		pages: []*store.Page{
			page("", 200, "a", "lost"), page("a", 200, "b", ""), page("b", 200, "c"), page("c", 200, "find"),
			page("find", 200), page("lost", 404), page("guess/", 404),
		},
		forms: []*store.Form{{
			Site: "shop.example", Class: formmodel.Class{Kind: formmodel.Search},
			Model: &formmodel.Form{Page: shopURL + "find", Action: shopURL + "results", Method: "GET", Fields: []*formmodel.Field{
				{Name: "mk", Label: "Brand", Type: "select", Options: []formmodel.Option{{Label: "Ford"}}},
			}},
			Match: matcher.Match{Relevance: 0.8, Attributes: map[string]string{"mk": "Make"}},
			Report: probe.Report{
				Records: 1200, Queries: 9, Requests: 50, Stop: probe.BudgetSpent, Estimate: probe.Estimate{Total: 1500, Low: 1400, High: 1800},
				Curve: []probe.Point{{Requests: 10, Records: 500}, {Requests: 50, Records: 1200}},
				Best:  []probe.Gain{{Query: formmodel.Query{"mk": {"Ford"}}, New: 500, Requests: 10}},
			},
		}, {Site: "shop.example", Model: &formmodel.Form{Page: shopURL}, Skipped: "it has a password field"}},
		records:  []*store.Result{{Record: response.Record{Title: "Oak table", URL: shopURL + "1"}}},
		problems: []store.Problem{{URL: shopURL + "lost", Cause: "status 404"}},
	}
	s.pages[0].Target, s.pages[6].Guess = shopURL+"home", true
	return s
}

func reportOf(t *testing.T, s *stage) string {
	t.Helper()
	var page strings.Builder
	if err := (&Archive{reader: s}).WriteReport(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func selectAll(t *testing.T, page, selector string) []*html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return cascadia.MustCompile(selector).MatchAll(root)
}

// wantText checks what a person would read in the page.
func wantText(t *testing.T, page string, wants ...string) {
	t.Helper()
	var text strings.Builder
	for n := range selectAll(t, page, "body")[0].Descendants() {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		} else if slices.Contains([]string{"p", "li", "th", "td"}, n.Data) {
			text.WriteByte(' ')
		}
	}
	read := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range wants {
		if !strings.Contains(read, want) {
			t.Errorf("no %q in: %.3000s", want, read)
		}
	}
}

func TestReportSays(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*stage)
		want   []string
	}{
		"a crawl": {func(*stage) {}, []string{
			"1,200 records of about 1,500 (1,400 to 1,800), or 80%, from 9 queries in 50 requests. Stopped because the budget was spent.",
			"Brand mk matches Make", "mk = Ford", "it has a password field", "Oak table", "/home → /a → /b → /c → /find 4 clicks",
			"1 broken link", "/lost 404 Not Found linked from /home", "within 3 clicks /home → /", "shop.example/lost status 404",
		}},
		"an empty store": {func(s *stage) { *s = stage{} }, []string{"Nothing crawled yet"}},
		"a locate job":   {func(s *stage) { s.forms[0].Report, s.records, s.count = probe.Report{}, nil, 0 }, []string{"1 suitable form on shop.example", "Forms found, not asked 1", "relevance 0.80"}},
		"a running job": {func(s *stage) { s.jobs[0].Finished, s.forms[0].Report.Stop = false, "" },
			[]string{"Not finished", "still being asked"}},
		"records ahead of their form": {func(s *stage) { s.forms[0].Report.Records = 0 }, []string{"Oak table"}},
		"no estimate":                 {func(s *stage) { s.forms[0].Report.Estimate = probe.Estimate{} }, []string{"1,200 records from 9 queries"}},
		"several jobs":                {func(s *stage) { s.jobs = append(s.jobs, s.jobs[0]) }, []string{"1,200 records from shop.example 2 jobs.", "Incomplete in 2 of 2 jobs", "Sites 1"}},
		"a refresh without news":      {func(s *stage) { s.jobs[0].Progress.Records = 0 }, []string{"1,200 records from shop.example"}},
		"proof":                       {func(s *stage) { s.forms[0].Report.Completeness = probe.Proven }, []string{"Complete, and proven"}},
		"proof of a form in a job that goes on": {func(s *stage) { s.forms[0].Report.Completeness, s.jobs[0].Finished = probe.Proven, false },
			[]string{"Incomplete 1,200 records of about 1,500", "Not finished: "}},
		"an estimate": {func(s *stage) { s.forms[0].Report.Completeness = probe.Estimated },
			[]string{"Estimated 1,200 records of about 1,500 (1,400 to 1,800). Nothing is known to be lost."}},
		"a block": {func(s *stage) {
			s.forms[0].Report.Stop, s.forms[0].Report.Gaps = probe.Blocked, []probe.Gap{{Cause: probe.GapBlocked, Detail: "a CAPTCHA"}}
		}, []string{"Incomplete, with 1 gap", "Run the crawl again to ask for what failed. shop.example the site blocked the crawl: a CAPTCHA"}},
		"a claim that the first release stored": {func(s *stage) { s.forms[0].Report.Stop = probe.Complete },
			[]string{"Completeness unknown", "1,200 records from 9 queries in 50 requests. The release that stored it did not check"}},
		"a forbidden form": {func(s *stage) { s.forms[0].Report = probe.Report{Queries: 20, Stop: probe.Forbidden} },
			[]string{"No query was sent: robots.txt", "from 0 queries", "Forms skipped 2"}},
		"the demo": {func(s *stage) { s.jobs[0].Key = store.Key("1", store.DemoName) }, []string{"the links to it are gone"}},
		"a dead link in a footer": {func(s *stage) {
			for i := range 30 {
				s.pages = append(s.pages, &store.Page{URL: fmt.Sprint(shopURL, "p", i), Status: 200, Links: []string{shopURL + "terms"}})
			}
			s.pages = append(s.pages, &store.Page{URL: shopURL + "terms", Status: 410})
		}, []string{"2 broken links", "/terms 410 Gone linked from /p0, /p1, /p2 and 27 more pages /lost 404 Not Found"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := shopStage()
			tc.change(s)
			wantText(t, reportOf(t, s), tc.want...)
		})
	}
}

func TestReportOfAHugeCrawlIsBounded(t *testing.T) {
	s := shopStage()
	s.forms[0].Model.Fields[0].Options = make([]formmodel.Option, 100_000)
	s.records[0].Text = strings.Repeat("word ", 1e6)
	for i := range 3000 {
		form := *s.forms[0]
		form.Report.Records = 2000 + i
		s.forms = append(s.forms, &form)
		s.sites = append(s.sites, store.SiteInfo{Name: fmt.Sprint("site", i), Records: i})
		s.problems = append(s.problems, s.problems[0])
	}
	page := reportOf(t, s)
	wantText(t, page, "1,200 records from 3,001 sites", "Sites 3,001 site2999", "Forms asked 3,001 GET shop.example/results 4,999 records",
		"And 2,901 more, not shown.", "And 2,951 more, not shown.", "and 99,996 more")
	if len(page) > 600_000 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func TestReportPassesOnTheStoresError(t *testing.T) {
	s := shopStage()
	s.pagesErr = io.ErrUnexpectedEOF
	if err := (&Archive{reader: s}).WriteReport(t.Context(), io.Discard); !errors.Is(err, s.pagesErr) {
		t.Errorf("got %v", err)
	}
	if err := New(nil).WriteReport(t.Context(), io.Discard); !errors.Is(err, errNoStore) {
		t.Errorf("without a store: got %v", err)
	}
}

func TestChartPlacesTheCurveAndTheEstimate(t *testing.T) {
	c := newChart(shopStage().forms[0].Report) // 50 requests across, 2,000 records up
	if c.Line != "0,100 20.0,75.0 100.0,40.0" || *c.Estimate != (band{At: 25, Top: 10, Height: 20}) {
		t.Errorf("got %s and %+v", c.Line, c.Estimate)
	}
}

func TestStoredStructure(t *testing.T) {
	s := shopStage()
	a := &Archive{reader: s}
	graph, err := a.Structure(t.Context(), "shop.example")
	if err != nil {
		t.Fatal(err)
	}
	nodes := slices.Collect(graph.Nodes())
	if want := (Node{URL: shopURL + "home", Status: 200, InDegree: 1, OutDegree: 2}); len(nodes) != 6 || nodes[0] != want {
		t.Errorf("want no guess, and the redirect's target in its place; got %+v", nodes)
	}
	if _, err := a.Structure(t.Context(), "other.example"); err == nil {
		t.Error("an unknown site gave no error")
	}
	if graph, _ := readGraph(t.Context(), a.reader, storedSite{s.sites[0], []int64{1}}, 1); graph.whole || len(graph.nodes) != 1 {
		t.Errorf("with room for one page: whole is %t, with %d pages", graph.whole, len(graph.nodes))
	}
}

func TestProseRepeatsNoField(t *testing.T) {
	fields := []pair{{"Wood", "oak"}, {"Year", "1920"}}
	for text, want := range map[string]string{
		"Table Wood: oak Year: 1920 Made of oak.": "Made of oak.",
		"Table Year 1920":                         "",
		"1920 Table oak":                          "",
		"Year: 1920 Table Sturdy.":                "Sturdy.",
		"Tables of oak":                           "Tables of oak",
	} {
		if got := prose(text, "Table", fields); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOnlyWebLinksAreLive(t *testing.T) {
	for url, want := range map[string]anchor{
		"https://a.example/caf%C3%A9":    {"https://a.example/caf%C3%A9", "a.example/café"},
		"http://me:secret@a.example/":    {"http://a.example/", "a.example/"},
		"http://a.example/%E2%80%AEfdp":  {"http://a.example/%E2%80%AEfdp", "a.example/fdp"},
		"javascript://a.example/%0Ago()": {"", "javascript://a.example/%0Ago()"},
		"mailto:a@a.example":             {"", "mailto:a@a.example"},
		"//a.example/":                   {"", "//a.example/"},
		"http":                           {"", "http"},
	} {
		if got := linkTo(url); got != want {
			t.Errorf("%s: got %+v, want %+v", url, got, want)
		}
	}
}

// vastStage is a site of 100,000 pages with 100 links each, which are made as they are read.
type vastStage struct{ *stage }

func (vastStage) Pages(context.Context, store.Filter) iter.Seq2[*store.Page, error] {
	return func(yield func(*store.Page, error) bool) {
		url := func(n int) string { return shopURL + strings.TrimLeft(fmt.Sprint(n), "0") }
		for n := range 100_000 {
			page := &store.Page{URL: url(n), Status: 200}
			for i := range 100 {
				page.Links = append(page.Links, url(n+i))
			}
			if !yield(page, nil) {
				return
			}
		}
	}
}

func BenchmarkReportOfAVastSite(b *testing.B) {
	a := &Archive{reader: vastStage{shopStage()}}
	for b.Loop() {
		if err := a.WriteReport(b.Context(), io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
