package main

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// crawlIntoStore returns the new store's path, and the crawl's outcome.
func crawlIntoStore(t *testing.T, args ...string) (string, outcome) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "crawl.db")
	return path, command(t.Context(), local(append([]string{"crawl", "--store", path}, args...)...)...)
}

func furnitureShop(t *testing.T) string {
	t.Helper()
	return serve(t, &hiddenwebtest.Site{MatchAll: true, Columns: []string{"Name", "Wood"}, Records: [][]string{
		{"Dining table", "oak"}, {"Garden table", "teak"}, {"Café chair", "oak"}, {"Writing desk", "pine"},
	}})
}

func TestStoreKeepsACrawl(t *testing.T) {
	url := furnitureShop(t)
	store, crawled := crawlIntoStore(t, url)
	if got := len(lines[hiddenweb.Result](t, crawled)); got != 4 {
		t.Fatalf("crawled %d records", got)
	}
	if again := command(t.Context(), local("crawl", "--store", store, url)...); again.status != exitDone || again.stdout != "" {
		t.Errorf("the same command again: %+v", again)
	}
	if exported := command(t.Context(), "export", "--store", store); exported.stdout != crawled.stdout {
		t.Errorf("exported %+v\ncrawled %s", exported, crawled.stdout)
	}
}

func TestSearchCommand(t *testing.T) {
	store, _ := crawlIntoStore(t, furnitureShop(t))
	for args, want := range map[string]string{
		"table -teak":                 "Dining table",
		"-oak table":                  "Garden table",
		"--limit 5 -- cafe --help":    "Café chair",
		"table --field wood=OAK":      "Dining table",
		"--site=127.0.0.1 desk ---":   "Writing desk",
		"desk --site nowhere.example": "",
		"table --offset 2":            "",
	} {
		var titles []string
		for _, hit := range lines[hitJSON](t, command(t.Context(), append([]string{"search", "--store", store}, strings.Fields(args)...)...)) {
			if titles = append(titles, hit.Title); hit.Score <= 0 || !strings.Contains(hit.Snippet, hit.Title) {
				t.Errorf("%s: score %v, snippet %q", args, hit.Score, hit.Snippet)
			}
		}
		if got := strings.Join(titles, ";"); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	if o := command(t.Context(), "search", "-h"); o.status != exitDone || !strings.Contains(o.stdout, "--limit") {
		t.Errorf("help: %+v", o)
	}
}

func TestExportToFiles(t *testing.T) {
	store, _ := crawlIntoStore(t, furnitureShop(t))
	for name, start := range map[string]string{"a.CSV": "\uFEFFid,", "a.xml": "<?xml", "a.txt": `{"id"`} {
		path := file(t, name, "old")
		o := command(t.Context(), "export", "--store", store, "-o", path, "--field", "wood=oak")
		if got, err := os.ReadFile(path); err != nil || !strings.HasPrefix(string(got), start) || o.stdout != "" || !strings.Contains(o.stderr, "Exported 2 ") {
			t.Errorf("%s holds %q, %v, after %+v", name, got, err, o)
		}
	}
}

func TestFailedExportLeavesTheOldFile(t *testing.T) {
	path, failure := file(t, "records.csv", "old"), errors.New("damaged")
	err := new(storeFlag).writeOutput(nil, path, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, failure)
	})
	kept, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, failure) || string(kept) != "old" || len(files) != 1 {
		t.Errorf("%v, leaving %q in %v", err, kept, files)
	}
}

func TestStoreMistakes(t *testing.T) {
	store, _ := crawlIntoStore(t, furnitureShop(t))
	absent := filepath.Join(t.TempDir(), "absent")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"search", "oak"}, exitUsage, "--store is needed"},
		{[]string{"search", "--store", store}, exitUsage, "words"},
		{[]string{"search", "oak", "--store"}, exitUsage, "needs an argument"},
		{[]string{"search", "--store", store, "oak", "--limt", "1"}, exitUsage, "--limt"},
		{[]string{"search", "--store", store, "oak", "--limit", "-1"}, exitUsage, "at least 1"},
		{[]string{"search", "--store", store, "oak", "--field", "wood"}, exitUsage, "name=value"},
		{[]string{"search", "--store", absent, "oak"}, exitFailed, absent},
		{[]string{"export", "--store", file(t, "notes.txt", "no database")}, exitFailed, "notes.txt"},
		{[]string{"export", "--store", store, "--format", "xlsx"}, exitUsage, "none of"},
		{[]string{"export", "--store", store, "-o", store}, exitUsage, "the store itself"},
		{[]string{"export", "--store", store, "-o", filepath.Join(absent, "a.csv")}, exitFailed, "cannot write"},
		{[]string{"export", "--store", store, "--format", "sitemap", "--base-url", "maps/"}, exitUsage, "full URL"},
		{local("crawl", "--refresh", furnitureShop(t)), exitUsage, "needs --store"},
	} {
		if o := command(t.Context(), c.args...); o.status != c.status || o.stdout != "" || !strings.Contains(o.stderr, c.says) {
			t.Errorf("%q: %+v, want status %d and %q", c.args, o, c.status, c.says)
		}
	}
}

// It is not parallel, since other tests read the same site's log.
func TestRealSiteIsSearchedExportedAndReported(t *testing.T) {
	site := testenv.Real(t, "datasette")
	store, crawled := crawlIntoStore(t, "--max-requests", "2500", site.URL)
	records := lines[hiddenweb.Result](t, crawled)
	if len(records)*100 < len(site.Records)*95 {
		t.Fatalf("crawled %d of %d records", len(records), len(site.Records))
	}

	for i := 0; i < len(records); i += len(records) / 10 {
		want := marker.FindString(strings.ToLower(records[i].URL))
		hits := lines[hitJSON](t, command(t.Context(), "search", "--store", store, want))
		if !slices.ContainsFunc(hits, func(hit hitJSON) bool {
			return hit.ID == records[i].ID && strings.Contains(strings.ToLower(hit.Snippet), want)
		}) {
			t.Errorf("%q does not find %s, but %v", want, records[i].URL, hits)
		}
	}

	export := func(format string) string {
		return command(t.Context(), "export", "--store", store, "--format", format).stdout
	}
	if export("jsonl") != crawled.stdout {
		t.Error("the exported lines differ from the crawl's")
	}
	if rows, err := csv.NewReader(strings.NewReader(export("csv"))).ReadAll(); err != nil || len(rows) != len(records)+1 {
		t.Errorf("%d rows for %d records: %v", len(rows), len(records), err)
	}
	if urls := strings.Count(export("sitemap"), "<loc>"+site.URL); urls != len(records) {
		t.Errorf("%d URLs for %d records", urls, len(records))
	}

	path := filepath.Join(t.TempDir(), "report.html")
	o := command(t.Context(), "report", "--store", store, "-o", path)
	if page, err := os.ReadFile(path); err != nil || !strings.Contains(string(page), number(len(records))) || !marker.Match(page) {
		t.Errorf("the report lacks the total or a record: %v after %+v", err, o)
	}
}
