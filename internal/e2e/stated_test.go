package e2e

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/warc"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

const apiRecords = 150

// registerAPI shows at most 80 matches, and needs a token.
func registerAPI() *simsite.Site {
	site := simsite.Register(apiRecords, 1)
	site.API, site.MatchAll, site.Tokens, site.Paging, site.Cap = true, true, true, simsite.Offset, 80
	site.PageSize = 20
	return site
}

func statedJob(site *simsite.Site) hiddenweb.Job {
	return hiddenweb.Job{Seeds: []string{}, Recipe: site.Recipe(), AllowPOST: site.POST}
}

func apiCalls(site *simsite.Site) []simsite.Request {
	return slices.DeleteFunc(site.Requests(), func(r simsite.Request) bool { return r.Path != "/api/search" })
}

func assertAllProven(t *testing.T, report simsite.Report) {
	t.Helper()
	if report.Found != report.Records || report.Repeats+report.Strays > 0 || report.Summary.Completeness != probe.Proven {
		t.Errorf("%v, %s, with the gaps %v and the assumptions %q", report, report.Summary.Completeness, report.Summary.Gaps, report.Summary.Assumptions)
	}
}

func TestAStatedRequestIsProvenUnderACap(t *testing.T) {
	for name, paging := range map[string]simsite.Paging{"offset": simsite.Offset, "page": simsite.PageLinks, "cursor": simsite.Cursor} {
		for _, post := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " post=", post), func(t *testing.T) {
				site := registerAPI()
				site.Paging, site.POST = paging, post
				assertAllProven(t, simsite.Test(t, site, hiddenweb.Config{}, statedJob(site)))
			})
		}
	}
}

func TestAStatedRequestsTokenIsFetchedAgainWhenItLapses(t *testing.T) {
	site := registerAPI()
	site.Fault = func(n int) int {
		if n%7 == 0 {
			return simsite.EndSessions
		}
		return 0
	}
	assertAllProven(t, simsite.Test(t, site, hiddenweb.Config{}, statedJob(site)))
	if !slices.ContainsFunc(apiCalls(site), func(r simsite.Request) bool { return r.Status == http.StatusForbidden }) {
		t.Error("no token lapsed")
	}
}

func TestAStatedRequestAsksOnlyWhatIsWanted(t *testing.T) {
	for name, narrow := range map[string]func(*hiddenweb.Config, *hiddenweb.Job){
		"fixed": func(_ *hiddenweb.Config, job *hiddenweb.Job) {
			job.Recipe.Fixed = map[string]recipe.Values{"town": {"Oakdale"}}
		},
		"task": func(config *hiddenweb.Config, job *hiddenweb.Job) {
			config.Strategy, job.Table = probe.Task{}, table(t, "Town\nOakdale\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			site, config := registerAPI(), hiddenweb.Config{}
			site.Fields[2].Preset = map[string]string{"fixed": "Oakdale"}[name]
			job := statedJob(site)
			narrow(&config, &job)
			want := len(slices.DeleteFunc(slices.Clone(site.Records), func(r []string) bool { return r[3] != "Oakdale" }))
			got := hiddenwebtest.Crawl(t, site, config, job).Results
			if len(got) != want || slices.ContainsFunc(got, func(r *hiddenweb.Result) bool { return !strings.Contains(r.Text, "Oakdale") }) {
				t.Errorf("%d records, want the %d of Oakdale: %v", len(got), want, apiCalls(site))
			}
		})
	}
}

func TestAStatedRequestsPresetIsOpened(t *testing.T) {
	site := registerAPI()
	site.Fields[2].Preset = "Oakdale"
	assertAllProven(t, simsite.Test(t, site, hiddenweb.Config{}, statedJob(site)))
}

func TestAStatedRequestIsResumedAndRefreshed(t *testing.T) {
	site, path := registerAPI(), storePath(t)
	job := statedJob(site)
	before, _, done := storedRun(t, path, site, job, 16)
	after, _, _ := storedRun(t, path, site, job, 0)
	if all := ids(slices.Concat(before, after)); done || len(before) == 0 || len(all) != apiRecords || len(slices.Compact(all)) != apiRecords {
		t.Fatalf("%d records and then %d, want %d in two runs", len(before), len(after), apiRecords)
	}
	site = registerAPI()
	site.Records[3][4], site.Records = "2001-01-01", site.Records[:apiRecords-1]
	results, _, _ := storedRun(t, path, site, refreshed(job), 0)
	changes := changeCounts{}
	for _, r := range results {
		changes[r.Change]++
	}
	if len(results) != 2 || changes[hiddenweb.Changed] != 1 || changes[hiddenweb.Gone] != 1 {
		t.Errorf("got %v, want one changed and one gone", changes)
	}
}

