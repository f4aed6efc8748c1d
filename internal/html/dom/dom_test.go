package dom

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, header, body, ending, encoding string }{
		{"a BOM outranks the header", "text/html; charset=latin1", "\xEF\xBB\xBFé", "é", "utf-8"},
		{"UTF-16 with a BOM", "", "\xFF\xFE\xE9\x00", "é", "utf-16le"},
		{"the header outranks meta", `text/html; Charset="koi8-r"`, "<meta charset=utf-8>\xD6", "ж", "koi8-r"},
		{"an unknown header does not", "text/html; charset=none", "<meta charset=cp1251>\xE6", "ж", "windows-1251"},
		{"http-equiv", "", "<META content='text/html; charset=cp1251' HTTP-EQUIV=Content-Type>\xE6", "ж", "windows-1251"},
		{"undeclared UTF-8, late in the page", "", strings.Repeat("<link>", 500) + "é", "é", "utf-8"},
		{"meta in a comment", "", "<!-- <meta charset=cp1251> -->é", "é", "utf-8"},
		{"meta that claims UTF-16", "", "<meta charset=utf-16>é", "é", "utf-8"},
		{"a header that claims UTF-16", "text/html; charset=utf-16", "<p>é", "é", "utf-8"},
		{"undeclared UTF-8, cut short", "", "é \xC3", "é \uFFFD", "utf-8"},
		{"meta past the first kilobyte", "text/html", strings.Repeat("<link>", 500) + "<meta charset=cp1251>\xE6", "ж", "windows-1251"},
		{"a late http-equiv", "", strings.Repeat("<link>", 500) + `<meta http-equiv="content-type" content="text/html;charset=koi8-r">` + "\xD6", "ж", "koi8-r"},
		{"late meta in a script", "", strings.Repeat("<link>", 500) + "<script>'<meta charset=koi8-r>'</script><meta charset=cp1251>\xE6", "ж", "windows-1251"},
		{"a late meta that UTF-8 belies", "", strings.Repeat("<link>", 500) + "<p><meta charset=cp1251>é", "é", "utf-8"},
		{"an XML declaration", "text/html", `<?xml version="1.0" encoding="windows-1251"?>` + "\xE6", "ж", "windows-1251"},
		{"meta outranks an XML declaration", "text/html", `<?xml version="1.0" encoding="utf-8"?><meta charset=cp1251>` + "\xE6", "ж", "windows-1251"},
		{"a stray parameter", "text/html; foo; charset=cp1251", "\xE6", "ж", "windows-1251"},
		{"a repeated parameter", "text/html; charset=cp1251; charset=koi8-r", "\xE6", "ж", "windows-1251"},
		{"two headers in one line", "text/html, text/html; charset=cp1251", "\xE6", "ж", "windows-1251"},
		{"undeclared legacy", "", "caf\xE9 ", "café ", "windows-1252"},
	} {
		if text, encoding := Decode([]byte(c.body), c.header); !strings.HasSuffix(string(text), c.ending) || encoding != c.encoding {
			t.Errorf("%s: %q in %s, want ...%q in %s", c.name, text, encoding, c.ending, c.encoding)
		}
	}
}

