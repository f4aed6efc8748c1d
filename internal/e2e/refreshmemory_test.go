package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/liveheap"
	"github.com/hiddenweb-go/hiddenweb/recipe"
)

var refreshRecords = flag.Int("refresh-records", 100_000, "the size of the register in BenchmarkRefreshMemory")

// BenchmarkRefreshMemory holds the peak of a refresh against that of the first crawl, on a register with a key.
func BenchmarkRefreshMemory(b *testing.B) {
	const pageSize = 500
	records := *refreshRecords
	w := answeredBy(searchBox, func(rw http.ResponseWriter, r *http.Request) {
		if r.FormValue("q") != "" {
			fmt.Fprint(rw, "<html>No results found.")
			return
		}
		from, _ := strconv.Atoi(r.FormValue("from"))
		fmt.Fprintf(rw, "<html><p>%d results</p><table><tr><th>Name<th>Number<th>Town", records)
		for n := from; n < min(from+pageSize, records); n++ {
			p := newPermit(n)
			fmt.Fprintf(rw, `<tr><td><a href="/permit/%d">%s</a><td>P-%[1]d<td>%[3]s`, n, p.name, p.town)
		}
		fmt.Fprint(rw, "</table>")
		if from+pageSize < records {
			fmt.Fprintf(rw, `<a rel=next href="/search?q=&from=%d">Next</a>`, from+pageSize)
		}
	})
	job := hiddenweb.Job{Refresh: true, Recipe: &recipe.Recipe{Page: "http://trees.test/", Records: recipe.Records{Key: []string{"Number"}}}}
	for b.Loop() {
		store, err := sqlite.Open(filepath.Join(b.TempDir(), "crawl.db"))
		if err != nil {
			b.Fatal(err)
		}
		engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: w, Store: store, Delay: hiddenweb.NoDelay})
		if err != nil {
			b.Fatal(err)
		}
		run := func() {
			if summary, err := engine.Crawl(b.Context(), job, discard); err != nil || summary.Distinct != records || summary.Err() != nil {
				b.Errorf("%d records, %s: %v", summary.Distinct, summary.Completeness, err)
			}
		}
		first, refresh := liveheap.Peak(run), liveheap.Peak(run)
		b.ReportMetric(first/1e6, "first-MB")
		b.ReportMetric(refresh/1e6, "refresh-MB")
		b.ReportMetric(refresh/first, "refresh/first")
		if err := store.Close(); err != nil {
			b.Error(err)
		}
	}
}
