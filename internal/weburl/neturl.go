package weburl

import (
	neturl "net/url"
	"strconv"
	"strings"
)

// NetURL turns a URL that Resolve returned into one that net/http sends byte for byte, less its
// fragment. Path and RawQuery are always set. Opaque is set as well only for a path that net/url
// would write differently, such as one with a bare % or a |.
func NetURL(url string) *neturl.URL {
	url = WithoutFragment(url)
	p := Split(url)
	u := &neturl.URL{
		Scheme:     p.Scheme,
		Host:       p.Host,
		Path:       Unescape(p.Path),
		RawQuery:   p.Query,
		ForceQuery: p.Query == "" && strings.HasSuffix(url, "?"),
	}
	if p.Port != "" {
		u.Host += ":" + p.Port
	}
	if authority, _ := cutBefore(strings.TrimPrefix(url, p.Scheme+"://"), "/"); strings.Contains(authority, "@") {
		name, password, _ := strings.Cut(authority[:strings.LastIndexByte(authority, '@')], ":")
		u.User = neturl.UserPassword(Unescape(name), Unescape(password))
	}
	if u.EscapedPath() != p.Path {
		u.RawPath = p.Path
	}
	if u.EscapedPath() != p.Path {
		u.Opaque = p.Path
		if strings.HasPrefix(p.Path, "//") { // would be taken for a host
			u.Opaque = "//" + u.Host + p.Path
		}
	}
	return u
}

// Regularize has a URL from NetURL do without Opaque, which leaves the host out of its String. The
// price is that a bare % or a | in the path is sent escaped.
func Regularize(u *neturl.URL) {
	if u.Opaque == "" {
		return
	}
	segments := strings.Split(u.RawPath, "/")
	for i, segment := range segments {
		escaped := (&neturl.URL{Path: Unescape(segment)}).EscapedPath()
		segments[i] = strings.ReplaceAll(escaped, "/", "%2F")
	}
	u.Opaque, u.RawPath = "", strings.Join(segments, "/")
}

// Unescape decodes percent escapes, and keeps a % that starts none.
func Unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c = byte(n)
				i += 2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
