//go:build unix

package probe_test

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"runtime/metrics"
	"syscall"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// BenchmarkLargeForm crawls a form to the end at two sizes. CPU is the process's, the site's included.
// Memory is the most that the live heap grew over what the indexed site held before the crawl, so it
// includes the site's log; the collector lets a heap grow to twice what is live.
func BenchmarkLargeForm(b *testing.B) {
	for _, kind := range []struct {
		name   string
		habits []habit
	}{
		{"listed", []habit{pagesOf(100), listsAll}},
		{"capped", []habit{pagesOf(100), capAt(1000), ranked}},
	} {
		for _, n := range []int{20_000, 200_000} {
			b.Run(fmt.Sprint(kind.name, "/", n), func(b *testing.B) {
				site := library(n, 1, kind.habits...)
				for b.Loop() {
					measureCrawl(b, site)
				}
			})
		}
	}
}

func measureCrawl(b *testing.B, site *simsite.Site) {
	const home = "https://site.example/"
	resp, err := (&http.Client{Transport: site}).Get(home) //nolint:noctx // in memory: it has the site build its index
	if err != nil {
		b.Fatal(err)
	}
	_ = resp.Body.Close()
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: site, Delay: hiddenweb.NoDelay})
	if err != nil {
		b.Fatal(err)
	}
	runtime.GC()
	before, peak, start := liveHeap(), uint64(0), cpuTime(b)
	summary, err := engine.Crawl(b.Context(), hiddenweb.Job{Seeds: []string{home}}, func(context.Context, *hiddenweb.Result) error {
		peak = max(peak, liveHeap())
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64((cpuTime(b)-start).Microseconds())/float64(summary.Records), "cpu-µs/record")
	b.ReportMetric(float64(peak-before)/1e6, "live-MB")
	b.ReportMetric(100*float64(summary.Records)/float64(len(site.Records)), "%found")
	b.ReportMetric(float64(summary.Requests), "requests")
}

func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
