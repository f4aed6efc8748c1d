package main

import (
	"path/filepath"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// Each front end is crawled from its home page with the browser, and then by its recipe without one.
func TestScriptedSites(t *testing.T) {
	testenv.Long(t)
	chromium := testenv.Chromium(t)
	for name, expert := range map[string]int{"datatables": 7, "aggrid": 3, "elementplus": 23, "apollo": 16} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			saved, summary := filepath.Join(dir, "site.yaml"), filepath.Join(dir, "summary.json")
			crawl := func(most int, flags func(home string) []string) {
				site := testenv.Scripted(t, name)
				o := command(t.Context(), append([]string{"crawl", "--post", "--max-requests", "200", "--summary", summary}, local(flags(site.URL)...)...)...)
				if o.status != exitDone {
					t.Fatalf("exit status %d: %s", o.status, o.stderr)
				}
				score := site.Score(t, file(t, "lines.jsonl", o.stdout), summary)
				if min(score.Coverage, score.Precision) < 0.99 || score.Titles < 0.95 || !score.Honest || score.Writes > 0 || score.Requests > most {
					t.Errorf("got %+v, want all the records within %d requests", score, most)
				}
			}
			crawl(2*expert+40, func(home string) []string {
				return []string{home, "--browser-path", chromium, "--browser", "--save-recipe", saved}
			})
			crawl(3*expert/2+15, func(string) []string { return []string{"--recipe", saved} })
		})
	}
}
