package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

// tinySite has a robots.txt, a cookie and a search for trees. Unlike a [web], it keeps no log.
func tinySite(links string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			fmt.Fprint(w, "User-agent: *\nDisallow: /tree/\n")
		case "/search":
			listTrees(w, r)
		default:
			w.Header().Set("Set-Cookie", "session="+r.Host)
			fmt.Fprint(w, "<html><title>Every tree of the forest</title>", searchBox, links)
		}
	}
}

// tinyWeb has n sites named like prefix7.test. The first leads to all the others, as a tree's root does.
func tinyWeb(prefix string, n int) hiddenwebtest.Web {
	sites := hiddenwebtest.Web{}
	for i := range n {
		var links strings.Builder
		for child := 3*i + 1; child <= 3*i+3 && child < n; child++ {
			fmt.Fprintf(&links, `<a href="http://%s%d.test/">Search more trees</a>`, prefix, child)
		}
		sites[fmt.Sprint(prefix, i, ".test")] = tinySite(links.String())
	}
	return sites
}

func liveHeap() int {
	runtime.GC()
	runtime.GC() // the first only sets pools aside
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// crawlTinySites fails unless every record of that many sites is delivered.
func crawlTinySites(t *testing.T, engine *hiddenweb.Engine, seed string, sites int) {
	t.Helper()
	summary, err := engine.Crawl(t.Context(), hiddenweb.Job{Seeds: []string{seed}, Scope: hiddenweb.ScopeWeb}, discard)
	if err != nil || summary.SitesDone != sites || summary.Records != sites*len(trees) {
		t.Fatalf("%d records from %d sites of %d: %v", summary.Records, summary.SitesDone, sites, err)
	}
}

// forgetting is how long an engine remembers an idle host's pace and robots.txt, and a bit more.
const forgetting = 61 * time.Minute

func TestAThousandSitesLeaveNothingBehind(t *testing.T) {
	const workers = 16
	sites := testenv.Size(400, 1000)
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	synctest.Test(t, func(t *testing.T) {
		simulated, goroutines, most := tinyWeb("s", sites), runtime.NumGoroutine(), 0
		engine := newEngine(t, hiddenweb.Config{
			Fetcher: simulated, Delay: time.Second, Concurrency: workers,
			Progress: func(hiddenweb.Progress) { most = max(most, runtime.NumGoroutine()) },
		})
		leaf := fmt.Sprintf("http://s%d.test/", sites-1)
		crawlTinySites(t, engine, leaf, 1)
		before := liveHeap()
		crawlTinySites(t, engine, "http://s0.test/", sites)
		remembered := liveHeap() - before
		time.Sleep(forgetting)
		crawlTinySites(t, engine, leaf, 1)
		left := liveHeap() - before
		t.Logf("at most %d more goroutines; %d more bytes of heap, and %d an hour later", most-goroutines, remembered, left)
		// What is left is the empty slots of the two maps, which the next sites take.
		if most-goroutines > 4*workers || remembered > 3000*sites || left > 300*sites {
			t.Fail()
		}
		runtime.KeepAlive(engine)
	})
}

// assertSteady runs 100 crawls after some to warm up, and compares the heap and the goroutines.
func assertSteady(t *testing.T, crawl func(i int)) {
	t.Helper()
	const warmUp, crawls, slack = 20, 100, 64 << 10
	for i := range warmUp {
		crawl(i)
	}
	goroutines, before := goleak.IgnoreCurrent(), liveHeap()
	for i := range crawls {
		crawl(warmUp + i)
	}
	goleak.VerifyNone(t, goroutines)
	grown := liveHeap() - before
	if t.Logf("the heap grew by %d bytes", grown); grown > slack {
		t.Fail()
	}
	runtime.KeepAlive(crawl) // and with it the engine
}

func TestAHundredCrawlsOfOneSiteLeaveNothingBehind(t *testing.T) {
	server := httptest.NewServer(tinySite(""))
	defer server.Close()
	engine := newEngine(t, hiddenweb.Config{AllowPrivate: true})
	assertSteady(t, func(int) { crawlTinySites(t, engine, server.URL, 1) })
}

func TestAHundredCrawlsOfNewSitesLeaveNothingBehind(t *testing.T) {
	const sites = 2
	synctest.Test(t, func(t *testing.T) {
		var simulated hiddenwebtest.Web
		engine := newEngine(t, hiddenweb.Config{Fetcher: fetcherFunc(func(r *http.Request) (*http.Response, error) { return simulated.RoundTrip(r) })})
		assertSteady(t, func(i int) {
			time.Sleep(forgetting / 10)
			prefix := fmt.Sprint("crawl", i, "-")
			simulated = tinyWeb(prefix, sites)
			crawlTinySites(t, engine, "http://"+prefix+"0.test/", sites)
		})
	})
}
