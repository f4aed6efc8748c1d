package paging

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/html/hypermedia"
	"github.com/hiddenweb-go/hiddenweb/internal/html/outline"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// This file works out what a browser would send if a control were clicked. The styles that submit a form
// are in submit.go. Nothing here judges a request: that is for the gate.

// styles are the ways in which a control turns the page. The first that a control has is the one
// that is used. To teach the library another, add it here.
var styles = []struct {
	name    string
	has     func(*outline.Node) bool
	request func(*requestBuilder, *outline.Node) *controlRequest // nil if what it sends cannot be told
}{
	{"a request in its markup", statesRequest, (*requestBuilder).stated},
	{"a submit button", isSubmit, (*requestBuilder).press},
	{"a postback link", func(n *outline.Node) bool { return postBackFields(n) != nil }, (*requestBuilder).postBack},
	{"a link", isPlainLink, func(b *requestBuilder, n *outline.Node) *controlRequest { return b.visit(n.Attr("href")) }},
	{"a simple script", func(n *outline.Node) bool { return n.Scripted || n.Href != "" }, (*requestBuilder).click},
}

// A controlRequest is what using a control would send.
type controlRequest struct {
	request formmodel.Request
	form    *formmodel.Form // the form that it submits, or nil

	// These are set by complete.
	control
	sent url.Values
}

// complete notes which control sends a request, and parses its parameters, so that it can be compared
// with the search. Most requests are dropped before they need that.
func (r *controlRequest) complete(c control) { r.control, r.sent = c, parameters(r.request) }

const urlEncoded = "application/x-www-form-urlencoded"

// parameters returns what a request sends, in its address and in a plain body.
func parameters(r formmodel.Request) url.Values {
	sent := weburl.Parameters(r.URL)
	if strings.HasPrefix(r.ContentType, urlEncoded) {
		maps.Copy(sent, weburl.Parameters("?"+string(r.Body)))
	}
	return sent
}

// requestBuilder builds the requests of one page's controls.
type requestBuilder struct {
	page    *outline.Page
	search  formmodel.Request // the request that brought the page
	scripts *script.Reader

	// The page's forms are read when first needed, since most pagers are plain links.
	forms  []*formmodel.Form
	formAt map[*html.Node]*formmodel.Form
}

func newRequestBuilder(p *outline.Page, search formmodel.Request) requestBuilder {
	return requestBuilder{page: p, search: search, scripts: script.NewReader(p.Root)}
}

// visit returns the request for an address, or nil if it is no web address.
func (b *requestBuilder) visit(href string) *controlRequest {
	address := weburl.WithoutFragment(b.page.Resolve(href))
	if address == "" {
		return nil
	}
	return &controlRequest{request: formmodel.Request{Method: http.MethodGet, URL: strings.Clone(address)}}
}

// statesRequest reports whether a control that is no plain link has hx-get or hx-post.
func statesRequest(n *outline.Node) bool {
	request, _ := hypermedia.Of(n.HTML.Attr)
	return request.Method != "" && !isPlainLink(n)
}

// stated returns the request that such a control states. It may include fields that are not on this page
// but on the form's, where they still hold what was asked. The search's own parameters stand in for them.
func (b *requestBuilder) stated(n *outline.Node) *controlRequest {
	stated, ok := hypermedia.Of(n.HTML.Attr)
	r := b.visit(stated.URL())
	if !ok || r == nil {
		return nil
	}
	sent := parameters(b.search)
	maps.Copy(sent, weburl.Parameters(r.request.URL))
	if stated.Method == http.MethodGet {
		if stated.Includes {
			r.request.URL = weburl.WithParameters(r.request.URL, sent)
		}
		return r
	}
	// A POST may act, so it goes only to where the search itself was posted.
	if b.search.Method != http.MethodPost || weburl.PlainPath(b.search.URL) != weburl.PlainPath(r.request.URL) {
		return nil
	}
	maps.Copy(sent, stated.Values)
	r.request.Method, r.request.ContentType, r.request.Body = http.MethodPost, urlEncoded, []byte(sent.Encode())
	return r
}
