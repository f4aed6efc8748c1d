package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestMessagesNameFlags(t *testing.T) {
	for message, want := range map[string]string{
		"POST is not allowed: set Job.AllowPOST":                          "POST is not allowed: use --post",
		"give it in Job.Header as 'Key: ...', or sign in":                 "give it by --header 'Key: ...', or sign in",
		"POST is not allowed: set Job.AllowPOST, or use --post":           "POST is not allowed: use --post",
		"to allow it, set Config.AllowPrivate or pass --allow-private":    "to allow it, use --allow-private",
		"http://a.test/?by=Job.Header: The Job.Header field is required.": "http://a.test/?by=Job.Header: The Job.Header field is required.",
	} {
		if got := withFlags(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// A message that was reworded in the library would otherwise lose its flag unnoticed.
func TestTheLibraryStillGivesEachAdvice(t *testing.T) {
	var source strings.Builder
	err := filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "cmd" || entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		text, err := os.ReadFile(path)
		source.Write(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range advice {
		if !strings.Contains(source.String(), a.inGo) {
			t.Errorf("no message of the library says %q", a.inGo)
		}
	}
}

func TestSummariesAndReportsNameTheFlag(t *testing.T) {
	posted := hiddenwebtest.Books(10, 1)
	posted.POST = true
	store, summary := filepath.Join(t.TempDir(), "books.db"), filepath.Join(t.TempDir(), "summary.json")
	crawled := command(t.Context(), local("crawl", serve(t, posted), "--store", store, "--summary", summary, "--explain", "--verbose")...)
	saved, err := os.ReadFile(summary)
	if err != nil {
		t.Fatal(err, crawled.stderr)
	}
	report := command(t.Context(), "report", "--store", store)
	for name, text := range map[string]string{"standard error": crawled.stderr, "the summary": string(saved), "the report": report.stdout} {
		if !strings.Contains(text, "use --post") || strings.Contains(text, "AllowPOST") {
			t.Errorf("%s does not name the flag alone:\n%s", name, text)
		}
	}
}

func TestRecordsAreNotReworded(t *testing.T) {
	const title = "How to set Job.AllowPOST"
	site := hiddenwebtest.Books(10, 1)
	site.Records[0][0] = title
	store := filepath.Join(t.TempDir(), "books.db")
	for _, args := range [][]string{local("crawl", serve(t, site), "--store", store), {"export", "--store", store}, {"report", "--store", store}} {
		if o := command(t.Context(), args...); !strings.Contains(o.stdout, title) {
			t.Errorf("%s lacks the record's title:\n%s%s", args[0], o.stdout, o.stderr)
		}
	}
}
