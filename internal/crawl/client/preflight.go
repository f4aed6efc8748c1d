package client

import (
	"context"
	"net/http"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// IsPreflight reports whether a request only asks if a script may send another to a second origin (CORS).
func (r Request) IsPreflight() bool {
	return r.Method == http.MethodOptions && len(r.Body) == 0 && r.Header.Get("Access-Control-Request-Method") != ""
}

// announced returns the request that a preflight asks about, as far as it tells.
func (r Request) announced() (_ Request, ok bool) {
	if !r.IsPreflight() {
		return r, false
	}
	r.Method = r.Header.Get("Access-Control-Request-Method")
	return r, true
}

// preflight sends the preflight of a request, if the gate would let that request itself through.
// As a browser's, it has no cookies and follows no redirect.
func (s *sender) preflight(ctx context.Context, announced Request) (*fetch.Response, error) {
	if err := s.gate.checkMethod(announced); err != nil {
		return nil, err
	}
	request := s.request(announced)
	request.Method, request.Jar, request.NoRedirect = http.MethodOptions, nil, true
	return s.terms.Fetcher.Do(ctx, request)
}
