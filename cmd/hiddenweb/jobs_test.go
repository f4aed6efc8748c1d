package main

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/archive"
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

func TestBrokenJobsComeFirstUntilTheyAreMended(t *testing.T) {
	books := func(n int) http.Handler {
		site := hiddenwebtest.Books(12, 1)
		site.MatchAll, site.Records = true, site.Records[:n]
		return site
	}
	var current atomic.Pointer[http.Handler]
	current.Store(new(books(10)))
	changing := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*current.Load()).ServeHTTP(w, r) }))
	path := filepath.Join(t.TempDir(), "crawl.db")
	stored := func(args ...string) outcome { return command(t.Context(), append(args, "--store", path)...) }
	stored(local("crawl", serve(t, books(3)), "--name", "sound")...)
	night := local("crawl", "--name", "nightly", "--refresh", "--recipe", file(t, "r.yaml", "page: "+changing+"\nexpect: {records: {min: 8}}"))
	stored(night...)

	for name, site := range map[string]http.Handler{"too few records": books(2), "no form": page("<p>We have moved."), "no page": http.NotFoundHandler()} {
		current.Store(&site)
		stored(night...)
		if job := lines[jobJSON](t, stored("jobs"))[0]; job.Name != "nightly" || job.Finished || job.Error == "" || job.Completeness != "incomplete" {
			t.Errorf("%s: the first job is %+v", name, job)
		}
		if text := stored("jobs", "--format", "text").stdout; !strings.HasPrefix(text, "nightly: broken, incomplete\n  Error ") {
			t.Errorf("%s: as text:\n%s", name, text)
		}
		if o := stored("export", "--changes"); o.stdout != "" || !strings.Contains(o.stderr, "Changes of nightly may be missing") {
			t.Errorf("%s: the export is %+v", name, o)
		}
	}

	current.Store(new(books(12)))
	stored(night...)
	job := lines[jobJSON](t, stored("jobs"))[1]
	if job.Name != "nightly" || !job.Finished || job.Error != "" || *job.Changes != (changesJSON{New: 2}) {
		t.Errorf("the mended job is %+v, with %+v", job, job.Changes)
	}
	if changes := lines[archive.Revision](t, stored("export", "--changes")); len(changes) != 2 || changes[0].Change != hiddenweb.Added {
		t.Errorf("its changes are %+v", changes)
	}
}

func TestAJobWithoutAReadableSeedIsBroken(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crawl.db")
	command(t.Context(), local("crawl", serve(t, http.NotFoundHandler())+"?api_key=k3y0123456789abcdef", "--store", path)...)
	o := command(t.Context(), "jobs", "--store", path)
	if job := lines[jobJSON](t, o)[0]; job.Finished || !strings.Contains(job.Error, "no seed could be fetched") || strings.Contains(o.stdout, "k3y0") {
		t.Errorf("got %s", o.stdout)
	}
}
