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

	"github.com/hiddenweb-go/hiddenweb/internal/html/dom"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// The time limit has errors of its own, so that it is never taken for the end of the caller's context.
var (
	errNoAnswer = errors.New("no answer within the time limit")
	errSlowBody = errors.New("the body did not end within the time limit")
)

// send makes one request and reads its answer, within the time limit.
func (c *Client) send(ctx context.Context, h hop) (*Response, error) {
	limited, limit := c.withTimeLimit(ctx, h)
	defer limit.release()
	once, release := withoutResend(limited)
	defer release()
	at := c.Now()
	req := c.newRequest(context.WithValue(once, timeKey{}, &at), h)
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
		return nil, cmp.Or(context.Cause(once), err)
	}
	if resp.Body == nil {
		resp.Body = http.NoBody
	}
	defer closeWhenDone(limited, resp.Body)()
	if err := c.passOnPause(ctx, h, resp); err != nil {
		return nil, err
	}
	if cookies := SetCookies(resp.Header); h.Jar != nil && len(cookies) > 0 {
		h.Jar.SetCookies(req.URL, cookies)
	}
	if len(resp.Header.Values("Content-Type")) > 1 { // so that every reader of the page finds the one that counts
		resp.Header = resp.Header.Clone()
		resp.Header.Set("Content-Type", dom.ContentType(resp.Header))
	}
	answer := &Response{URL: h.URL, Status: resp.StatusCode, Time: at}
	err = c.readBody(limited, resp, h, limit, answer)
	if limited.Err() != nil && !answer.Streamed { // even with no error: a body that was closed may seem to have ended
		return nil, fmt.Errorf("%w of %v", errSlowBody, c.opts.Timeout)
	}
	if err != nil {
		return nil, err
	}
	return answer, nil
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
	}).WithContext(secret.WithHeader(ctx, h.ownHeader()))
	req = h.withConditions(req)
	if len(h.Body) > 0 {
		// Without GetBody, a transport cannot send the body a second time.
		req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(h.Body)), int64(len(h.Body))
	}
	if user := h.login(); user != nil {
		password, _ := user.Password()
		req.SetBasicAuth(user.Username(), password)
		u.User = nil // a transport's errors and logs could show it
	}
	if h.Jar != nil {
		AddCookies(req.Header, h.Jar.Cookies(u))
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
