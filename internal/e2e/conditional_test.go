package e2e

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/warc"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// validating gives a site's pages validators, and honours them.
type validating struct {
	site   func() http.RoundTripper
	byDate bool

	dates map[string]string // by body
	whole []string          // the addresses that were sent whole
	same  int
}

func (v *validating) RoundTrip(r *http.Request) (*http.Response, error) {
	resp, err := v.site().RoundTrip(r)
	if err != nil || resp.StatusCode != http.StatusOK {
		return resp, err
	}
	body, err := io.ReadAll(resp.Body)
	name, condition, value := "ETag", "If-None-Match", fmt.Sprintf(`"%.8x"`, sha256.Sum256(body))
	if v.byDate {
		if v.dates[value] == "" {
			v.dates[value] = time.Unix(int64(1e9+len(v.dates)), 0).UTC().Format(http.TimeFormat)
		}
		name, condition, value = "Last-Modified", "If-Modified-Since", v.dates[value]
	}
	resp.Header.Set(name, value)
	if r.Header.Get(condition) == value {
		v.same++
		resp.StatusCode, resp.Status, resp.ContentLength, body = http.StatusNotModified, "304 Not Modified", 0, nil
	} else {
		v.whole = append(v.whole, r.URL.String())
	}
	resp.Body = io.NopCloser(strings.NewReader(string(body)))
	return resp, err
}

func validatingFeed(t *testing.T, site *permitSite, entries string) (*feed, *validating) {
	f := newFeed(t, site, entries)
	v := &validating{site: func() http.RoundTripper { return site.web() }, dates: map[string]string{}}
	f.serves = v
	return f, v
}

func (v *validating) expectWhole(t *testing.T, f *feed, want changeCounts, whole int) {
	t.Helper()
	v.whole, v.same = nil, 0
	f.expect("a refresh", want)
	if len(v.whole) != whole || v.same == 0 || f.summary.Completeness == probe.Incomplete {
		t.Errorf("%q came whole, and %d were not modified, want %d whole; the gaps are %v", v.whole, v.same, whole, f.summary.Gaps)
	}
}

func TestARefreshAsksOnlyForPagesThatHaveChanged(t *testing.T) {
	for _, byDate := range []bool{false, true} {
		site := newPermitSite(25)
		f, v := validatingFeed(t, site, statedColumns)
		f.job.Details, v.byDate = true, byDate
		f.expect("the first crawl", changeCounts{"": 25})
		v.expectWhole(t, f, changeCounts{}, 0)
		site.permits[12].town = "Dunwich"
		v.expectWhole(t, f, changeCounts{hiddenweb.Changed: 1}, 2) // its page of the listing, and that of its old town
		// Pages that have not changed are read in the new way.
		f.follow("records: {key: [Number]}\ncolumns: {Number: {}, File: {}}\n")
		v.expectWhole(t, f, changeCounts{hiddenweb.Changed: 25}, 0)
		site.down = true
		_, _ = f.night() // a run that meets none of the pages
		site.down = false
		v.expectWhole(t, f, changeCounts{}, 0)
	}
}

func TestListsAndDataAreAskedForOnlyIfChanged(t *testing.T) {
	csv, json := "name,parish\n", ""
	for i := range 30 {
		csv += fmt.Sprintf("Well %d,Parish %d\n", i, i%4)
		json += fmt.Sprintf(`,{"name":"Well %d","parish":"Parish %d"}`, i, i%4)
	}
	for kind, body := range map[string]string{"text/csv": csv, "application/json": "[" + json[1:] + "]", "text/html": "<html><p>30 results</p>" + wellTable(0, 30)} {
		w := newWeb(nil)
		w.HandleFunc("/{$}", func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header().Set("Content-Type", kind)
			fmt.Fprint(rw, body)
		})
		f, v := validatingFeed(t, newPermitSite(0), "version: 1")
		v.site = func() http.RoundTripper { return w }
		f.expect(kind, changeCounts{"": 30})
		v.expectWhole(t, f, changeCounts{}, 0)
	}
}

func TestAPageWithATokenIsNotCopied(t *testing.T) {
	for _, markup := range []string{
		`<meta name="csrf-token" content="qwertyuiopasdfgh">`, `<input value="a1b2c3d4e5f6a7" name=k type=hidden>`, `<a href="/help;jsessionid=AB">Help</a>`,
	} {
		site := newPermitSite(5)
		site.stamp = func() string { return markup }
		f, v := validatingFeed(t, site, statedColumns)
		f.job.Details = true
		f.expect(markup, changeCounts{"": 5})
		v.expectWhole(t, f, changeCounts{}, 5)
	}
}

func TestARecordedRefreshReplaysWithoutItsStore(t *testing.T) {
	f, v := validatingFeed(t, newPermitSite(25), statedColumns)
	f.expect("the first crawl", changeCounts{"": 25})
	path := filepath.Join(t.TempDir(), "night.warc.gz")
	recorder, err := warc.Record(path, warc.Config{Fetcher: v})
	if err != nil {
		t.Fatal(err)
	}
	f.serves = recorder
	f.expect("the recorded night", changeCounts{})
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	for store, want := range map[string]changeCounts{f.path: {}, storePath(t): {"": 25}} {
		replayer, err := warc.Replay(path)
		if err != nil {
			t.Fatal(err)
		}
		f.path, f.serves = store, replayer
		f.expect("the replay", want)
		if err := replayer.Close(); err != nil {
			t.Error(err)
		}
	}
}
