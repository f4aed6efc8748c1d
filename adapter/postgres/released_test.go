//go:build unix

package postgres_test

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func crawlCars(t *testing.T, address string, job hiddenweb.Job) (report hiddenwebtest.Report, stored int) {
	t.Helper()
	store, err := postgres.Open(t.Context(), address, postgres.Config{})
	if err != nil {
		t.Fatal(err)
	}
	site := hiddenwebtest.Cars(150, 1)
	site.PageSize = 10
	if report, err = hiddenwebtest.Run(t.Context(), site, hiddenweb.Config{Store: store}, job); err != nil {
		t.Fatal(err)
	}
	tally, err := archive.New(store).WriteJSONLines(t.Context(), io.Discard, archive.Filter{})
	if err := errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
	return report, tally.Written
}

// The dump is of a store of format 1, written by a crawl whose budget ran out in the middle of a form.
func TestCrawlOfFormat1CarriesOn(t *testing.T) {
	server := testenv.Postgres(t)
	address := server.Database()
	packed, err := os.Open("testdata/halfway1.sql.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close() //nolint:errcheck // only read
	dump, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	server.Restore(address, dump)
	if report, stored := crawlCars(t, address, hiddenweb.Job{}); report.Found != 90 || stored != 150 {
		t.Errorf("it delivered %d records and stores %d; want the 90 that were left, and all 150", report.Found, stored)
	}
	if report, stored := crawlCars(t, address, hiddenweb.Job{Refresh: true}); report.Found != 0 || stored != 150 {
		t.Errorf("a refresh of the unchanged site delivered %d records and left %d", report.Found, stored)
	}
}
