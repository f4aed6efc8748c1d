package main

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestDurationsInDays(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"7d": 7 * 24 * time.Hour, "36h": 36 * time.Hour, "65535d": 65535 * 24 * time.Hour,
		"0d": 0, "0": 0, "-1d": 0, "-1h": 0, "7": 0, "d": 0, "1.5d": 0, "200000d": 0, "": 0,
	} {
		var got longDuration
		if err := got.Set(text); time.Duration(got) != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %v and %v, want %v", text, time.Duration(got), err, want)
		}
	}
}

func TestIncrementalFlags(t *testing.T) {
	home, store := serve(t, hiddenwebtest.Cars(10, 1)), filepath.Join(t.TempDir(), "crawl.db")
	for _, tc := range []struct {
		flags []string
		says  string
	}{
		{[]string{"--incremental"}, "--incremental needs --store"},
		{[]string{"--store", store, "--incremental", "--refresh"}, "cannot go with --refresh"},
		{[]string{"--store", store, "--incremental", "--restart"}, "or --restart"},
		{[]string{"--store", store, "--recheck", "7d"}, "--recheck needs --incremental"},
		{[]string{"--store", store, "--incremental", "--recheck", "soon"}, "such as 7d"},
	} {
		if o := command(t.Context(), append(local("crawl", home), tc.flags...)...); o.status != exitUsage || !strings.Contains(o.stderr, tc.says) {
			t.Errorf("%q: exit status %d, want %d with %q in:\n%s", tc.flags, o.status, exitUsage, tc.says, o.stderr)
		}
	}
	for night, want := range []int{10, 0} {
		o := command(t.Context(), local("crawl", home, "--store", store, "--incremental", "--recheck", "7d")...)
		if got := len(lines[hiddenweb.Result](t, o)); got != want {
			t.Errorf("night %d printed %d records, want %d", night, got, want)
		}
	}
}
