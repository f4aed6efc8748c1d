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

// The files named finished in testdata/format1 were written by the first release, and are never written again: a store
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

// releasedStores opens a release's store of each kind, such as "format1/finished".
var releasedStores = map[string]func(t *testing.T, name string) (*hiddenweb.Store, error){
	"SQLite": func(t *testing.T, name string) (*hiddenweb.Store, error) {
		return sqlite.Open(unpackReleased(t, name+".db"))
	},
	"PostgreSQL": func(t *testing.T, name string) (*hiddenweb.Store, error) {
		server := testenv.Postgres(t)
		address := server.Database()
		server.Restore(address, bytes.NewReader(releasedFile(t, name+".sql")))
		return postgres.Open(t.Context(), address, postgres.Config{})
	},
}

// unpackReleased returns the path of a copy of a released file.
func unpackReleased(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(name))
	if err := os.WriteFile(path, releasedFile(t, name), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFinishedStoreOfTheFirstReleaseOpensWholeAndRefreshesQuietly(t *testing.T) {
	for name, open := range releasedStores {
		t.Run(name, func(t *testing.T) {
			store, err := open(t, "format1/finished")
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
		if refresh && r.Summary.Err() != nil {
			t.Errorf("%s is still %s after a refresh", seed, r.Summary.Completeness)
		}
	}
}

// In the stores named halfway, each release had spent a budget of five requests on each of the two sites.
// It had then delivered 30 records of each.
func TestHalfDoneStoresOpenWholeAndCarryOn(t *testing.T) {
	for _, name := range []string{"format1/halfway", "format2/halfway"} {
		for kind, open := range releasedStores {
			t.Run(name+"/"+kind, func(t *testing.T) {
				store, err := open(t, name)
				if err != nil {
					t.Fatal(err)
				}
				defer func() { _ = store.Close() }()
				var export bytes.Buffer
				_, err = archive.New(store).WriteJSONLines(t.Context(), &export, archive.Filter{})
				times := regexp.MustCompile(`"fetched_at":"[^"]*"`) // the two kinds of store were not written in the same second
				if err != nil || !bytes.Equal(times.ReplaceAll(export.Bytes(), nil), times.ReplaceAll(releasedFile(t, name+".jsonl"), nil)) {
					t.Errorf("the export is not the release's own (%v)", err)
				}
				assertHalfDoneJobsCarryOn(t, store)
				assertReleasedJobsAreQuiet(t, store, true)
			})
		}
	}
}

func assertHalfDoneJobsCarryOn(t *testing.T, store *hiddenweb.Store) {
	t.Helper()
	const delivered = 30
	for seed, site := range releasedSites() {
		r, err := simsite.Run(t.Context(), site, hiddenweb.Config{Store: store}, hiddenweb.Job{Seeds: []string{seed}})
		if err != nil {
			t.Fatal(err)
		}
		got, want := [3]int{r.Found, r.Repeats + r.Strays, r.Summary.Distinct}, [3]int{len(site.Records) - delivered, 0, len(site.Records)}
		if got != want {
			t.Errorf("%s: the records that came, those that should not have, and those stored are %v, want %v", seed, got, want)
		}
	}
}
