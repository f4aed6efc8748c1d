package fetch

import (
	"net/http"
	"slices"
)

// OwnHeader is what the caller wants sent to some origins, such as a key.
type OwnHeader struct {
	Values  http.Header // with canonical names
	Origins []string
}

// ownHeader is the caller's header, if the hop is to have it. Once a redirect has left an origin, it
// is another server that chooses the address, so the header stays out even if that leads back.
func (h hop) ownHeader() http.Header {
	if len(h.Own.Values) == 0 || h.leftOrigin || !slices.Contains(h.Own.Origins, h.origin()) {
		return nil
	}
	return h.Own.Values
}
