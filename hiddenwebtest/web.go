package hiddenwebtest

import (
	"net"
	"net/http"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/simsite"
)

// Web is many sites behind one [http.RoundTripper], by host name: lower case, and without a port.
// A site may be any handler. A host that is not listed does not resolve.
type Web map[string]http.Handler

// RoundTrip has the site at r's host answer it, in memory.
func (w Web) RoundTrip(r *http.Request) (*http.Response, error) {
	host := strings.ToLower(r.URL.Hostname())
	switch site := w[host].(type) {
	case nil:
		simsite.CloseBody(r)
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	case *Site: // A simulated site reports a mistake in its fields as an error, not as a page.
		return site.RoundTrip(r)
	case *simsite.Site:
		return site.RoundTrip(r)
	default:
		return simsite.RoundTrip(site, r)
	}
}
