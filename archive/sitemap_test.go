package archive

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/response"
)

type sitemapXML struct {
	XMLName  xml.Name
	URLs     []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

func readSitemap(t *testing.T, data []byte, root string) (file sitemapXML) {
	t.Helper()
	if err := xml.Unmarshal(data, &file); err != nil || file.XMLName != (xml.Name{Space: "http://www.sitemaps.org/schemas/sitemap/0.9", Local: root}) {
		t.Fatalf("%v in %.200s", err, data)
	}
	return file
}

func TestSitemapURLs(t *testing.T) {
	longest := "https://a.example/" + strings.Repeat("x", maxSitemapURL-len("https://a.example/"))
	var records []response.Record
	var want []string
	for _, c := range []struct{ link, want string }{
		{"https://a.example/1?a=1&b='", "https://a.example/1?a=1&b=%27"},
		{"https://a.example/o'brien#top", "https://a.example/o'brien"},
		{"HTTPS://A.example:443/o'brien#end", ""},
		{"http://me:secret@a.example/2", "http://a.example/2"},
		{"https://bücher.example/é <a>|100%/%2F?x[]=^", "https://xn--bcher-kva.example/%C3%A9%20%3Ca%3E%7C100%25/%2F?x%5B%5D=%5E"},
		{"http://[::1]:8080/3", "http://[::1]:8080/3"},
		{longest, longest},
		{longest + "x", ""},
		{"", ""}, {"/relative", ""}, {"javascript:void(0)", ""}, {"mailto:a@a.example", ""}, {"ftp://a.example/", ""},
	} {
		records = append(records, response.Record{URL: c.link})
		if c.want != "" {
			want = append(want, c.want)
		}
	}
	var out bytes.Buffer
	tally, err := archiveHolding(records...).WriteSitemap(t.Context(), &out, Filter{})
	if got := readSitemap(t, out.Bytes(), "urlset").URLs; err != nil || !slices.Equal(got, want) || tally != (Tally{len(want), 1}) {
		t.Errorf("got %.100q, %+v, %v\nwant %.100q", got, tally, err, want)
	}
}

func TestSitemapOfASiteHasOnlyItsLinks(t *testing.T) {
	links := []string{"https://www.a.example/1", "https://a.example/2", "https://publisher.example/3"}
	a := archiveMaking(len(links), func(i int) response.Record { return response.Record{URL: links[i]} })
	for site, want := range map[string][]string{"": links, "a.example": links[:2], "https://WWW.a.example/x": links[:1]} {
		var out bytes.Buffer
		tally, err := a.WriteSitemap(t.Context(), &out, Filter{Site: site})
		if got := readSitemap(t, out.Bytes(), "urlset").URLs; err != nil || !slices.Equal(got, want) || tally.Written != len(want) {
			t.Errorf("%q: got %q, %+v, %v", site, got, tally, err)
		}
	}
}

func TestSitemapSplitsAtItsLimits(t *testing.T) {
	testenv.Long(t)
	for _, c := range []struct {
		name, query string
		urls, parts int
	}{
		{"full", "", maxSitemapURLs, 1},
		{"one more", "", maxSitemapURLs + 1, 2},
		{"bytes, once escaped", strings.Repeat("&", 2000), 5100, 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := archiveMaking(c.urls, func(i int) response.Record {
				return response.Record{URL: fmt.Sprintf("https://a.example/%d?%s", i, c.query)}
			})
			var out bytes.Buffer
			_, err := a.WriteSitemap(t.Context(), &out, Filter{})
			if split := c.parts > 1; errors.Is(err, ErrSitemapTooBig) != split || (out.Len() == 0) != split {
				t.Errorf("as one file: %d bytes, %v", out.Len(), err)
			}

			out.Reset()
			var published []string
			listed := 0
			tally, err := a.WriteSitemapIndex(t.Context(), &out, Filter{}, func(n int, write func(io.Writer) error) (string, error) {
				var part bytes.Buffer
				err := write(&part)
				urls := bytes.Count(part.Bytes(), []byte("<url>"))
				first := fmt.Appendf(nil, "<loc>https://a.example/%d?", listed)
				if urls > maxSitemapURLs || part.Len() > maxSitemapBytes || !bytes.Contains(part.Bytes(), first) || !bytes.HasSuffix(part.Bytes(), []byte("</urlset>\n")) {
					t.Errorf("part %d has %d URLs in %d bytes: %.200s", n, urls, part.Len(), &part)
				}
				listed += urls
				published = append(published, fmt.Sprintf("https://a.example/a&b/%d.xml", n))
				return published[n-1], err
			})
			index := readSitemap(t, out.Bytes(), "sitemapindex").Sitemaps
			if err != nil || listed != c.urls || tally.Written != c.urls || len(index) != c.parts || !slices.Equal(index, published) {
				t.Errorf("%d URLs in %q, %+v, %v", listed, index, tally, err)
			}
		})
	}
}
