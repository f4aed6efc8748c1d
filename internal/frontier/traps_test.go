package frontier

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

const site = "http://example.com"

// A web gives the links of a page. All are paths, with any query.
type web func(page string) []string

// explore visits pages until none is left or limit is reached, and returns them in order.
func explore(start string, links web, limit int) []string {
	q := NewQueue(nil)
	q.Push(Link{URL: site + start})
	var visited []string
	for l, ok := q.Pop(); ok && len(visited) < limit; l, ok = q.Pop() {
		page := strings.TrimPrefix(l.URL, site)
		visited = append(visited, page)
		for _, to := range links(page) {
			q.Push(Link{URL: site + to, From: l.URL, Depth: l.Depth + 1})
		}
	}
	return visited
}

// calendar links each date to those before and after it, without end.
func calendar(layout string, months, days int) web {
	return func(page string) []string {
		date, _ := time.Parse(layout, page)
		return []string{date.AddDate(0, months, days).Format(layout), date.AddDate(0, -months, -days).Format(layout)}
	}
}

// sessions is a site of three pages that makes a new session id for each visit.
func sessions(format string) web {
	return func(page string) (links []string) {
		id := sha256.Sum256([]byte(page))
		for _, name := range []string{"a", "b", "c"} {
			links = append(links, fmt.Sprintf(format, name, id[:16]))
		}
		return links
	}
}

// filtered links a listing to itself with each parameter set to each value.
func filtered(values int, names ...string) web {
	return func(page string) (links []string) {
		path, query, _ := strings.Cut(page, "?")
		for _, name := range names {
			for value := range values {
				params, _ := url.ParseQuery(query)
				params.Set(name, "v"+strconv.Itoa(value))
				links = append(links, path+"?"+params.Encode())
			}
		}
		return links
	}
}

func appending(ends ...string) web {
	return func(page string) (links []string) {
		for _, end := range ends {
			links = append(links, page+end)
		}
		return links
	}
}

func TestTrapsEnd(t *testing.T) {
	tests := []struct {
		name, start string
		links       web
		most        int
	}{
		{"days in a query", "/cal?date=2020-05-01", calendar("/cal?date=2006-01-02", 0, 1), 30},
		{"days without dashes", "/cal?d=20200501", calendar("/cal?d=20060102", 0, 1), 30},
		{"months in a path", "/events/2020/05", calendar("/events/2006/01", 1, 0), 30},
		{"month and year", "/c?month=5&year=2020", calendar("/c?month=1&year=2006", 1, 0), 30},
		{"m and y", "/c?m=5&y=2020", calendar("/c?m=1&y=2006", 1, 0), 30},
		{"years", "/calendar/2020", calendar("/calendar/2006", 12, 0), 30},
		{"unnamed calendar", "/rooms/2020-05-01", calendar("/rooms/2006-01-02", 0, 1), 30},
		{"Unix times", "/calendar?time=1600000000", chain("/calendar?time=%d", 86400, 1<<40), 30},
		{"session in a query", "/", sessions("/%s?PHPSESSID=%x"), 4},
		{"session with a short name", "/", sessions("/%s?x=1&s=%x"), 4},
		{"session after a path", "/", sessions("/%s;jsessionid=%x"), 4},
		{"session as a directory", "/", sessions("/%[2]x/%[1]s"), 8},
		{"cookieless session", "/", sessions("/(S(%[2]x))/%[1]s"), 4},
		{"growing query", "/p?a=1", appending("&a=1", "&b=2"), 10},
		{"growing value", "/p?a=x", appending("x"), 10},
		{"growing trail", "/p?trail=home", appending(",a", ",b", ",c"), 100},
		{"wrapped URL", "/p", func(p string) []string { return []string{"/p?u=" + url.QueryEscape(p)} }, 10},
		{"repeating segment", "/", appending("a/"), 10},
		{"repeating segments", "/", appending("a/", "b/", "c/"), 300},
		{"repeating numbers", "/", appending("1/", "2/"), 100},
		{"sorts", "/list", filtered(5, "sort", "order_by", "per_page"), 2},
		{"facets", "/list", filtered(5, "color", "size", "brand", "price", "shop"), 100},
		{"facets by id", "/list", filtered(5, "color_id", "size_id", "brand_id", "shop_id"), 100},
	}
	for _, tt := range tests {
		if got := explore(tt.start, tt.links, 2000); len(got) > tt.most {
			t.Errorf("%s: %d pages, want at most %d; the last is %s", tt.name, len(got), tt.most, got[len(got)-1])
		}
	}
}

