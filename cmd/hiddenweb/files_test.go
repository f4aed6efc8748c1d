//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// orders is a register of four records, each with a PDF whose end is written by rest.
func orders(rest http.HandlerFunc) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/{$}", page(`<form action=/search role=search><input type=search name=q><button>Search</button></form>`))
	mux.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(w, "<html>No results found.")
			return
		}
		fmt.Fprint(w, "<html><p>4 results<table><tr><th>Case<th>Town")
		for n, name := range []string{"Alder", "Birch", "Cedar", "Hazel"} {
			fmt.Fprintf(w, `<tr><td><a href="/orders/%d.pdf">%s against the Crown</a><td>%[2]ston`, n, name)
		}
	})
	mux.HandleFunc("/orders/", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "%PDF-1.4 ", r.Host, r.URL.Path)
		rest(w, r)
	})
	return mux
}

func TestAKillLeavesNoHalfFile(t *testing.T) {
	var requests atomic.Int64
	midway := make(chan struct{})
	home := serve(t, orders(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 3 {
			fmt.Fprint(w, strings.Repeat("x", 24<<20)) // more than sockets hold, so the crawl has written some
			close(midway)
			<-r.Context().Done()
		}
	}))
	dir := t.TempDir()
	args := local("crawl", home, "--store", filepath.Join(dir, "crawl.db"), "--files", filepath.Join(dir, "files"))
	killed := start(t, args...)
	<-midway
	_ = killed.Process.Kill()
	killed.outcome()
	pattern := "[^.]*"
	if runtime.GOOS == "linux" { // there is not even a hidden draft
		pattern = "*"
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "files", pattern, "*")); len(left) != 2 {
		t.Errorf("the kill left %q", left)
	}
	resumed := lines[hiddenweb.Result](t, command(t.Context(), args...))
	if saved, _ := filepath.Glob(filepath.Join(dir, "files", "*", "*.pdf")); len(saved) != 4 || len(resumed) != 2 || requests.Load() != 5 {
		t.Errorf("%d requests saved %q, and %d records came after the kill", requests.Load(), saved, len(resumed))
	}
}

func TestMistakesWithFiles(t *testing.T) {
	home := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") }))
	for says, flags := range map[string][]string{
		"not a directory":    {"--files", filepath.Join(os.Args[0], "files")},
		"give --files":       {"--files", ""},
		"the folder to save": {"--file-bytes", "5"},
		"negative":           {"--files", t.TempDir(), "--file-bytes", "-1"},
	} {
		if o := command(t.Context(), local(append(flags, "crawl", home)...)...); o.status == exitDone || !strings.Contains(o.stderr, says) {
			t.Errorf("%q: status %d and %q", flags, o.status, o.stderr)
		}
	}
}

func TestAWorkerSavesDocumentsInItsOwnFolder(t *testing.T) {
	database, web, workers := testenv.Postgres(t).Database(), &watchedWeb{}, t.TempDir()
	web.add(t, orders(func(http.ResponseWriter, *http.Request) {}))
	records := lines[hiddenweb.Result](t, handOut(t, database, web, local("crawl", "--files", t.TempDir()), "--allow-private", "--files", workers))
	if len(records) != 4 {
		t.Fatalf("%d records", len(records))
	}
	for _, record := range records {
		if len(record.Files) != 1 {
			t.Fatalf("%s has the files %v", record.Title, record.Files)
		}
		if _, err := os.Stat(filepath.Join(workers, record.Files[0].Path)); err != nil {
			t.Error(err)
		}
	}
}
