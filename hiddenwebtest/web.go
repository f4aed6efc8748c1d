package hiddenwebtest

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
)

// Web is many sites behind one [http.RoundTripper], by host name: lower case, and without a port.
// A site may be any handler. A host that is not listed does not resolve.
type Web map[string]http.Handler

// RoundTrip has the site at r's host answer it, in memory.
func (w Web) RoundTrip(r *http.Request) (*http.Response, error) {
	host := strings.ToLower(r.URL.Hostname())
	switch site := w[host].(type) {
	case nil:
		closeBody(r)
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	case *Site:
		return site.RoundTrip(r)
	default:
		return roundTrip(site, r)
	}
}

var errDropped = errors.New("hiddenwebtest: the site dropped the connection")

// roundTrip stands in for a server and the connection to it.
func roundTrip(h http.Handler, r *http.Request) (resp *http.Response, err error) {
	defer closeBody(r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	defer func() {
		if p := recover(); p == http.ErrAbortHandler { //nolint:errorlint // net/http compares it in the same way
			resp, err = nil, errDropped
		} else if p != nil {
			panic(p)
		}
	}()

	received := r.Clone(r.Context())
	received.RequestURI = r.URL.RequestURI()
	if received.URL.Path == "" {
		received.URL.Path = "/"
	}
	if received.Body == nil {
		received.Body = http.NoBody
	}
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, received)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	resp = recorder.Result()
	resp.Request = r
	return resp, nil
}

func closeBody(r *http.Request) {
	if r.Body != nil {
		_ = r.Body.Close() // a RoundTripper must close it, and has no use for the error
	}
}
