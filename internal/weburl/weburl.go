// Package weburl reads URLs as browsers do, by the WHATWG rules. The library passes URLs around
// as the strings that this package returns, because net/url rejects some that browsers request.
package weburl

import (
	"net/netip"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Parts are the pieces of a resolved URL, still percent-encoded.
type Parts struct {
	Scheme, Host, Port, Path, Query, Fragment string
}

// Split takes apart a URL that Resolve returned.
func Split(url string) Parts {
	var p Parts
	url, p.Fragment = cutAt(url, '#')
	url, p.Query = cutAt(url, '?')
	p.Scheme, url, _ = strings.Cut(url, "://")
	if i := strings.IndexByte(url, '/'); i >= 0 {
		url, p.Path = url[:i], url[i:]
	}
	p.Host = url[strings.LastIndexByte(url, '@')+1:]
	if i := strings.LastIndexByte(p.Host, ':'); i > strings.LastIndexByte(p.Host, ']') {
		p.Host, p.Port = p.Host[:i], p.Host[i+1:]
	}
	return p
}

// Origin is the URL's scheme, host and port, with no final slash.
func (p Parts) Origin() string {
	if p.Port == "" {
		return p.Scheme + "://" + p.Host
	}
	return p.Scheme + "://" + p.Host + ":" + p.Port
}

// WithoutFragment is the part of a URL that a server sees.
func WithoutFragment(url string) string {
	url, _ = cutAt(url, '#')
	return url
}

// WithoutQuery is a URL up to its question mark. A message may show that, where the query may hold a key.
func WithoutQuery(url string) string {
	url, _, _ = strings.Cut(url, "?")
	return url
}

// Root is the home page of a URL's origin. Whatever begins with it is on the same host.
func Root(url string) string {
	return Split(url).Origin() + "/"
}

// Site is the URL's registrable domain, or its host if that is an IP address or has none.
func Site(url string) string {
	host := strings.TrimSuffix(Split(url).Host, ".")
	if isAddress(host) {
		return host
	}
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}

func isAddress(host string) bool {
	if host == "" || host[len(host)-1] >= 'g' { // spares most names the cost of an error
		return false
	}
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil
}

// Redact drops the user name and password from a URL, which need not be a valid one.
func Redact(url string) string {
	scheme, rest, ok := strings.Cut(url, "//")
	if !ok || strings.ContainsAny(scheme, "/?#") {
		return url
	}
	authority, _ := cutBefore(rest, "/?#")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return url
	}
	return scheme + "//" + rest[at+1:]
}

// cutAt is [strings.Cut] for one byte, which is quicker.
func cutAt(text string, c byte) (before, after string) {
	if i := strings.IndexByte(text, c); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, ""
}

// cutBefore splits text before the first of the characters, or at its end.
func cutBefore(text, chars string) (before, rest string) {
	before = text
	for _, c := range []byte(chars) {
		before, _ = cutAt(before, c)
	}
	return before, text[len(before):]
}
