package hiddenweb_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/hiddenwebtest"
)

// BenchmarkLocate explores the whole of a site of 10,000 pages with 50 links each.
func BenchmarkLocate(b *testing.B) {
	const pages, links = 10_000, 50
	random, site := rand.New(rand.NewPCG(1, 2)), map[string][]byte{}
	for i := range pages {
		page := fmt.Appendf(nil, "<html><title>Tree %d</title><p>All about tree %[1]d of the northern forest.<ul>", i)
		for range links {
			page = fmt.Appendf(page, `<li><a href="/tree/%d">The %s, number %[1]d</a>`, random.IntN(pages), trees[random.IntN(len(trees))])
		}
		site[fmt.Sprint("/tree/", i)] = page
	}
	web := hiddenwebtest.Web{"trees.test": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write(site[r.URL.Path]) })}
	engine, err := hiddenweb.New(hiddenweb.Config{Fetcher: web, Delay: hiddenweb.NoDelay})
	if err != nil {
		b.Fatal(err)
	}
	job := hiddenweb.Job{Seeds: []string{"http://trees.test/tree/0"}, SitePages: 2 * pages}
	for b.Loop() {
		summary, err := engine.Locate(b.Context(), job, func(context.Context, *hiddenweb.Form) error { return nil })
		if err != nil || summary.Pages < pages {
			b.Fatal(summary.Pages, err)
		}
	}
}
