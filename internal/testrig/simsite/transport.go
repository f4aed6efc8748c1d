package simsite

// Serving a request in memory, so that a test needs no socket.

import (
	"errors"
	"net/http"
	"net/http/httptest"
)

var errDropped = errors.New("hiddenwebtest: the site dropped the connection")

// RoundTrip stands in for a server and the connection to it.
func RoundTrip(h http.Handler, r *http.Request) (resp *http.Response, err error) {
	defer CloseBody(r)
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

// CloseBody closes the body of r, if it has one.
func CloseBody(r *http.Request) {
	if r.Body != nil {
		_ = r.Body.Close() // a RoundTripper must close it, and has no use for the error
	}
}
