package main

import (
	"net"
	"strings"
	"testing"
)

func TestMistakesWithADatabaseHideItsPassword(t *testing.T) {
	// A server that hangs up, as one that is no PostgreSQL does.
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	t.Chdir(t.TempDir())
	server, seed := listener.Addr().String(), serve(t, page(""))
	url := "postgres://me:hunter2@" + server + "/crawls"
	for _, test := range []struct {
		args   []string
		status int
		says   string
	}{
		{[]string{"worker", "--store", url}, exitFailed, server},
		{[]string{"crawl", "--store", url, seed}, exitFailed, server},
		{[]string{"export", "--store", "postgresql://" + server + "/crawls?password=hunter2"}, exitFailed, server},
		{[]string{"report", "-o", "r.html", "--store", url + "?sslmode=never"}, exitFailed, "not valid"},
		{[]string{"search", "oak", "--store", "postgres://me:hunter2%@" + server}, exitFailed, "percent-encode"},
		{[]string{"crawl", seed, "--store", "postgres:/me:hunter2@" + server}, exitUsage, "a URL like"},
		{[]string{"crawl", seed, "--store", "host=127.0.0.1 password=hunter2"}, exitUsage, "a URL like"},
		{[]string{"crawl", seed, "--store", "mysql://me:hunter2@" + server}, exitUsage, "a URL like"},
		{[]string{"crawl", seed, url}, exitUsage, "not a full URL"},
		{[]string{"crawl", seed, `postgres://me:"hunter2@` + server}, exitUsage, "not a full URL"},
		{[]string{"crawl", seed, "-store=" + url}, exitUsage, "unknown"},
		{[]string{url}, exitUsage, "unknown command"},
		{[]string{"worker", url}, exitUsage, "only flags"},
		{[]string{"demo", "--store", url}, exitUsage, "a new file"},
		{[]string{"worker"}, exitUsage, "needs --store"},
		{[]string{"worker", "--store", "crawl.db"}, exitUsage, "postgres://"},
		{[]string{"worker", "--store", url, "--concurrency", "0"}, exitUsage, "at least 1"},
		{[]string{"crawl", seed, "--store", url, "--ranker", "distilled", "--example", "a.txt"}, exitUsage, "do not reach workers"},
		{[]string{"locate", seed, "--store", url, "--ranker", "breadth-first", "--require", "oak"}, exitUsage, "do not reach workers"},
	} {
		got := command(t.Context(), test.args...)
		if got.status != test.status || !strings.Contains(got.stderr, test.says) || strings.Contains(got.stderr+got.stdout, "hunter2") {
			t.Errorf("%q: status %d and %q, want %d and %q without the password", test.args, got.status, got.stderr, test.status, test.says)
		}
	}
}
