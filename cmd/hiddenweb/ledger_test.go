//go:build unix

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// lossySite is a catalogue that fails to show any page with one of its books until it is mended. A
// search can be held up, so that a process is killed while it waits for the answer.
type lossySite struct {
	*hiddenwebtest.Site
	mended           atomic.Bool
	searches, holdAt atomic.Int64
	held             chan struct{}
}

func newLossySite() *lossySite {
	s := &lossySite{Site: hiddenwebtest.Books(100, 1), held: make(chan struct{}, 1)}
	s.MatchAll, s.Records[75][0] = true, "The Unprintable Book"
	return s
}

func (s *lossySite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/search" && s.searches.Add(1) == s.holdAt.Load() {
		s.held <- struct{}{}
		<-r.Context().Done()
		return
	}
	answer := httptest.NewRecorder()
	if s.Site.ServeHTTP(answer, r); !s.mended.Load() && strings.Contains(answer.Body.String(), "Unprintable Book") {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
	w.WriteHeader(answer.Code)
	_, _ = io.Copy(w, answer.Body)
}

// killAt runs a command as a process, and kills it at its nth search.
func (s *lossySite) killAt(t *testing.T, n int64, args ...string) {
	t.Helper()
	s.holdAt.Store(s.searches.Load() + n)
	m := start(t, args...)
	eventually(t, "the search at which to kill", func() bool { return len(s.held) > 0 })
	<-s.held
	_ = m.Process.Kill()
	_ = m.Wait()
}

// ledger is what a summary says of completeness.
type ledger struct {
	Completeness probe.Completeness
	Records      int
	Gaps         []probe.Gap
}

func crawlToTheEnd(t *testing.T, args ...string) ledger {
	t.Helper()
	path := filepath.Join(t.TempDir(), "summary.json")
	o := command(t.Context(), append(args, "--summary", path)...)
	var summary summaryJSON
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &summary) != nil || o.status != exitDone {
		t.Fatalf("exit status %d, %v: %s", o.status, err, o.stderr)
	}
	l := ledger{Completeness: summary.Completeness, Records: summary.Records}
	for _, form := range summary.Forms {
		l.Gaps = append(l.Gaps, form.Gaps...)
	}
	return l
}

func TestLedgerSurvivesKills(t *testing.T) {
	testenv.Slow(t)
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		site := newLossySite()
		checkLedger(t, site, filepath.Join(t.TempDir(), "crawl.db"), site.killAt)
	})
	t.Run("cluster", func(t *testing.T) {
		t.Parallel()
		site, server := newLossySite(), testenv.Postgres(t)
		database := server.Database()
		// The crawl's own process dies, and then the worker that has taken over from it.
		checkLedger(t, site, database, func(t *testing.T, n int64, crawl ...string) {
			for _, args := range [][]string{crawl, {"worker", "--store", database, "--allow-private"}} {
				site.killAt(t, n, args...)
				server.Restore(database, strings.NewReader(`UPDATE hiddenweb.holds SET expires = now()`)) // to spare the wait
			}
		})
	})
}

func checkLedger(t *testing.T, site *lossySite, store string, killAt func(*testing.T, int64, ...string)) {
	home := serve(t, site)
	want := crawlToTheEnd(t, local("crawl", home)...)
	if want.Completeness != probe.Incomplete || len(want.Gaps) == 0 || want.Records == len(site.Records) {
		t.Fatalf("an unbroken crawl must lose records, but says %+v", want)
	}
	crawl := local("crawl", home, "--store", store)
	wantReport := func(when string, texts ...string) {
		t.Helper()
		report := command(t.Context(), "report", "--store", store, "-o", "-").stdout
		for _, text := range texts {
			if !strings.Contains(report, text) {
				t.Errorf("%s, the report lacks %q", when, text)
			}
		}
	}
	for _, searches := range []int64{4, 7} { // before the lost page, and while it is tried again
		killAt(t, searches, crawl...)
		wantReport("after a kill", "<h2>Incomplete", "Not finished")
	}
	if got := crawlToTheEnd(t, crawl...); !reflect.DeepEqual(got, want) {
		t.Errorf("after kills: %+v\nunbroken: %+v", got, want)
	}
	wantReport("at the end", "<h2>Incomplete, with "+count(len(want.Gaps), "gap"), count(want.Records, "record")+" from")

	site.mended.Store(true)
	before := site.searches.Load()
	killAt(t, 2, crawl...)
	wantReport("after a kill of the next run", "<h2>Incomplete")
	if got := crawlToTheEnd(t, crawl...); !reflect.DeepEqual(got, ledger{Completeness: probe.Proven, Records: len(site.Records)}) {
		t.Errorf("once the site is mended: %+v", got)
	}
	wantReport("once the site is mended", "Complete, and proven", "100 records from")
	// Three pages are left, and the listing has yet to be checked. To read its first seven again would take more.
	if asked, pages := site.searches.Load()-before, int64(len(site.Records)/10); asked >= pages+pages/2 {
		t.Errorf("closing the gap took %d searches, and the whole listing has %d pages", asked, pages)
	}
}
