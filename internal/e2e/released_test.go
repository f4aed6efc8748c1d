//go:build unix

package e2e

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// The files in testdata/format1 were written by the first release, and are never written again: a store
// of each kind in which it had finished crawling these two sites, and its export of them.
func releasedSites() map[string]*simsite.Site {
	cars, books := simsite.Cars(60, 1), simsite.Books(80, 1)
	cars.PageSize = 10
	books.Ranked, books.Cap, books.PageSize = true, 30, 30
	return map[string]*simsite.Site{"https://dealer.example/": cars, "https://library.example/": books}
}

func releasedFile(t *testing.T, name string) []byte {
	t.Helper()
	packed, err := os.ReadFile(filepath.Join("testdata", name+".gz"))
	if err != nil {
		t.Fatal(err)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	file, err := io.ReadAll(unpacker)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

var releasedStores = map[string]func(*testing.T) (*hiddenweb.Store, error){
	"SQLite": func(t *testing.T) (*hiddenweb.Store, error) {
		path := storePath(t)
		if err := os.WriteFile(path, releasedFile(t, "format1/finished.db"), 0o600); err != nil {
			return nil, err
		}
		return sqlite.Open(path)
	},
	"PostgreSQL": func(t *testing.T) (*hiddenweb.Store, error) {
		server := testenv.Postgres(t)
		address := server.Database()
		server.Restore(address, bytes.NewReader(releasedFile(t, "format1/finished.sql")))
		return postgres.Open(t.Context(), address, postgres.Config{})
	},
}

func TestAFinishedStoreOfTheFirstReleaseOpensWholeAndRefreshesQuietly(t *testing.T) {
	for name, open := range releasedStores {
		t.Run(name, func(t *testing.T) {
			store, err := open(t)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = store.Close() }()
			var report strings.Builder
			if err := archive.New(store).WriteReport(t.Context(), &report); err != nil ||
				!strings.Contains(report.String(), "140 records from 2 sites") || !strings.Contains(report.String(), "Completeness unknown") {
				t.Errorf("the report has another count, or believes what the release had not checked (%v)", err)
			}
			for _, refresh := range []bool{false, true, true} {
				assertReleasedJobsAreQuiet(t, store, refresh)
				var export bytes.Buffer
				tally, err := archive.New(store).WriteJSONLines(t.Context(), &export, archive.Filter{})
				lines := export.Bytes()
				if refresh { // it adds the links, which the release did not read
					lines = regexp.MustCompile(`,"links":\[.*?\}\]`).ReplaceAll(lines, nil)
				}
				if err != nil || !bytes.Equal(lines, releasedFile(t, "format1/finished.jsonl")) {
					t.Errorf("refresh %t: the export of %d records is not the release's own (%v)", refresh, tally.Written, err)
				}
			}
		})
	}
}

func assertReleasedJobsAreQuiet(t *testing.T, store *hiddenweb.Store, refresh bool) {
	t.Helper()
	for seed, site := range releasedSites() {
		r, err := simsite.Run(t.Context(), site, hiddenweb.Config{Store: store}, hiddenweb.Job{Seeds: []string{seed}, Refresh: refresh})
		if err != nil || r.Found+r.Repeats+r.Strays > 0 || (r.Requests > 0) != refresh || r.Summary.Distinct != len(site.Records) {
			t.Errorf("%s, refresh %t: %v, and %d stored (%v)", seed, refresh, r, r.Summary.Distinct, err)
		}
		if !refresh && r.Summary.Completeness != probe.Unknown {
			t.Errorf("%s is %s without a check", seed, r.Summary.Completeness)
		}
	}
}
