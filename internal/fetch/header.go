package fetch

import (
	"cmp"
	"maps"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// header is what a browser would send with the hop, but for cookies. Unless the hop's own header
// says otherwise, that is for a person who follows a link or submits a form.
func (c *Client) header(h hop) http.Header {
	header := http.Header{
		"Accept":         {"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"},
		"Sec-Fetch-Site": {h.distance().String()},
		"Sec-Fetch-Mode": {"navigate"},
		"Sec-Fetch-Dest": {"document"},
	}
	for name, values := range h.Header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	if h.Download != nil {
		maps.Copy(header, h.Download.Conditions(h.URL))
	}
	header.Set("User-Agent", c.opts.UserAgent)
	header.Set("Accept-Encoding", "gzip")
	if h.ContentType != "" {
		header.Set("Content-Type", h.ContentType)
	}
	referer, origin := provenance(h)
	if referer != "" {
		header.Set("Referer", referer)
	}
	if h.Method != http.MethodGet && h.Method != http.MethodHead && header.Get("Origin") == "" {
		header.Set("Origin", origin)
	}
	maps.Copy(header, h.ownHeader().Clone())
	return header
}

// provenance is what browsers tell a server of the page that a request comes from, by their default
// policy: all of its URL within an origin, only the origin outside, and nothing from HTTPS to HTTP.
func provenance(h hop) (referer, origin string) {
	const maxReferer = 4096
	from, to := weburl.Split(h.Referer), weburl.Split(h.URL)
	origin = from.Origin()
	switch {
	case h.Referer == "":
		origin = to.Origin()
	case from.Scheme == "https" && to.Scheme != "https":
		origin = "null"
	case origin == to.Origin() && len(h.Referer) <= maxReferer:
		referer = weburl.Redact(weburl.WithoutFragment(h.Referer))
	default:
		referer = origin + "/"
	}
	if h.leftOrigin {
		origin = "null" // the page did not choose to send this here
	}
	return referer, origin
}

// distance is how far a request goes from the page that makes it, as Sec-Fetch-Site tells it.
type distance uint8

const (
	noPage distance = iota // as when an address is typed
	sameOrigin
	sameSite
	crossSite
)

func (d distance) String() string {
	return [...]string{"none", "same-origin", "same-site", "cross-site"}[d]
}

// distance is the farthest that the hop, or any before it in its chain, has gone.
func (h hop) distance() distance {
	page := cmp.Or(h.Referer, h.Header.Get("Origin"))
	from, to := weburl.Split(page), weburl.Split(h.URL)
	switch {
	case page == "" && h.Method == http.MethodGet:
		return h.farthest
	case page == "", from.Origin() == to.Origin():
		return max(h.farthest, sameOrigin)
	case from.Scheme == to.Scheme && weburl.Site(page) == weburl.Site(h.URL):
		return max(h.farthest, sameSite)
	}
	return crossSite
}
