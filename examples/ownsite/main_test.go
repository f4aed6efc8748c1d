package main

import (
	"path/filepath"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/warc"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/response"
)

func TestByShelfKeepsTheRules(t *testing.T) {
	if err := hiddenwebtest.CheckStrategyOn(byShelf, site, job); err != nil {
		t.Error(err)
	}
}

func TestOnTheHandler(t *testing.T) {
	got := hiddenwebtest.Crawl(t, site, config, job)
	got.Want(t, response.Record{Title: "Emma", Fields: map[string]string{"Year": "1815"}}, response.Record{Title: "Kidnapped"})
	got.Golden(t, "testdata/books.jsonl") // go test -hiddenwebtest.update writes it
}

func TestOnARecording(t *testing.T) {
	recording, err := warc.Replay(record(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = recording.Close() })

	hiddenwebtest.Crawl(t, recording, config, job).Golden(t, "testdata/books.jsonl")
}

// record makes the recording. For a site that is not yours, make it once and keep it in testdata.
func record(t *testing.T) (path string) {
	path = filepath.Join(t.TempDir(), "library.warc.gz")
	recorder, err := warc.Record(path, warc.Config{Fetcher: site})
	if err != nil {
		t.Fatal(err)
	}
	hiddenwebtest.Crawl(t, recorder, hiddenweb.Config{Strategy: byShelf, Delay: hiddenweb.NoDelay}, job)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}
