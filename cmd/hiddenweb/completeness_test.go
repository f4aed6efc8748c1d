package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/probe"
)

// statingSite lists seven records for the empty query, and states this total. One word finds four of them.
func statingSite(total int) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/{$}", page(`<form action="/search" role="search"><input type="search" name="q"><button>Search</button></form>`))
	mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		rows, total := 7, total
		switch r.FormValue("q") {
		case "":
		case "northern":
			rows, total = 4, 4
		default:
			fmt.Fprint(w, "<html>No results found.")
			return
		}
		fmt.Fprintf(w, "<html><p>Results 1 - %d of %d</p><ul>", rows, total)
		for i := range rows {
			if rows == 4 { // every other one
				i *= 2
			}
			fmt.Fprintf(w, `<li><a href="/tree/%d">Tree number %[1]d</a><p>A tree of the northern forest.</p>`, i)
		}
	})
	return mux
}

func TestStrictAndTheSummaryFile(t *testing.T) {
	for name, tc := range map[string]struct {
		site           http.Handler
		status, strict int // without --strict, and with it
		want           probe.Completeness
		records        int
		closing        string
	}{
		"everything":     {statingSite(7), 0, 0, probe.Proven, 7, "Complete, and proven: 7 records."},
		"a larger total": {statingSite(93), 0, 3, probe.Incomplete, 7, "Incomplete: 7 records"},
		"no form":        {page("Nothing here."), 0, 3, probe.Unknown, 0, "Completeness unknown"},
		"a failed seed":  {http.NotFoundHandler(), 1, 1, probe.Incomplete, 0, "no seed could be fetched"},
	} {
		url, path := serve(t, tc.site), filepath.Join(t.TempDir(), "summary.json")
		if o := command(t.Context(), local("crawl", url)...); o.status != tc.status || !strings.Contains(o.stderr, tc.closing) {
			t.Errorf("%s: got status %d, want %d and %q in: %s", name, o.status, tc.status, tc.closing, o.stderr)
		}
		if o := command(t.Context(), local("crawl", "--strict", "--summary", path, url)...); o.status != tc.strict || strings.Count(o.stdout, "\n") != tc.records {
			t.Errorf("%s: with --strict, got status %d, want %d and %d records: %s", name, o.status, tc.strict, tc.records, o.stdout)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var summary struct {
			Completeness probe.Completeness
			Records      int
			Evidence     []string
			Forms        []struct{ Gaps []struct{ Stated, Read int } }
		}
		if err := json.Unmarshal(text, &summary); err != nil || summary.Completeness != tc.want || summary.Records != tc.records {
			t.Fatalf("%s: got %s (%v), want %s with %d records", name, text, err, tc.want, tc.records)
		}
		if hasEvidence := len(summary.Evidence) > 0; hasEvidence != (tc.want == probe.Proven) {
			t.Errorf("%s: got the evidence %q", name, summary.Evidence)
		}
		if tc.want == probe.Incomplete && tc.records > 0 && fmt.Sprint(summary.Forms[0].Gaps) != "[{93 7}]" {
			t.Errorf("%s: got the gaps %v, want 7 read of 93", name, summary.Forms[0].Gaps)
		}
	}
}
