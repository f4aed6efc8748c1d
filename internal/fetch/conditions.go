package fetch

import (
	"context"
	"net/http"
)

// Validators are what a site gave with a page, by which it can say that the page has not changed.
type Validators struct {
	ETag         string `json:",omitempty"`
	LastModified string `json:",omitempty"`
}

type conditionalKey struct{}

// withConditions makes a request conditional, if the caller has a copy of the hop's page.
func (h hop) withConditions(req *http.Request) *http.Request {
	if h.Validators == nil {
		return req
	}
	v := h.Validators(h.URL)
	if v.ETag != "" {
		req.Header.Set("If-None-Match", v.ETag)
	}
	if v.LastModified != "" {
		req.Header.Set("If-Modified-Since", v.LastModified)
	}
	return req.WithContext(context.WithValue(req.Context(), conditionalKey{}, v != Validators{}))
}

// Unconditional returns a request without the conditions that [Request.Validators] gave it. It is for a
// fetcher that needs every page whole, as a recording does if it is to replay without the store.
func Unconditional(req *http.Request) *http.Request {
	if isConditional, _ := req.Context().Value(conditionalKey{}).(bool); !isConditional {
		return req
	}
	req = req.Clone(req.Context())
	req.Header.Del("If-None-Match")
	req.Header.Del("If-Modified-Since")
	return req
}
