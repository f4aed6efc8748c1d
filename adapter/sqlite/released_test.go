package sqlite_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// halfway is a store of format 1, written by a real crawl whose budget ran out in the middle of a form.
const halfway = "testdata/halfway1.db.gz"

var rewriteHalfway = flag.Bool("rewrite-halfway", false, "write "+halfway+" anew; never once format 1 is released")

func crawlCars(t *testing.T, path string, job hiddenweb.Job) (report hiddenwebtest.Report, stored int) {
	t.Helper()
	store, err := sqlite.Open(path)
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

func TestCrawlOfFormat1CarriesOn(t *testing.T) {
	if *rewriteHalfway {
		writeHalfway(t)
	}
	path := filepath.Join(t.TempDir(), "crawl.db")
	packed, err := os.ReadFile(halfway)
	if err != nil {
		t.Fatal(err)
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	file, err := io.ReadAll(unpacker)
	if err := errors.Join(err, os.WriteFile(path, file, 0o600)); err != nil {
		t.Fatal(err)
	}
	report, stored := crawlCars(t, path, hiddenweb.Job{})
	if report.Found != 90 || stored != 150 {
		t.Errorf("it delivered %d records and stores %d; want the 90 that were left, and all 150", report.Found, stored)
	}
	if report, stored := crawlCars(t, path, hiddenweb.Job{Refresh: true}); report.Found != 0 || stored != 150 {
		t.Errorf("a refresh of the unchanged site delivered %d records and left %d", report.Found, stored)
	}
}

func writeHalfway(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crawl.db")
	crawlCars(t, path, hiddenweb.Job{MaxRequests: 8})
	file, readErr := os.ReadFile(path)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, writeErr := packer.Write(file)
	if err := errors.Join(readErr, writeErr, packer.Close(), os.WriteFile(halfway, packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
}