// chain links each numbered page to the next, below end.
func chain(format string, step, end int64) web {
	prefix, suffix, _ := strings.Cut(format, "%d")
	return func(page string) []string {
		n, _ := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(page, prefix), suffix), 10, 64)
		if n+step >= end {
			return nil
		}
		return []string{fmt.Sprintf(format, n+step)}
	}
}

func TestLargeSitesAreNoTraps(t *testing.T) {
	testenv.Long(t)
	tests := []struct {
		name, start string
		links       web
		want        int
	}{
		{"numbered paths", "/item/0", chain("/item/%d", 1, 100_000), 100_000},
		{"numbered queries", "/?id=0", chain("/?id=%d", 1, 100_000), 100_000},
		{"pages of a year", "/list?year=2020&page=0", chain("/list?year=2020&page=%d", 1, 3000), 3000},
		{"numbered events", "/events/0", chain("/events/%d", 1, 3000), 3000},
		{"records of one day", "/2020/05/01/0", chain("/2020/05/01/%d", 1, 3000), 3000},
	}
	for _, tt := range tests {
		if got := len(explore(tt.start, tt.links, 2*tt.want)); got != tt.want {
			t.Errorf("%s: %d pages, want %d", tt.name, got, tt.want)
		}
	}
}

func TestArchivesAreNoTraps(t *testing.T) {
	testenv.Long(t)
	// Each layout is a level of an archive of ten years, whose pages link to those of the next.
	for _, layouts := range [][]string{
		{"/archive/2006-01-02"},
		{"/2006/", "/2006/01/", "/2006/01/02/"},
		{"/archive/2006-01", "/archive/2006-01-02"},
		{"/archive?year=2006", "/archive?year=2006&month=1", "/archive?year=2006&month=1&day=2"},
		{"/archive?month=2006-01", "/issue?date=2006-01-02"},
	} {
		links, pages := map[string][]string{}, map[string]bool{"/": true}
		for day := time.Date(2010, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2020; day = day.AddDate(0, 0, 1) {
			from := "/"
			for _, layout := range layouts {
				to := day.Format(layout)
				if !pages[to] {
					links[from], pages[to] = append(links[from], to), true
				}
				from = to
			}
		}
		if got := explore("/", func(page string) []string { return links[page] }, 10_000); len(got) != len(pages) {
			t.Errorf("%v: %d pages, want %d", layouts, len(got), len(pages))
		}
	}
}

func TestArchivesLinkedDayToDayAreNoTraps(t *testing.T) {
	testenv.Long(t)
	for _, layout := range []string{"/archive/2006/01/02", "/news?date=2006-01-02", "/2006/01/02/"} {
		start := time.Date(2020, 5, 1, 0, 0, 0, 0, time.UTC).Format(layout)
		if got := explore(start, calendar(layout, 0, 1), 4000); len(got) != 4000 {
			t.Errorf("%s: only %d pages", layout, len(got))
		}
	}
}

func TestRecordsNamedByTokensAreNoTraps(t *testing.T) {
	for _, format := range []string{"/record?id=%x", "/record?doc=%x", "/record/%x"} {
		got := explore("/", func(page string) []string {
			id := sha256.Sum256([]byte(page))
			return []string{fmt.Sprintf(format, id[:16]), "/about"}
		}, 500)
		if len(got) != 500 {
			t.Errorf("%s: only %d pages", format, len(got))
		}
	}
}
