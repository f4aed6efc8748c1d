package scan

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// realPages is every tenth page of the forms corpus.
func realPages(tb testing.TB) [][]byte {
	tb.Helper()
	const dir = "corpora/forms/pages/"
	files, err := os.ReadDir(testenv.Shared(tb, dir))
	if err != nil {
		tb.Fatal(err)
	}
	var pages [][]byte
	for i := 0; i < len(files); i += 10 {
		pages = append(pages, testenv.Gunzip(tb, dir+files[i].Name()))
	}
	return pages
}

func TestAgreesWithTree(t *testing.T) {
	for i, body := range realPages(t) {
		doc, err := dom.Parse(pageURL, "", body)
		if err != nil {
			t.Fatal(err)
		}
		p := Read(pageURL, "", body)
		scanned := map[string]bool{}
		for _, l := range p.Links {
			scanned[l.URL] = true
		}
		for _, c := range p.Controls {
			scanned[c.URL] = true
		}
		resolver, forms := weburl.NewResolver(doc.Base, doc.Encoding), 0
		for n := range doc.Root.Descendants() {
			if n.Type == html.ElementNode && n.Data == "form" {
				forms++
			}
			href := weburl.WithoutFragment(dom.Attr(n, "href"))
			if n.Data != "a" || strings.TrimSpace(href) == "" || isNofollow([]byte(dom.Attr(n, "rel"))) {
				continue
			}
			if url, err := resolver.Resolve(href); err == nil && !scanned[url] {
				t.Errorf("page %d: missed %q", i, href)
			}
		}
		if len(p.Forms) != forms {
			t.Errorf("page %d: %d forms, but the tree has %d", i, len(p.Forms), forms)
		}
	}
}

// typicalPage has 30 KB, 50 links and a search form.
func typicalPage() []byte {
	page := []byte(`<!doctype html><title>Items</title><form action="/search"><input name="q"><button>Go</button></form>`)
	prose := strings.Repeat("A few plain words that describe this item. ", 12)
	for i := range 50 {
		page = fmt.Appendf(page, `<div class="item"><h2><a href="/item/%d">Item %[1]d</a></h2><p>%s</p></div>`, i, prose)
	}
	return page
}

func BenchmarkRead(b *testing.B) {
	b.Run("typical", func(b *testing.B) { compareReaders(b, [][]byte{typicalPage()}) })
	b.Run("real", func(b *testing.B) { compareReaders(b, realPages(b)) })
}

func compareReaders(b *testing.B, pages [][]byte) {
	b.Helper()
	readers := []struct {
		name string
		read func([]byte)
	}{
		{"scan", func(page []byte) { Read(pageURL, "text/html; charset=utf-8", page) }},
		{"tokenizer", func(page []byte) {
			for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
				continue
			}
		}},
		{"tree", func(page []byte) { _, _ = html.Parse(bytes.NewReader(page)) }},
	}
	for _, r := range readers {
		b.Run(r.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, page := range pages {
					r.read(page)
				}
			}
		})
	}
}
