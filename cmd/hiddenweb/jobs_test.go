package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

func TestNamedJobsAreKeptApartRestartedAndDeleted(t *testing.T) {
	cars, books := serve(t, hiddenwebtest.Cars(8, 1)), serve(t, hiddenwebtest.Books(5, 1))
	path := filepath.Join(t.TempDir(), "crawl.db")
	stored := func(args ...string) outcome { return command(t.Context(), append(args, "--store", path)...) }
	for _, step := range []struct {
		args    []string
		records int
		says    string
	}{
		{local("crawl", cars), 8, ""},
		{local("crawl", cars), 0, "has no --name"},
		{local("crawl", cars, "--name", "ann"), 8, ""},
		{local("crawl", cars, "--name", "ann"), 0, "Nothing was left to do"},
		{local("crawl", cars, "--name", "ann", "--restart"), 8, ""},
		{local("crawl", books, "--name", "bob"), 5, ""},
		{[]string{"export", "--name", "ann"}, 8, ""},
		{[]string{"export"}, 13, ""},
		{[]string{"jobs", "--name", "bob", "--delete"}, 0, "Deleted job"},
		{[]string{"export"}, 8, ""},
	} {
		o := stored(step.args...)
		idle := strings.Contains(o.stderr, "Nothing was left to do")
		if got := len(lines[hiddenweb.Result](t, o)); got != step.records || !strings.Contains(o.stderr, step.says) || idle && got > 0 {
			t.Fatalf("%v: got %d records, want %d and %q in:\n%s", step.args, got, step.records, step.says, o.stderr)
		}
	}
	jobs := lines[jobJSON](t, stored("jobs"))
	if len(jobs) != 2 || jobs[0].Name != "" || jobs[1].Name != "ann" || jobs[1].Records != 8 || !jobs[1].Finished {
		t.Fatalf("jobs: %+v", jobs)
	}
	for _, bad := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"export", "--name", "bob"}, exitFailed, `no job named "bob"`},
		{[]string{"search", "ford", "--name", ""}, exitUsage, "--name is empty"},
		{[]string{"jobs", "--delete"}, exitUsage, "needs --name"},
		{[]string{"jobs", "--delete", jobs[1].ID, "ann"}, exitFailed, `no job with the id "ann"`},
		{[]string{"jobs", "--delete", jobs[0].ID, "--name", "ann"}, exitFailed, "no job with the id"},
		{local("crawl", cars, "--restart", "--refresh"), exitUsage, "cannot go with --refresh"},
		{local("crawl", cars, "--name", "a\nb"), exitFailed, "control characters"},
	} {
		if o := stored(bad.args...); o.status != bad.status || !strings.Contains(o.stderr, bad.says) {
			t.Errorf("%v: status %d, want %d and %q in:\n%s", bad.args, o.status, bad.status, bad.says, o.stderr)
		}
	}
	stored("jobs", "--delete", jobs[0].ID)
	if left := lines[jobJSON](t, stored("jobs")); len(left) != 1 || left[0].ID != jobs[1].ID {
		t.Errorf("jobs left: %+v", left)
	}
}
