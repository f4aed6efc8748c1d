package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func command(ctx context.Context, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(ctx, args, &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// lines decodes the output of a command that must have succeeded.
func lines[T any](t *testing.T, o outcome) []T {
	t.Helper()
	if o.status != exitDone {
		t.Fatalf("exit status %d: %s", o.status, o.stderr)
	}
	var values []T
	for line := range strings.Lines(o.stdout) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		values = append(values, value)
	}
	return values
}

func serve(t *testing.T, site http.Handler) string {
	t.Helper()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return server.URL + "/"
}

func page(html string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>", html) })
}

func file(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// local adds the flags for a site on loopback.
func local(args ...string) []string { return append(args, "--allow-private", "--delay", "0") }

func TestDemoProvesThatItHasEachRecordOnce(t *testing.T) {
	testenv.Long(t)
	o := command(t.Context(), "demo")
	records, urls := lines[hiddenweb.Result](t, o), map[string]bool{}
	for _, record := range records {
		urls[record.URL] = true
	}
	if len(records) != demoRecords || len(urls) != demoRecords {
		t.Errorf("%d lines for %d of %d records", len(records), len(urls), demoRecords)
	}
	if !strings.Contains(o.stderr, "Complete, and proven") {
		t.Errorf("it does not end with a proof:\n%s", o.stderr)
	}
}

func TestRecordLinesHaveTheDocumentedKeys(t *testing.T) {
	o := command(t.Context(), local("crawl", serve(t, hiddenwebtest.Cars(30, 1)))...)
	want := []string{"fields", "form", "id", "links", "query", "site", "source", "text", "title", "url"}
	records := lines[map[string]json.RawMessage](t, o)
	for _, record := range records {
		if got := slices.Sorted(maps.Keys(record)); !slices.Equal(got, want) || record["query"][0] != '{' {
			t.Fatalf("keys %v and query %s, want %v and an object", got, record["query"], want)
		}
	}
	if len(records) != 30 || !strings.Contains(o.stderr, "30 records") || !strings.Contains(o.stderr, "stopped: ") {
		t.Errorf("%d records, and the summary:\n%s", len(records), o.stderr)
	}
}

func TestExitStatusAndMessage(t *testing.T) {
	books := serve(t, hiddenwebtest.Books(200, 1))
	posted := hiddenwebtest.Books(10, 1)
	posted.POST = true
	saved := file(t, "page.html", `<form><select name="size"><option>S</select></form>`)
	for name, tc := range map[string]struct {
		args   []string
		status int
		says   string
	}{
		"no URL":             {[]string{"crawl"}, exitUsage, "one or more URLs"},
		"no scheme":          {[]string{"crawl", "books.test"}, exitUsage, "https://"},
		"unknown command":    {[]string{"crwal"}, exitUsage, "crawl"},
		"unknown flag":       {[]string{"crawl", "--fast", books}, exitUsage, "--fast"},
		"negative delay":     {[]string{"crawl", "--delay", "-1s", books}, exitUsage, "--delay"},
		"negative timeout":   {[]string{"crawl", "--timeout", "-1s", books}, exitUsage, "--timeout"},
		"a page too large":   {local("crawl", "--page-bytes", "100", books), exitFailed, "100"},
		"private address":    {[]string{"crawl", books}, exitFailed, "--allow-private"},
		"missing seed":       {local("crawl", books+"gone"), exitFailed, "404"},
		"budget spent":       {local("crawl", books, "--max-requests", "6"), exitDone, "Budget spent"},
		"no form":            {local("crawl", serve(t, page("Hello"))), exitDone, "No search form was found"},
		"only a POST form":   {local("crawl", serve(t, posted)), exitDone, "--post"},
		"missing file":       {[]string{"inspect", "nowhere.html"}, exitFailed, "nowhere.html"},
		"no such form":       {[]string{"inspect", saved, "--form", "1"}, exitUsage, "1 form"},
		"values not JSON":    {[]string{"inspect", saved, "--values", "size=S"}, exitUsage, "--values"},
		"no such field":      {[]string{"inspect", saved, "--values", `{"colour":["red"]}`}, exitFailed, "colour"},
		"no such option":     {[]string{"inspect", saved, "--values", `{"size":["XL"]}`}, exitFailed, "XL"},
		"inspecting private": {[]string{"inspect", books}, exitFailed, "--allow-private"},
	} {
		t.Run(name, func(t *testing.T) {
			if o := command(t.Context(), tc.args...); o.status != tc.status || !strings.Contains(o.stderr, tc.says) {
				t.Errorf("exit status %d, want %d with %q in:\n%s", o.status, tc.status, tc.says, o.stderr)
			}
		})
	}
}

func TestInterruptStopsCleanly(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	site := hiddenwebtest.Books(200, 1)
	site.Fault = func(n int) int {
		if n == 5 {
			interrupt()
		}
		return 0
	}
	if o := command(ctx, local("crawl", serve(t, site))...); o.status != exitInterrupted || !strings.Contains(o.stderr, "Interrupted") {
		t.Errorf("exit status %d:\n%s", o.status, o.stderr)
	}
}

func TestInspectShowsFormsAndTheRequest(t *testing.T) {
	saved := file(t, "page.html", `<form action="find"><label>Words <input name="q"></label><button>Search</button></form>`)
	seen := lines[inspection](t, command(t.Context(), "inspect", saved, "--url", "http://a.test/x/", "--form", "0", "--values", `{"q":["red oak"]}`))[0]
	if form := seen.Forms[0]; form.Kind != "search" || !form.Submittable || form.Fields[0].Label != "Words" {
		t.Errorf("form %+v", form)
	}
	if want := "http://a.test/x/find?q=red+oak"; seen.Request.URL != want {
		t.Errorf("request to %s, want %s", seen.Request.URL, want)
	}
}

func TestInspectFetchesButSubmitsNothing(t *testing.T) {
	site := hiddenwebtest.Cars(30, 1)
	seen := lines[inspection](t, command(t.Context(), "inspect", "--allow-private", serve(t, site)))[0]
	if len(seen.Forms) == 0 || len(site.Requests()) != 2 {
		t.Errorf("%d forms after these requests: %v", len(seen.Forms), site.Requests())
	}
}

func TestASitesTextCannotDriveTheTerminal(t *testing.T) {
	var summary strings.Builder
	writeSummary(&summary, hiddenweb.Summary{Problems: []hiddenweb.Problem{{URL: "u", Cause: "\x1b]0;title\a\u009b2J"}}})
	if strings.ContainsAny(summary.String(), "\x1b\a\u009b") || !strings.Contains(summary.String(), "title") {
		t.Errorf("wrote %q", summary.String())
	}
}

func TestRunningAFinishedCrawlAgainSaysWhyItPrintsNothing(t *testing.T) {
	crawl := local("crawl", serve(t, hiddenwebtest.Cars(30, 1)), "--store", filepath.Join(t.TempDir(), "crawl.db"))
	command(t.Context(), crawl...)
	for _, tc := range []struct{ flag, says string }{{"--refresh=false", "Earlier runs printed 30 records"}, {"--refresh", "new, changed or gone"}} {
		if o := command(t.Context(), append(crawl, tc.flag)...); o.stdout != "" || !strings.Contains(o.stderr, tc.says) {
			t.Errorf("with %s, printed %q and:\n%s", tc.flag, o.stdout, o.stderr)
		}
	}
}
