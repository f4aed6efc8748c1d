package response_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// againstParse reports the cost of judging, its own parse included, as a multiple of html.Parse's.
func againstParse(b *testing.B, pages ...*response.Exchange) {
	var parsing, judging time.Duration
	for b.Loop() {
		for _, x := range pages {
			start := time.Now()
			if _, err := html.Parse(bytes.NewReader(x.Body)); err != nil {
				b.Fatal(err)
			}
			parsing += time.Since(start)
			start = time.Now()
			judge(b, x)
			judging += time.Since(start)
		}
	}
	b.ReportMetric(float64(judging)/float64(parsing), "x-parse")
}

func BenchmarkCorpus(b *testing.B) {
	var pages []*response.Exchange
	for _, row := range corpus(b, "records") {
		pages = append(pages, row.exchange)
	}
	againstParse(b, pages...)
}

func BenchmarkRecords(b *testing.B) {
	for _, n := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) { againstParse(b, page(hits(n))) })
	}
}

func BenchmarkRealSites(b *testing.B) {
	for name, search := range map[string]string{
		"omega":     "cgi-bin/omega?P=language",
		"mediawiki": "index.php?title=Special:Search&fulltext=1&limit=500&search=the",
		"datasette": "catalog/words?_search=small",
	} {
		b.Run(name, func(b *testing.B) {
			url := testenv.Real(b, name).URL + search
			resp, err := http.Get(url)
			if err != nil {
				b.Fatal(err)
			}
			body, err := io.ReadAll(resp.Body)
			if err := errors.Join(err, resp.Body.Close()); err != nil {
				b.Fatal(err)
			}
			againstParse(b, &response.Exchange{URL: url, Header: resp.Header, Body: body})
		})
	}
}
