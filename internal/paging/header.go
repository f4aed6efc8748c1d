package paging

import (
	"mime"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// An API may name its next page in a Link header and not in its body. This file reads that header.

// headerLink matches one link of a Link header (RFC 8288), and its parameters. Both the address and
// a quoted parameter may hold commas.
var headerLink = regexp.MustCompile(`<([^>]*)>((?:[^,"]|"(?:[^"\\]|\\.)*")*)`)

// NextInHeader is the request for the page that an answer's Link header calls the next, or nil.
// address is the answer's own. A link that leaves the site, or that may act, is not followed.
func NextInHeader(address string, header http.Header) *formmodel.Request {
	for _, link := range headerLink.FindAllStringSubmatch(strings.Join(header.Values("Link"), ","), -1) {
		_, parameters, err := mime.ParseMediaType("link" + link[2])
		if err != nil || !slices.Contains(strings.Fields(strings.ToLower(parameters["rel"])), "next") {
			continue
		}
		if next := onSite(address, link[1]); next != nil && !addsAction(address, next.URL) {
			return next
		}
	}
	return nil
}

// addsAction reports whether the next address shows a sign of acting. Only what is new in it counts, since
// the search itself may be for "delete".
func addsAction(here, next string) bool {
	before, added := weburl.Parameters(here), weburl.Parameters(next)
	for name, values := range added {
		if slices.Equal(before[name], values) {
			delete(added, name)
		}
	}
	if weburl.PlainPath(next) == weburl.PlainPath(here) {
		next = weburl.Root(next)
	}
	return acting.Address(weburl.WithParameters(next, added))
}

// onSite is the request for a reference on a page, or nil unless it is another page of the same site.
func onSite(page, ref string) *formmodel.Request {
	address, err := weburl.Resolve(page, ref)
	address = weburl.WithoutFragment(address)
	if err != nil || address == page || weburl.Site(address) != weburl.Site(page) {
		return nil
	}
	return &formmodel.Request{Method: http.MethodGet, URL: address}
}
