//go:build unix

package main

import (
	"maps"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

const (
	pace = 500 * time.Millisecond
	// transit is how much longer one request may take than the next to get into a site's log.
	transit = pace / 5
)

func TestClusterOutlivesItsFailures(t *testing.T) {
	testenv.Slow(t)
	server := testenv.Postgres(t)
	database := server.Database()
	var web watchedWeb
	for seed := range uint64(5) {
		site := hiddenwebtest.Books(70, seed)
		site.Ranked, site.Cap, site.PageSize = true, 30, 15
		web.add(t, site)
	}
	job := append([]string{"crawl", "--allow-private", "--user-agent", "opener", "--site-pages", "3", "--form-requests", "30"}, web.homes...)
	want := contents(t, command(t.Context(), local(job...)...))
	unbroken := len(web.hits(by("opener")))
	web.forget()

	// Each of these has room for one site.
	crawl := start(t, append(job, "--store", database, "--concurrency", "1", "--delay", pace.String())...)
	workers, sites := map[string]*member{}, map[string]string{}
	for _, name := range []string{"killed", "paused", "leaving"} {
		workers[name] = startWorker(t, database, name, "--allow-private")
	}
	for name := range workers {
		sites[name] = web.await(t, name+" to be at work", 7, by(name)).home
	}
	// This one takes the last site, and has room for the others'.
	workers["late"] = startWorker(t, database, "late", "--allow-private", "--concurrency", "4")
	web.await(t, "the late worker", 1, by("late"))
	signal := func(name string, signal syscall.Signal) time.Time {
		if err := workers[name].Process.Signal(signal); err != nil {
			t.Fatal(name, err)
		}
		return time.Now()
	}
	handOver := func(name string, requests int) hit {
		return web.await(t, "another to take the site of "+name, requests, func(h hit) bool { return h.home == sites[name] && h.by != name })
	}
	killed := signal("killed", syscall.SIGKILL)
	signal("paused", syscall.SIGSTOP)
	signal("leaving", syscall.SIGTERM)
	handOver("leaving", 3)
	server.Stop()
	time.Sleep(3 * pace)
	server.Start()
	resumed := handOver("killed", 1).at.Sub(killed)
	handOver("paused", 3)
	woken := signal("paused", syscall.SIGCONT)

	ended := crawl.outcome()
	sameLines(t, "printed records", contents(t, ended), want)
	sameLines(t, "stored records", contents(t, command(t.Context(), "export", "--store", database)), want)
	if !strings.Contains(ended.stderr, "connection lost") {
		t.Errorf("the crawl did not tell of the outage: %s", ended.stderr)
	}
	for name, status := range map[string]int{"paused": exitDone, "late": exitDone, "leaving": exitInterrupted} {
		if o := workers[name].outcome(); o.status != status {
			t.Errorf("%s ended with status %d, want %d", name, o.status, status)
		}
	}
	if resumed > 30*time.Second {
		t.Errorf("the dead worker's site resumed after %v", resumed)
	}
	stale := func(h hit) bool { return h.by == "paused" && h.home == sites["paused"] && h.at.After(woken) }
	if late := web.hits(stale); len(late) > 1 {
		t.Errorf("the woken worker made %d requests to the site that it had lost", len(late))
	}
	least := time.Hour
	for _, home := range web.homes {
		hits := web.hits(func(h hit) bool { return h.home == home && !stale(h) })
		for i, h := range hits[1:] {
			gap := h.at.Sub(hits[i].at)
			if least = min(least, gap); gap < pace-transit {
				t.Errorf("%s%s was asked by %s only %v after %s's request", home, h.path, h.by, gap, hits[i].by)
			}
		}
	}
	t.Logf("%d records in %d requests, against %d unbroken; resumed after %v; least gap %v at a pace of %v; %d stale requests",
		len(want), len(web.hits(func(hit) bool { return true })), unbroken, resumed, least, pace, len(web.hits(stale)))
}

func TestWorkersOutliveTheCrawlThatBeganTheJob(t *testing.T) {
	testenv.Slow(t)
	database := testenv.Postgres(t).Database()
	var web watchedWeb
	for seed := range uint64(2) {
		site := hiddenwebtest.Books(100, seed)
		site.Latency, site.MatchAll = 100*time.Millisecond, true
		web.add(t, site)
	}
	job := local(append([]string{"crawl", "--user-agent", "opener", "--site-pages", "1"}, web.homes...)...)
	want := contents(t, command(t.Context(), job...))
	web.forget()

	job = append(job, "--store", database, "--concurrency", "1")
	startWorker(t, database, "worker", "--allow-private")
	crawl := start(t, job...)
	web.await(t, "the worker", 1, by("worker"))
	if err := crawl.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	printed := countIDs([]byte(crawl.outcome().stdout))
	awaitSitesDone(t, database, 1)

	resumed := command(t.Context(), job...)
	if maps.Copy(printed, countIDs([]byte(resumed.stdout))); resumed.status != exitDone || len(printed) != len(want) {
		t.Errorf("printed %d records of %d: %s", len(printed), len(want), resumed.stderr)
	}
	sameLines(t, "stored records", contents(t, command(t.Context(), "export", "--store", database)), want)
}
