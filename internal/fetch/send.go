package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The time limit has errors of its own, so that it is never taken for the end of the caller's context.
var (
	errNoAnswer = errors.New("no answer within the time limit")
	errSlowBody = errors.New("the body did not end within the time limit")
)

// send makes one request and reads its answer, within the time limit.
func (c *Client) send(ctx context.Context, h hop) (*Response, error) {
	limited, cancel := context.WithTimeout(ctx, c.opts.Timeout)
	defer cancel()
	req := c.newRequest(limited, h)
	start := time.Now()
	resp, err := c.opts.Transport.RoundTrip(req) //nolint:bodyclose // by closeWhenDone
	if err == nil && resp == nil {
		return nil, errors.New("the fetcher returned neither a response nor an error")
	}
	if ctx.Err() == nil {
		c.pacer.Observe(weburl.Split(h.URL).Host, time.Since(start), resp, err)
	}
	if err != nil {
		if limited.Err() != nil {
			return nil, fmt.Errorf("%w of %v", errNoAnswer, c.opts.Timeout)
		}
		return nil, err
	}
	if resp.Body == nil {
		resp.Body = http.NoBody
	}
	defer closeWhenDone(limited, resp.Body)()
	if cookies := resp.Cookies(); h.Jar != nil && len(cookies) > 0 {
		h.Jar.SetCookies(req.URL, cookies)
	}
	body, err := c.readBody(resp, h)
	if limited.Err() != nil { // even with no error: a body that was closed may seem to have ended
		return nil, fmt.Errorf("%w of %v", errSlowBody, c.opts.Timeout)
	}
	if err != nil {
		return nil, err
	}
	return &Response{URL: h.URL, Status: resp.StatusCode, Header: resp.Header, Body: body}, nil
}

// closeWhenDone closes a body when the context ends, since one from a caller's fetcher may ignore
// that, or else when closeNow is called. Either way, a panic in Close comes out of closeNow.
func closeWhenDone(ctx context.Context, body io.Closer) (closeNow func()) {
	closed := make(chan any, 1)
	stop := context.AfterFunc(ctx, func() {
		defer func() { closed <- recover() }()
		_ = body.Close()
	})
	return func() {
		if stop() {
			_ = body.Close()
		} else if p := <-closed; p != nil {
			panic(p)
		}
	}
}

func (c *Client) newRequest(ctx context.Context, h hop) *http.Request {
	u := weburl.NetURL(h.URL)
	req := (&http.Request{
		Method: h.Method, URL: u, Host: u.Host, Header: c.header(h),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
	}).WithContext(ctx)
	if len(h.Body) > 0 {
		// Without GetBody, a transport cannot send the body a second time.
		req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(h.Body)), int64(len(h.Body))
	}
	if user := cmp.Or(u.User, h.Logins[h.origin()]); user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
		u.User = nil // a transport's errors and logs could show it
	}
	if h.Jar != nil {
		for _, cookie := range h.Jar.Cookies(u) {
			req.AddCookie(cookie)
		}
	}
	if transport, ok := c.opts.Transport.(*http.Transport); !ok {
		weburl.Regularize(u) // a caller's fetcher may well print the URL, or parse it again
	} else if u.Opaque != "" && forwardedByProxy(transport, req) {
		u.Opaque = "//" + u.Host + u.RawPath // net/http leaves out the host, which a proxy needs
	}
	return req
}

// forwardedByProxy reports whether a proxy will read the request, as opposed to tunnelling it.
func forwardedByProxy(transport *http.Transport, req *http.Request) bool {
	if transport.Proxy == nil || req.URL.Scheme != "http" {
		return false
	}
	proxy, err := transport.Proxy(req)
	return err == nil && proxy != nil && (proxy.Scheme == "http" || proxy.Scheme == "https")
}

func (c *Client) header(h hop) http.Header {
	header := http.Header{"Accept": {"text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}}
	for name, values := range h.Header {
		header[http.CanonicalHeaderKey(name)] = values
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
	if h.Method != http.MethodGet && h.Method != http.MethodHead {
		header.Set("Origin", origin)
	}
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
