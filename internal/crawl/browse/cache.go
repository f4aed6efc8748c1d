package browse

import (
	"net/http"
	"strings"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const maxCached = 32 << 20 // bytes, for one visit

// cache spares a site the requests that open a form's page again for each query. It must never answer a
// query, and an address does not show whether it would: a site may keep the query in its session or in a
// cookie, and give every answer at one address. So only files are reused once the page has opened.
type cache struct {
	entries map[string]*cacheEntry // by URL
	size    int                    // of their bodies

	opening bool            // the action in hand only opens a page
	posted  bool            // the page has sent a POST, which may have changed any of the site's answers
	asked   map[string]bool // the URLs that it has asked for while opening
}

type cacheEntry struct {
	*fetch.Response
	cookies string // those that the browser sent for it
}

func newCache() *cache { return &cache{entries: map[string]*cacheEntry{}, asked: map[string]bool{}} }

// beginOpening is due before a page is opened, and beginAsking before anything is done in it.
func (c *cache) beginOpening() {
	c.opening, c.posted = true, false
	clear(c.asked)
}

func (c *cache) beginAsking() { c.opening = false }

// answer returns what is kept for a request, or nil if the site must be asked.
func (c *cache) answer(req render.Request) *fetch.Response {
	if req.Method != http.MethodGet {
		return nil
	}
	entry, again := c.entries[req.URL], c.asked[req.URL]
	if c.opening {
		c.asked[req.URL] = true
	}
	switch {
	case entry == nil:
		return nil
	case req.Kind == render.Data && entry.cookies != req.Header.Get("Cookie"):
		return nil
	case c.reusesFile(req, entry.Response):
		return entry.Response
	case !c.reusesOpening() || again: // a page that asks again is waiting for a change
		return nil
	}
	if req.Kind == render.Document && forbids(entry.Response, "no-store") {
		c.remove(req.URL) // it was fetched without the browser, for this one opening
	}
	return entry.Response
}

// offer keeps the site's answer to a request, in place of an earlier one, if it can be used again.
// It has to see every answer.
func (c *cache) offer(req render.Request, resp *fetch.Response) {
	if req.Method == http.MethodPost {
		c.posted = true
	}
	if req.Method != http.MethodGet || resp.Status != http.StatusOK && resp.Status != http.StatusNotFound {
		return
	}
	if c.reusesFile(req, resp) || c.reusesOpening() && servesAnotherOpening(req.Kind, resp) {
		c.put(&cacheEntry{resp, req.Header.Get("Cookie")})
	}
}

func (c *cache) reusesOpening() bool { return c.opening && !c.posted }

// servesAnotherOpening lets a form's page and its scripts be reused though they say "no-cache", as those
// of most applications do. No records are read from them.
func servesAnotherOpening(kind render.Kind, resp *fetch.Response) bool {
	switch kind {
	case render.Asset:
		return true
	case render.Document:
		return !forbids(resp, "no-store")
	default:
		return !mustAskAgain(resp)
	}
}

// reusesFile reports whether an answer is a file, which is the same whatever the query.
func (c *cache) reusesFile(req render.Request, resp *fetch.Response) bool {
	if req.Kind == render.Asset {
		// A script may be made for each request, to carry the results. That sort has no date or version.
		return !mustAskAgain(resp) || resp.Header.Get("Last-Modified") != "" || resp.Header.Get("ETag") != ""
	}
	if c.posted || mustAskAgain(resp) {
		return false
	}
	return weburl.Split(req.URL).Query == "" && existedBefore(resp)
}

// existedBefore tells a file from a page that is made on request, and gives that moment as its Last-Modified.
func existedBefore(resp *fetch.Response) bool {
	const slowest = time.Minute // to make a page
	modified, err := http.ParseTime(resp.Header.Get("Last-Modified"))
	if err != nil {
		return false
	}
	sent, err := http.ParseTime(resp.Header.Get("Date"))
	if err != nil {
		sent = resp.Time
	}
	return sent.Sub(modified) > slowest
}

func mustAskAgain(resp *fetch.Response) bool {
	return forbids(resp, "no-store") || forbids(resp, "no-cache") || forbids(resp, "max-age=0")
}

// forbids reports whether an answer has a directive against caching.
func forbids(resp *fetch.Response, directive string) bool {
	said := strings.Join(resp.Header.Values("Cache-Control"), ",") + "," + resp.Header.Get("Pragma")
	return strings.Contains(strings.ToLower(said), directive)
}

// keepPage takes a page that was fetched without the browser, and is about to be opened in it.
func (c *cache) keepPage(resp *fetch.Response) { c.put(&cacheEntry{Response: resp}) }

func (c *cache) put(entry *cacheEntry) {
	c.remove(entry.URL)
	if c.size+len(entry.Body) <= maxCached {
		c.entries[entry.URL] = entry
		c.size += len(entry.Body)
	}
}

func (c *cache) remove(url string) {
	if entry := c.entries[url]; entry != nil {
		c.size -= len(entry.Body)
		delete(c.entries, url)
	}
}

func (c *cache) clear() {
	clear(c.entries)
	c.size = 0
}
