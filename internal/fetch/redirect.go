package fetch

import (
	"cmp"
	"fmt"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

const (
	maxRedirects = 20 // as in browsers
	// maxVisits ends a loop early, yet lets a site send us back to a URL once it has set its cookies.
	maxVisits = 3
)

// hop is one request in a chain of redirects.
type hop struct {
	Request
	crawlDelay time.Duration
	leftOrigin bool     // a redirect has led from one origin to another
	farthest   distance // of the hops before it
	robotsFile bool
}

func firstHop(r Request) (hop, error) {
	url, err := weburl.Resolve("", r.URL)
	r.URL, r.Method = weburl.WithoutFragment(url), cmp.Or(r.Method, http.MethodGet)
	return hop{Request: r}, err
}

func (h hop) origin() string { return weburl.Split(h.URL).Origin() }

// follow has visit fetch h, and then each hop that an answer redirects to.
func follow(h hop, visit func(hop) (*Response, error)) (*Response, error) {
	visits := map[string]int{}
	for redirects := 0; ; redirects++ {
		if visits[h.URL]++; visits[h.URL] > maxVisits {
			return nil, fmt.Errorf("%w: they loop through %s", ErrRedirects, weburl.Redact(h.URL))
		}
		if redirects > maxRedirects {
			return nil, fmt.Errorf("%w: over %d", ErrRedirects, maxRedirects)
		}
		resp, err := visit(h)
		if err != nil && redirects > 0 {
			return nil, fmt.Errorf("redirected to %s: %w", weburl.Redact(h.URL), err)
		}
		if err != nil || h.NoRedirect {
			return resp, err
		}
		if isRedirect(resp.Status, resp.Header) {
			target, err := weburl.Resolve(h.URL, weburl.EscapeBytes(resp.Header.Get("Location")))
			if err != nil {
				return nil, fmt.Errorf("bad redirect: %w", err)
			}
			h.moveTo(target, resp.Status == http.StatusTemporaryRedirect || resp.Status == http.StatusPermanentRedirect)
		} else if target := refreshTarget(resp, h.Waits); target != "" && !h.robotsFile {
			h.Referer = h.URL
			h.moveTo(target, false)
		} else {
			return resp, nil
		}
	}
}

func (h *hop) moveTo(url string, resend bool) {
	h.farthest = h.distance()
	if weburl.Split(url).Origin() != h.origin() {
		h.leftOrigin, h.Header = true, nil
	}
	if !resend {
		h.Request.Request = formmodel.Request{Method: http.MethodGet}
	}
	h.URL = weburl.WithoutFragment(url)
}

func isRedirect(status int, header http.Header) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return header.Get("Location") != ""
	}
	return false
}
