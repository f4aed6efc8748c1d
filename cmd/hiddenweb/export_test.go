package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// storeOfLongLinks holds links that take 10 kB each as XML. Crawling as many would take too long.
func storeOfLongLinks(t *testing.T, n int) string {
	t.Helper()
	var step store.Step
	for i := range n {
		url := fmt.Sprintf("https://a.example/%d?%s", i, strings.Repeat("&", 2000))
		step.Results = append(step.Results, store.Result{Site: "a.example", Record: response.Record{ID: fmt.Sprint(i), URL: url}})
	}
	path := filepath.Join(t.TempDir(), "crawl.db")
	handle, err := sqlite.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	seed := store.Lead{Site: "a.example", Link: frontier.Link{URL: "https://a.example/"}}
	job, err := store.Unwrap(handle).Open(t.Context(), store.Spec{Key: "links", Seeds: []store.Lead{seed}, MaxRequests: 1})
	if err != nil {
		t.Fatal(err)
	}
	err = job.Work(t.Context(), 1, func(ctx context.Context, site store.Site) error { return site.Commit(ctx, step) })
	if err := errors.Join(err, job.Close(), handle.Close()); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBigSitemapIsSplit(t *testing.T) {
	testenv.Long(t)
	const links = 5100
	folder := t.TempDir()
	args := []string{"export", "--store", storeOfLongLinks(t, links), "--format", "sitemap"}
	if o := command(t.Context(), args...); o.status != exitUsage || o.stdout != "" || !strings.Contains(o.stderr, "-o FILE") {
		t.Errorf("to standard output: status %d, %d bytes, %s", o.status, len(o.stdout), o.stderr)
	}

	o := command(t.Context(), append(args, "-o", filepath.Join(folder, "my map.xml"), "--base-url", "https://a.example/maps")...)
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatalf("%v after %+v", err, o)
		}
		return string(data)
	}
	if index := read("my map.xml"); strings.Count(index, "<sitemap>") != 2 || !strings.Contains(index, ">https://a.example/maps/my%20map-2.xml<") {
		t.Errorf("the index is %s", index)
	}
	if got := strings.Count(read("my map-1.xml"), "<url>") + strings.Count(read("my map-2.xml"), "<url>"); got != links {
		t.Errorf("the parts list %d of %d links", got, links)
	}
}
