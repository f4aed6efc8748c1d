package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file runs the caller's Prepare function, and gives it an HTTP client that goes by way of the crawl's fetcher.

// Prepare is the caller's own sign-in or set-up.
type Prepare func(context.Context, Visit) error

// Visit is what Prepare is given.
type Visit struct {
	Job    string
	Site   string
	Client *http.Client
	Jar    http.CookieJar
}

var (
	errPrepared   = errors.New("Visit.Client cannot be used once Prepare has returned")
	errNotAllowed = errors.New("Config.Allow refuses it")
)

// prepare runs the caller's function. Any error ends the visit.
func (s *session) prepare(ctx context.Context) error {
	s.log.InfoContext(ctx, "preparing the session")
	t := &callersTransport{session: s, visiting: ctx}
	err := Recover(func() error {
		return s.terms.Prepare(ctx, Visit{Job: s.terms.Job, Site: s.site, Client: &http.Client{Transport: t}, Jar: s.sender.cookies.Jar})
	})
	if end := t.close(); end != nil { // whatever the caller made of it
		return fatal{end}
	}
	if err != nil {
		return fatal{fmt.Errorf("prepare %s: %w", s.site, discreet{err})}
	}
	return nil
}

// callersTransport sends the caller's own requests, one at a time. They are no guess of ours, so they
// pass no gate; but they are paced and counted, and robots.txt holds.
type callersTransport struct {
	session  *session
	visiting context.Context // ends a request whose own context does not

	mu     sync.Mutex
	closed bool
	end    error // that ends the visit, such as a spent budget
}

func (t *callersTransport) close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	return t.end
}

func (t *callersTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	var body []byte
	if req.Body != nil {
		var err error
		body, err = io.ReadAll(req.Body)
		if err := cmp.Or(err, req.Body.Close()); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return nil, errPrepared
	}
	ctx, cancel := context.WithCancel(t.visiting)
	defer cancel()
	defer context.AfterFunc(req.Context(), cancel)()

	s := t.session
	request := s.sender.request(Request{
		Request: formmodel.Request{Method: req.Method, URL: weburl.Redact(req.URL.String()), Body: body},
		Header:  req.Header, NoRedirect: true, Binary: true,
	})
	request.Secret = true
	request.Admit = func(url string) error {
		if !s.terms.allows(url) {
			return errNotAllowed
		}
		s.addresses[weburl.WithoutQuery(url)] = true
		return nil
	}
	resp, err := s.terms.Fetcher.Do(ctx, request)
	if err != nil {
		t.end = cmp.Or(t.end, EndsVisit(t.visiting, err))
		return nil, cmp.Or(req.Context().Err(), err)
	}
	return httpResponse(req, resp), nil
}

func httpResponse(req *http.Request, resp *fetch.Response) *http.Response {
	header := resp.Header.Clone()
	header.Del("Content-Encoding") // the body is unpacked
	header.Del("Content-Length")
	return &http.Response{
		Status: fmt.Sprint(resp.Status, " ", http.StatusText(resp.Status)), StatusCode: resp.Status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Header: header, Request: req,
		Body: io.NopCloser(bytes.NewReader(resp.Body)), ContentLength: int64(len(resp.Body)),
	}
}

// discreet is an error whose message names no more of a URL than its host and path. A password or a
// token may be in the rest, and the message may be logged, or kept in a cluster's store.
type discreet struct{ error }

// urlParts matches as in "https://ann:pw@host/path?key=1", with groups for "https://" and "host/path".
var urlParts = regexp.MustCompile(`(?i)(https?://)(?:[^\s/?#"]*@)?([^\s?#;"]*)(?:[?#;][^\s"]*[^\s":])?`)

func (d discreet) Error() string { return urlParts.ReplaceAllString(d.error.Error(), "$1$2") }
func (d discreet) Unwrap() error { return d.error }
