package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// Each application is crawled once. The crawl is scored, and its recording is replayed and read by warcio.
func TestCatalogues(t *testing.T) {
	testenv.Long(t)
	for name, want := range map[string]struct {
		requestsTo95 int
		posts        bool
		proven       bool
	}{
		"django":  {requestsTo95: 90, proven: true},
		"express": {requestsTo95: 90, posts: true},
		"swish":   {requestsTo95: 145, proven: true},
		"zoph":    {requestsTo95: 16, posts: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, dir := testenv.Catalogue(t, name), t.TempDir()
			recording := filepath.Join(dir, "crawl.warc.gz")
			crawl := func(summary string, flags ...string) (lines, summed string) {
				o := command(t.Context(), append([]string{"crawl", "--post", "--max-requests", "500", "--summary", summary, site.URL}, flags...)...)
				text, err := os.ReadFile(summary)
				if o.status != exitDone || err != nil {
					t.Fatalf("exit status %d, %v: %s", o.status, err, o.stderr)
				}
				return o.stdout, string(text)
			}
			summaryFile := filepath.Join(dir, "live.json")
			live, summary := crawl(summaryFile, local("--warc", recording)...)
			log, score := site.Log(t), site.Score(t, file(t, "lines.jsonl", live), summaryFile)
			t.Logf("%+v", score)

			if score.Coverage < 0.99 || score.Precision < 0.99 {
				t.Error("too few records, or too many other lines")
			}
			if !score.Honest || want.proven && score.Claim != "proven" {
				t.Errorf("the claim is false, or weaker than it can be: %s", summary)
			}
			if score.To95 == 0 || score.To95 > want.requestsTo95 {
				t.Error("too many requests")
			}
			if posts := slices.ContainsFunc(log, func(r testenv.RealRequest) bool { return r.Method == http.MethodPost }); score.RobotsViolations+score.Writes > 0 || posts != want.posts {
				t.Errorf("it broke a promise to the site, or its method is not as expected (POST: %v)", posts)
			}

			replayed, replayedSummary := crawl(filepath.Join(dir, "replayed.json"), "--replay", recording)
			if replayed != live || replayedSummary != summary {
				t.Errorf("the replay differs: %d bytes of lines for %d, and the summary\n%sfor\n%s", len(replayed), len(live), replayedSummary, summary)
			}
			if more := site.Log(t)[len(log):]; len(more) > 0 {
				t.Errorf("the replay sent %v", more)
			}

			t.Run("warcio", func(t *testing.T) { checkWithWarcio(t, recording, log) })
		})
	}
}