func TestAStatedRequestsTokenAndHeaderAreNotWritten(t *testing.T) {
	site, token := registerAPI(), ""
	job := statedJob(site)
	job.Header = http.Header{"X-Member": {secret}}
	written, results := everythingWritten(t, fetcherFunc(func(r *http.Request) (*http.Response, error) {
		if r.URL.Path == "/api/search" {
			token = r.Header.Get("X-Csrf-Token")
		}
		return site.RoundTrip(r)
	}), job)
	if len(results) == 0 || strings.Contains(written, token) {
		t.Errorf("%d records, or the token %q is written", len(results), token)
	}
	assertLacksSecret(t, written)
}

func TestAStatedRequestIsRecordedAndReplayed(t *testing.T) {
	site, path := registerAPI(), filepath.Join(t.TempDir(), "crawl.warc")
	site.POST, site.Paging = true, simsite.Cursor
	job := statedJob(site)
	job.Header = http.Header{"X-Member": {"ann-lee"}} // neither its name nor its value looks secret
	recorder, err := warc.Record(path, warc.Config{Fetcher: site})
	if err != nil {
		t.Fatal(err)
	}
	recorded, _ := crawl(t, hiddenweb.Config{Fetcher: recorder}, job)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	if file, err := os.ReadFile(path); err != nil || strings.Contains(string(file), "ann-lee") || !regexp.MustCompile(`X-Member: removed`).Match(file) {
		t.Errorf("the header's value is recorded, or it was not sent: %v", err)
	}
	replayer, err := warc.Replay(path)
	if err != nil {
		t.Fatal(err)
	}
	defer replayer.Close() //nolint:errcheck // only read
	job.Header = nil
	if replayed, _ := crawl(t, hiddenweb.Config{Fetcher: replayer}, job); len(recorded) != apiRecords || !slices.Equal(ids(recorded), ids(replayed)) {
		t.Errorf("%d records were recorded, and %d replayed", len(recorded), len(replayed))
	}
}

func TestADryRunOfAStatedRequestSendsNone(t *testing.T) {
	site := registerAPI()
	var planned []string
	_, err := newEngine(t, hiddenweb.Config{Fetcher: site}).DryRun(t.Context(), statedJob(site), func(_ context.Context, _ string, q probe.Question) error {
		planned = append(planned, q.Request.URL)
		return nil
	})
	if err != nil || len(planned) == 0 || !strings.Contains(planned[0], "/api/search?") || len(apiCalls(site)) > 0 {
		t.Errorf("got %v, planned %q and sent %v", err, planned, apiCalls(site))
	}
}

func TestTheSavedRecipeOfAStatedRequestIsNoDearer(t *testing.T) {
	site := registerAPI()
	job := statedJob(site)
	first := simsite.Test(t, site, hiddenweb.Config{}, job)
	file := learned(t, first.Summary).Recipe.YAML()
	var err error
	if job.Recipe, err = recipe.Parse(file); err != nil {
		t.Fatal(err)
	}
	second := simsite.Test(t, registerAPI(), hiddenweb.Config{}, job)
	if assertAllProven(t, second); job.Recipe.Paging.Offset != "offset" || second.Requests > first.Requests {
		t.Errorf("%v, and then %v, by\n%s", first, second, file)
	}
}

func TestAStatedPOSTNeedsLeave(t *testing.T) {
	site := registerAPI()
	site.POST = true
	summary, err := newEngine(t, hiddenweb.Config{Fetcher: site}).Crawl(t.Context(), hiddenweb.Job{Recipe: site.Recipe()}, discard)
	if said := fmt.Sprint(err, summary.Err()); len(apiCalls(site)) > 0 || !strings.Contains(said, "POST") {
		t.Errorf("sent %v, and said %s", apiCalls(site), said)
	}
}
