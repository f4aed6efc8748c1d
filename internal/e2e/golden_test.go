package e2e

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

var update = flag.Bool("update", false, "rewrite the request sequences in testdata")

// goldenSites differ in their forms, paging and markup.
var goldenSites = map[string]func() *simsite.Site{
	"keyword": func() *simsite.Site { return simsite.Books(150, 1) },
	"silent-cap": func() *simsite.Site {
		site := simsite.Books(200, 2)
		site.Cap, site.Total, site.Ranked, site.Layout, site.Paging = 30, simsite.NoTotal, true, simsite.Cards, simsite.Cursor
		return site
	},
	"page-sizes": func() *simsite.Site {
		site := simsite.Books(200, 3)
		site.MatchAll, site.PageSizes, site.Layout = true, []int{10, 50}, simsite.Table
		return site
	},
	"many-fields": func() *simsite.Site {
		site := simsite.Cars(900, 4)
		site.Cap = 50
		return site
	},
	"post-tokens": func() *simsite.Site {
		site := simsite.Cars(300, 5)
		site.Cap, site.POST, site.Tokens, site.Paging = 50, true, true, simsite.PageButtons
		return site
	},
}

var tokenValue = regexp.MustCompile(`(csrf_token=)[^&]*`)

// recording lists the requests that go to a fetcher.
func recording(fetcher http.RoundTripper, lines *[]string) http.RoundTripper {
	return fetcherFunc(func(r *http.Request) (*http.Response, error) {
		line := r.Method + " " + r.URL.String()
		if r.Body != nil {
			body, err := io.ReadAll(r.Body)
			if err != nil {
				return nil, err
			}
			line, r.Body = line+" "+string(body), io.NopCloser(strings.NewReader(string(body)))
		}
		*lines = append(*lines, tokenValue.ReplaceAllString(line, "$1"))
		return fetcher.RoundTrip(r)
	})
}

func assertGolden(t *testing.T, name string, lines []string, mayUpdate bool) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if mayUpdate && *update {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
	for i := range min(len(want), len(lines)) {
		if lines[i] != want[i] {
			t.Fatalf("%s, line %d:\n got %s\nwant %s", path, i+1, lines[i], want[i])
		}
	}
	if len(lines) != len(want) {
		t.Fatalf("%s has %d lines, got %d", path, len(want), len(lines))
	}
}

// Stores hold IDs, so those never change. A change in the requests must be one that was meant: then
// run this with -update, and read the difference.
func TestGoldenCrawls(t *testing.T) {
	for name, newSite := range goldenSites {
		t.Run(name, func(t *testing.T) {
			var requests, ids []string
			results, summary := crawl(t, hiddenweb.Config{Fetcher: recording(newSite(), &requests)}, hiddenweb.Job{AllowPOST: true})
			for _, form := range summary.Forms {
				ids = append(ids, fmt.Sprintf("form %s %s", form.ID, form.Model.Action))
			}
			slices.SortFunc(results, func(a, b *hiddenweb.Result) int { return strings.Compare(a.URL, b.URL) })
			all := sha256.New()
			for _, result := range results {
				fmt.Fprintln(all, result.ID, result.URL)
			}
			ids = append(ids, fmt.Sprintf("record %s %s", results[0].ID, results[0].URL), fmt.Sprintf("all %d records %x", len(results), all.Sum(nil)))
			assertGolden(t, name+".ids", ids, false)
			assertGolden(t, name+".requests", requests, true)
		})
	}
}

func TestGoldenSearchOfAWeb(t *testing.T) {
	world := hiddenwebtest.NewWorld(7)
	world.Job.MaxRequests = 400
	var requests []string
	engine := newEngine(t, hiddenweb.Config{Fetcher: recording(world.Web, &requests), Concurrency: 1})
	if _, err := engine.Locate(t.Context(), world.Job, func(context.Context, *hiddenweb.Form) error { return nil }); err != nil {
		t.Fatal(err)
	}
	assertGolden(t, "web.requests", requests, true)
}
