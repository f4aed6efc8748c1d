package browser_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/browser"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

func openBrowser(t *testing.T) *hiddenweb.Browser {
	t.Helper()
	testenv.Long(t)
	testenv.Chromium(t)
	return browser.ForCrawls
}

// catch is what a crawl brought.
type catch struct {
	hiddenweb.Summary
	urls      map[string]int
	inBrowser int // queries
}

// Write reads the crawl's log.
func (c *catch) Write(line []byte) (int, error) {
	c.inBrowser += strings.Count(string(line), "query in the browser")
	return len(line), nil
}

func crawl(t *testing.T, config hiddenweb.Config, job hiddenweb.Job) *catch {
	t.Helper()
	return crawlUntil(t, config, job, func(*catch) bool { return false })
}

var errEnough = errors.New("enough")

func crawlUntil(t *testing.T, config hiddenweb.Config, job hiddenweb.Job, enough func(*catch) bool) *catch {
	t.Helper()
	c := &catch{urls: map[string]int{}}
	config.AllowPrivate, config.Delay = true, hiddenweb.NoDelay
	config.Logger = slog.New(slog.NewTextHandler(c, &slog.HandlerOptions{Level: slog.LevelDebug}))
	engine, err := hiddenweb.New(config)
	if err != nil {
		t.Fatal(err)
	}
	c.Summary, err = engine.Crawl(t.Context(), job, func(_ context.Context, r *hiddenweb.Result) error {
		page, _, _ := strings.Cut(r.URL, "#")
		if c.urls[page]++; enough(c) {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		t.Fatal(err)
	}
	t.Logf("%d records, %d requests, %d queries, %d of them in the browser", c.Records, c.Requests, c.Queries, c.inBrowser)
	return c
}

func (d *dealer) job() hiddenweb.Job { return hiddenweb.Job{Seeds: []string{d.URL + "/"}} }

// wantAll checks that the crawls together brought each car once, and nothing else.
func (d *dealer) wantAll(t *testing.T, catches ...*catch) {
	t.Helper()
	records := 0
	for _, c := range catches {
		for _, times := range c.urls {
			records += times
		}
	}
	missing := slices.DeleteFunc(slices.Clone(d.cars), func(car car) bool {
		return slices.ContainsFunc(catches, func(c *catch) bool { return c.urls[d.URL+car.URL] > 0 })
	})
	if len(missing) > 0 || records != len(d.cars) {
		t.Errorf("%d records for %d cars, of which %d are missing; problems: %v", records, len(d.cars), len(missing), catches[0].Problems)
	}
}

func withoutModel(r *http.Request) string {
	if r.FormValue("make") == "" || r.FormValue("model") == "" {
		return "Please choose a make and a model."
	}
	return ""
}

func TestCrawlHarvestsScriptedSearches(t *testing.T) {
	testenv.Slow(t)
	b := openBrowser(t)
	for _, tt := range []struct {
		name, page string
		pageSize   int
		refuses    func(*http.Request) string
	}{
		{name: "a form that a script creates", page: createdForm},
		{name: "a box with no form, and fetch", page: looseBox},
		{name: "a submit handler", page: submitHandler},
		{name: "no names, and XHR", page: rowsByXHR},
		{name: "dependent selects", page: dependentSelects, refuses: withoutModel},
		{name: "load more", page: loadMore, pageSize: 8},
		{name: "endless scrolling", page: endlessScroll, pageSize: 10},
	} {
		t.Run(tt.name, func(t *testing.T) {
			d := newDealer(t, tt.page, 43)
			if tt.pageSize > 0 {
				d.pageSize = tt.pageSize
			}
			if tt.refuses != nil {
				d.refuses = tt.refuses
			}
			d.wantAll(t, crawl(t, hiddenweb.Config{Browser: b}, d.job()))
			if n := d.count("/dealer.js"); n != 1 {
				t.Errorf("the site's script was fetched %d times", n)
			}
		})
	}
}

// byYear asks for the red cars, which take several pages, and then for each car by its year.
type byYear struct{ cars int }

func (y byYear) Probe(ctx context.Context, s *probe.Session) error {
	words := []string{"red"}
	for i := range y.cars {
		words = append(words, strconv.Itoa(1980+i))
	}
	for _, word := range words {
		if _, err := s.Submit(ctx, formmodel.Query{s.Form().Fields[0].Name: {word}}); err != nil {
			return err
		}
	}
	return nil
}

func TestCrawlLearnsAJSONEndpoint(t *testing.T) {
	b := openBrowser(t)
	t.Run("and leaves the browser", func(t *testing.T) {
		d := newDealer(t, endlessScroll, 60)
		d.pageSize = 10
		c := crawl(t, hiddenweb.Config{Browser: b, Strategy: byYear{60}}, d.job())
		d.wantAll(t, c)
		if c.inBrowser == 0 || c.inBrowser*10 > c.Queries {
			t.Errorf("%d of %d queries were made in the browser, want some but at most a tenth", c.inBrowser, c.Queries)
		}
	})
	t.Run("and comes back when its key has run out", func(t *testing.T) {
		d := newDealer(t, strings.Replace(looseBox, "{q:", "{key: String(Math.random()), q:", 1), 20)
		uses := map[string]int{}
		d.refuses = func(r *http.Request) string {
			if uses[r.FormValue("key")]++; uses[r.FormValue("key")] > 20 {
				return "The key has expired."
			}
			return ""
		}
		d.wantAll(t, crawl(t, hiddenweb.Config{Browser: b, Strategy: byYear{20}}, d.job()))
	})
}

func TestCrawlResumesInTheBrowser(t *testing.T) {
	testenv.Slow(t)
	b := openBrowser(t)
	for name, page := range map[string]string{"a scripted form": endlessScroll, "a plain form": loadMore} {
		t.Run(name, func(t *testing.T) {
			d := newDealer(t, page, 85)
			d.pageSize = 10
			store, err := sqlite.Open(filepath.Join(t.TempDir(), "crawl.db"))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = store.Close() }()
			config, job := hiddenweb.Config{Browser: b, Store: store}, d.job()
			job.MaxRequests = 10
			first := crawl(t, config, job)
			if first.Stop != hiddenweb.BudgetSpent || first.Requests > 10 || first.Records == 0 || first.Records == len(d.cars) {
				t.Fatalf("the first run should end halfway, within its budget: %+v", first.Progress)
			}
			d.wantAll(t, first, crawl(t, config, d.job()))
		})
	}
}

func TestCrawlEndsOnAPanicInAScriptsRequest(t *testing.T) {
	allow := func(url string) bool {
		if strings.Contains(url, "/api/") {
			panic("out of order")
		}
		return true
	}
	engine, err := hiddenweb.New(hiddenweb.Config{Browser: openBrowser(t), AllowPrivate: true, Delay: hiddenweb.NoDelay, Allow: allow})
	if err != nil {
		t.Fatal(err)
	}
	_, err = engine.Crawl(t.Context(), newDealer(t, looseBox, 5).job(), func(context.Context, *hiddenweb.Result) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "panic: out of order") {
		t.Errorf("got %v", err)
	}
}

func TestCrawlSendsNoScriptsPOST(t *testing.T) {
	page := strings.Replace(looseBox, "ask({q: $('#words').value})", "fetch('/api/cars', {method: 'POST', body: $('#words').value})", 1)
	d := newDealer(t, page, 5)
	c := crawl(t, hiddenweb.Config{Browser: openBrowser(t), Strategy: byYear{}}, d.job())
	if !slices.ContainsFunc(c.Forms, func(f hiddenweb.Form) bool { return f.Report.Stop == probe.Forbidden }) {
		t.Errorf("no form is reported as forbidden: %+v", c.Forms)
	}
}

func TestCrawlWithoutABrowserAdvisesOne(t *testing.T) {
	for name, page := range map[string]string{
		"created": createdForm, "loose": looseBox, "handler": submitHandler, "nameless": rowsByXHR, "more": loadMore,
	} {
		t.Run(name, func(t *testing.T) {
			d := newDealer(t, page, 43)
			d.pageSize = 8
			problems := crawl(t, hiddenweb.Config{}, d.job()).Problems
			if len(problems) != 1 || !strings.Contains(problems[0].Cause, "Config.Browser") {
				t.Errorf("problems = %v, want the advice once", problems)
			}
		})
	}
}