func repeat(format string, n int) string {
	var page strings.Builder
	for i := range n {
		page.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return page.String()
}

var sloppyPages = []struct {
	name, page string
	links      int
}{
	{"unclosed font", repeat(`<font size=2><a href=#>x</a><br>`, 2000), 2000},
	{"unclosed records", repeat(`<div class=hit><h3><a href=#>x</a></h3>`, 2000), 2000},
	{"unclosed, all different", repeat(`<div id=#><a href=#>x</a>`, 2000), 2000},
	{"unclosed tables", repeat(`<table><tr><td><a href=#>x</a>`, 2000), 2000},
	{"deep and well nested", repeat(`<div>`, 900) + `<a href=1>x</a>` + repeat(`</div>`, 900), 1},
	{"stray end tags", repeat(`<span>`, 390) + repeat(`</p>`, 50_000) + `<a href=1>x</a>`, 1},
	{"formatting copied into each block", repeat(`<p><b id=#>x`, 2000) + `<a href=1>x</a>`, 1},
	{"attributes copied into each block", `<p><b ` + repeat(`a# `, 2000) + `>` + repeat(`<p>x`, 5000) + `<a href=1>x</a>`, 1},
	{"a link's attributes copied", `<p><a ` + repeat(`a# `, 2000) + `>` + repeat(`<p>x`, 5000), 0},
	{"formatting copied into many blocks", `<p>` + repeat(`<b id=#>`, 300) + repeat(`<p>x`, 5000) + `<a href=1>x</a>`, 1},
}

func TestSloppyPagesKeepTheirLinksInASmallTree(t *testing.T) {
	for _, c := range sloppyPages {
		doc, err := Parse("http://site.test/", "", []byte(c.page))
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		links, nodes := 0, 0
		for n := range doc.Root.Descendants() {
			nodes += 1 + len(n.Attr)
			if n.DataAtom == atom.A && n.FirstChild != nil {
				links++
			}
		}
		if links != c.links || nodes > len(c.page)/2 {
			t.Errorf("%s: %d links, want %d; %d nodes from %d bytes", c.name, links, c.links, nodes, len(c.page))
		}
	}
}

func TestTooMuchMarkupIsRefused(t *testing.T) {
	for name, page := range map[string]string{
		"elements":   strings.Repeat("<br>", MaxParts+1),
		"texts":      strings.Repeat("x</q>", MaxParts+1),
		"comments":   strings.Repeat("<!>", MaxParts+1),
		"attributes": "<p " + repeat("a# ", MaxParts) + ">",
		"bodies":     repeat("<body a#>", 20_000),
	} {
		if _, err := Parse("http://site.test/", "", []byte(page)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if tooManyParts([]byte("<script>" + strings.Repeat("</a>", MaxParts) + "</script>" + repeat("<option value='a b #'>#</option>\n", 100_000))) {
		t.Error("a long script and 100,000 options were refused")
	}
}

func TestUnclosedRecordsBecomeSiblings(t *testing.T) {
	doc, err := Parse("http://site.test/", "", []byte(repeat(`<div class=hit><b>title</b> text`, 600)))
	if err != nil {
		t.Fatal(err)
	}
	if got := len(slices.Collect(doc.Root.FirstChild.LastChild.ChildNodes())); got != 600 {
		t.Errorf("the body has %d children, want 600", got)
	}
}

func realPages(tb testing.TB) [][]byte {
	tb.Helper()
	var pages [][]byte
	for i, row := range testenv.Lines[struct{ File string }](tb, "corpora/forms/labels.jsonl") {
		if i%3 == 0 {
			pages = append(pages, testenv.Gunzip(tb, "corpora/forms/"+row.File))
		}
	}
	return pages
}

func plainParse(page []byte) (*html.Node, error) {
	return html.ParseWithOptions(bytes.NewReader(page), html.ParseOptionEnableScripting(false))
}

func outline(root *html.Node) []string {
	var nodes []string
	for n := range root.Descendants() {
		nodes = append(nodes, n.Data)
	}
	return nodes
}

func TestRealPagesAreNotAltered(t *testing.T) {
	for i, page := range realPages(t) {
		page, _ = Decode(page, "charset=utf-8")
		want, _ := plainParse(page)
		if got, err := build(page, nil); err != nil || !slices.Equal(outline(got), outline(want)) {
			t.Errorf("page %d differs from html.Parse; error %v", i, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<table><form><tr><td><input a='>'><!--><svg><title/></svg><script><!--<script></script>--></script>`)
	f.Add(`<meta charset=utf-16><b><p></b></p><!--`)
	f.Fuzz(func(t *testing.T, page string) {
		if _, err := Parse("http://site.test/", "", []byte(page)); err != nil {
			t.Error(err)
		}
		if _, err := build(repair([]byte(page)), nil); err != nil {
			t.Errorf("repaired: %v", err)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	pages := realPages(b)
	b.Run("html", func(b *testing.B) {
		for b.Loop() {
			for _, page := range pages {
				_, _ = plainParse(page)
			}
		}
	})
	b.Run("dom", func(b *testing.B) {
		for b.Loop() {
			for _, page := range pages {
				_, _ = Parse("http://site.test/", "charset=utf-8", page)
			}
		}
	})
}

func BenchmarkSloppy(b *testing.B) {
	for _, c := range sloppyPages {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.page)))
			for b.Loop() {
				_, _ = Parse("http://site.test/", "", []byte(c.page))
			}
		})
	}
}
