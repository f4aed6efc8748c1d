package fetch

// Browsers keep nearly any name and value, and send them back byte for byte (RFC 6265, 5.2).
// net/http drops a cookie with a quote, a backslash, a bracket or a byte past ASCII, and quotes one
// with a space or a comma. So names and values are read and written here.

import (
	"net/http"
	"strings"
)

// SentCookies returns the cookies in a request's header.
func SentCookies(header http.Header) (cookies []*http.Cookie) {
	for pair := range strings.SplitSeq(strings.Join(header.Values("Cookie"), ";"), ";") {
		cookie := new(http.Cookie)
		if cookie.Name, cookie.Value, cookie.Quoted = splitCookie(pair); sendable(cookie) {
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

// AddCookies adds cookies to a request's header, as they were set.
func AddCookies(header http.Header, cookies []*http.Cookie) {
	var pairs []string
	if earlier := header.Get("Cookie"); earlier != "" {
		pairs = append(pairs, earlier)
	}
	for _, cookie := range cookies {
		pair := cookie.Value
		if cookie.Quoted {
			pair = `"` + pair + `"`
		}
		if cookie.Name != "" {
			pair = cookie.Name + "=" + pair
		}
		if sendable(cookie) { // a caller's jar may hold anything
			pairs = append(pairs, pair)
		}
	}
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// splitCookie reads "name=value". Without the "=", all of it is the value.
func splitCookie(pair string) (name, value string, quoted bool) {
	name, value, named := strings.Cut(pair, "=")
	if !named {
		name, value = "", name
	}
	name, value = strings.Trim(name, " \t"), strings.Trim(value, " \t")
	if quoted = len(value) > 1 && value[0] == '"' && value[len(value)-1] == '"'; quoted {
		value = value[1 : len(value)-1]
	}
	return name, value, quoted
}

func sendable(cookie *http.Cookie) bool {
	text := cookie.Name + cookie.Value
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f || r == ';' })
}
