package hiddenwebtest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// How many lines of each kind a failure prints, so that it stays readable.
const (
	shownRecords = 20
	shownQueries = 50
)

// Crawled is what a crawl of your own site gave. [Crawled.Want] and [Crawled.Golden] check it.
type Crawled struct {
	Results []*hiddenweb.Result // in the order of their delivery
	Summary hiddenweb.Summary

	queries []sentQuery
}

// sentQuery is a query, and what came of the pages that were read of it.
type sentQuery struct {
	form, query    string
	pages, records int
	failure        string // why its last page had no records
}

// Crawl runs a job on your own site: a [Web] of your handlers, or a recording from adapter/warc. Put
// the strategy or judge to be tried in config, and a recipe in job. An error ends the test.
//
// The site takes the place of config.Fetcher. A Web, a [Site] or a recording is crawled with no pause,
// even where it asks for one. Any other fetcher may have a server behind it, and gets the usual delays.
func Crawl(t testing.TB, site http.RoundTripper, config hiddenweb.Config, job hiddenweb.Job) *Crawled {
	t.Helper()
	if site == nil {
		t.Fatal("Crawl needs a site: give a Web or a recording")
	}
	crawled, err := crawl(t.Context(), site, config, job)
	if err != nil {
		t.Fatalf("the crawl failed: %v\n%s", err, crawled.account())
	}
	return crawled
}

func crawl(ctx context.Context, site http.RoundTripper, config hiddenweb.Config, job hiddenweb.Job) (*Crawled, error) {
	switch site.(type) {
	case Web, *Site, *simsite.Site:
		site = withoutPauses{site}
	}
	var mu sync.Mutex
	c, trace := &Crawled{}, config.Trace.Answer
	config.Fetcher = site
	config.Trace.Answer = func(ctx context.Context, form string, q probe.Question, a probe.Answer) {
		mu.Lock()
		c.note(form, q, a)
		mu.Unlock()
		if trace != nil {
			trace(ctx, form, q, a)
		}
	}
	engine, err := hiddenweb.New(config)
	if err != nil {
		return c, err
	}
	c.Summary, err = engine.Crawl(ctx, job, func(_ context.Context, r *hiddenweb.Result) error {
		c.Results = append(c.Results, r)
		return nil
	})
	return c, err
}

// withoutPauses has the engine treat a site in memory as it does a recording: it never waits. A fake
// clock would do the same, but a handler that uses a database cannot run under one.
type withoutPauses struct{ http.RoundTripper }

func (withoutPauses) ReplayTime() time.Time { return time.Now() }

func (c *Crawled) note(form string, q probe.Question, a probe.Answer) {
	query := url.Values(q.Query).Encode()
	if isFurtherPage := q.Page > 1 && c.lastQueryIs(form, query); !isFurtherPage {
		c.queries = append(c.queries, sentQuery{form: form, query: query})
	}
	last := &c.queries[len(c.queries)-1]
	last.pages++
	last.records += len(a.Records)
	last.failure = ""
	if len(a.Records) == 0 {
		last.failure = strings.TrimSuffix(string(a.Verdict)+": "+a.Reason, ": ")
	}
}

// lastQueryIs reports whether the latest query that was noted is this one, to this form.
func (c *Crawled) lastQueryIs(form, query string) bool {
	if len(c.queries) == 0 {
		return false
	}
	last := c.queries[len(c.queries)-1]
	return last.form == form && last.query == query
}

func (q sentQuery) String() string {
	query, _ := url.QueryUnescape(q.query) // we encoded it
	if query == "" {
		query = "(the form as it is)"
	}
	text := fmt.Sprintf("%s: %s on %s", query, count(q.records, "record"), count(q.pages, "page"))
	if q.failure != "" {
		text += " (" + q.failure + ")"
	}
	return text
}

// account tells what the crawl did, for a reader who wonders why a record is missing.
func (c *Crawled) account() string {
	var skipped, problems []string
	for _, form := range c.Summary.Forms {
		if form.Skipped != "" {
			skipped = append(skipped, fmt.Sprintf("%s %s: %s", form.Model.Method, form.Model.Action, form.Skipped))
		}
	}
	for _, problem := range c.Summary.Problems {
		text := problem.Cause
		if !strings.Contains(text, problem.URL) {
			text = problem.URL + ": " + text
		}
		problems = append(problems, text)
	}
	text := fmt.Sprintf("The crawl gave %s in %s.\n", count(len(c.Results), "record"), count(c.Summary.Requests, "request"))
	if len(c.queries) == 0 {
		text += "No query was sent.\n"
	}
	return text + list("Queries sent", c.queries, shownQueries) + list("Gaps", c.Summary.Gaps, shownRecords) +
		list("Forms skipped", skipped, shownRecords) + list("Problems", problems, shownRecords)
}

// list is a heading with the first few items under it, or nothing if there are none.
func list[T any](heading string, items []T, limit int) string {
	if len(items) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%d):\n", heading, len(items))
	for _, item := range items[:min(len(items), limit)] {
		fmt.Fprintf(&text, "  %v\n", item)
	}
	if len(items) > limit {
		fmt.Fprintf(&text, "  and %d more\n", len(items)-limit)
	}
	return text.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
