package archive

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The limits of the Sitemaps protocol.
const (
	maxSitemapURLs  = 50_000
	maxSitemapBytes = 50_000_000 // it allows 50 MiB, which some read as 50 MB
	maxSitemapURL   = 2047
)

// ErrSitemapTooBig says that the URLs need [Archive.WriteSitemapIndex].
var ErrSitemapTooBig = errors.New("the URLs are too many for one sitemap, which holds 50,000 or 50 MB")

// sitemapper writes the links of some records as sitemaps.
type sitemapper struct {
	records recordSeq
	isOwn   func(url string) bool // reports whether a link belongs in them
}

// writeOne writes a single sitemap. It goes through the records twice, so that it writes nothing if they do not fit.
func (s sitemapper) writeOne(w io.Writer) (Tally, error) {
	write := func(w io.Writer) (Tally, error) {
		var tally Tally
		file := newSitemapFile(w, "urlset", "url")
		for url, err := range s.locations(&tally) {
			if err != nil {
				return tally, err
			}
			if err := file.add(url); err != nil {
				return tally, err
			}
		}
		return tally, file.end()
	}
	if _, err := write(io.Discard); err != nil {
		return Tally{}, err
	}
	return write(w)
}

// writeIndex writes as many sitemaps as it takes, and their index.
func (s sitemapper) writeIndex(w io.Writer, part func(n int, write func(io.Writer) error) (url string, err error)) (Tally, error) {
	var tally Tally
	next, stop := iter.Pull2(s.locations(&tally))
	defer stop()
	url, readErr, more := next()
	fill := func(w io.Writer) error {
		file := newSitemapFile(w, "urlset", "url")
		for ; more && readErr == nil; url, readErr, more = next() {
			if err := file.add(url); errors.Is(err, ErrSitemapTooBig) {
				break
			} else if err != nil {
				return err
			}
		}
		return cmp.Or(readErr, file.end())
	}
	index := newSitemapFile(w, "sitemapindex", "sitemap")
	for n := 1; more && readErr == nil; n++ {
		published, err := part(n, fill)
		if err != nil {
			return tally, err
		}
		location, ok := sitemapLocation(published)
		if !ok {
			return tally, fmt.Errorf("archive: a sitemap index cannot list %q, which is not an http or https URL", published)
		}
		if err := index.add(location); err != nil {
			return tally, err
		}
	}
	if readErr != nil {
		return tally, readErr
	}
	return tally, index.end()
}

// locations yields each link once, and counts them. It remembers only their 64-bit hashes:
// among a million, the odds that any two share one are 1 in 37 million.
func (s sitemapper) locations(tally *Tally) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		seed, seen := maphash.MakeSeed(), map[uint64]struct{}{}
		for record, err := range s.records {
			if err != nil {
				yield("", err)
				return
			}
			url, ok := sitemapLocation(record.URL)
			hash := maphash.String(seed, url)
			if _, repeated := seen[hash]; repeated || !ok || !s.isOwn(url) {
				continue
			}
			seen[hash] = struct{}{}
			if len(url) > maxSitemapURL {
				tally.TooLong++
				continue
			}
			tally.Written++
			if !yield(url, nil) {
				return
			}
		}
	}
}

// ownLinks returns the test of whether a link belongs in the sitemap of the filter's site.
func (f Filter) ownLinks() func(url string) bool {
	address, ok := f.siteAddress()
	site, host := weburl.Site(address), weburl.Split(address).Host
	return func(url string) bool {
		if !ok || weburl.Split(url).Host == host {
			return true
		}
		return host == site && weburl.Site(url) == site // a filter that names a whole domain takes in all of its hosts
	}
}

// sitemapLocation is a link as a sitemap must have it, if it is to the web.
func sitemapLocation(link string) (string, bool) {
	url, err := weburl.Resolve("", link)
	if err != nil {
		return "", false
	}
	origin := weburl.Split(url).Origin()
	return origin + escapeStrictly(strings.TrimPrefix(weburl.Redact(weburl.WithoutFragment(url)), origin)), true
}

// escapeStrictly escapes what browsers leave in a path or query, but RFC 3986 does not allow there.
func escapeStrictly(text string) string {
	isHex := func(i int) bool { return i < len(text) && strings.IndexByte("0123456789ABCDEFabcdef", text[i]) >= 0 }
	escaped := make([]byte, 0, len(text))
	for i, c := range []byte(text) {
		isLonePercent := c == '%' && (!isHex(i+1) || !isHex(i+2))
		if strings.IndexByte("[\\]^`{|}", c) >= 0 || isLonePercent {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// sitemapFile writes a sitemap or an index, which differ only in their elements' names.
type sitemapFile struct {
	out         *bufio.Writer
	item, tail  string
	urls, bytes int
}

func newSitemapFile(w io.Writer, root, item string) *sitemapFile {
	head := `<?xml version="1.0" encoding="UTF-8"?>` + "\n<" + root + ` xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">` + "\n"
	f := &sitemapFile{out: bufio.NewWriter(w), item: item, tail: "</" + root + ">\n"}
	f.bytes = len(head) + len(f.tail)
	fmt.Fprint(f.out, head) // the writer keeps an error for the next call
	return f
}

var xmlEntities = strings.NewReplacer("&", "&amp;", "'", "&apos;", `"`, "&quot;", "<", "&lt;", ">", "&gt;")

func (f *sitemapFile) add(url string) error {
	line := "<" + f.item + "><loc>" + xmlEntities.Replace(url) + "</loc></" + f.item + ">\n"
	if f.urls == maxSitemapURLs || f.bytes+len(line) > maxSitemapBytes {
		return ErrSitemapTooBig
	}
	f.urls, f.bytes = f.urls+1, f.bytes+len(line)
	_, err := f.out.WriteString(line)
	return err
}

func (f *sitemapFile) end() error {
	fmt.Fprint(f.out, f.tail)
	return f.out.Flush()
}
