package weburl

// Most links need no escaping and no repair, so resolving them is joining strings. This file does
// that, and leaves every link that it is not sure of to the full parser.

import (
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"
)

// plainBase holds prefixes of a base URL. They are empty if the base is not an http or https URL.
type plainBase struct {
	scheme string // "https:"
	root   string // "https://example.com"
	dir    string // "https://example.com/a/"
	page   string // "https://example.com/a/b"
	whole  string // "https://example.com/a/b?c"
}

func newPlainBase(base string) plainBase {
	if base == "" {
		return plainBase{}
	}
	url, ok := plainBase{}.resolve(base)
	if !ok {
		var err error
		if url, err = resolveFully("", base); err != nil {
			return plainBase{}
		}
	}
	b := plainBase{whole: WithoutFragment(url)}
	b.page, _ = cutBefore(b.whole, "?")
	b.scheme = url[:strings.IndexByte(url, '/')]
	b.root = b.page[:len(b.page)-len(Split(url).Path)]
	b.dir = b.page[:strings.LastIndexByte(b.page, '/')+1]
	return b
}

func (b plainBase) resolve(ref string) (url string, ok bool) {
	if !plainText(ref) {
		return "", false
	}
	switch {
	case strings.HasPrefix(ref, "http://"), strings.HasPrefix(ref, "https://"):
		return plainAbsolute(ref)
	case b.root == "":
		return "", false
	case ref == "", ref[0] == '#':
		return b.whole + ref, true
	case ref[0] == '?':
		return b.page + ref, true
	case strings.HasPrefix(ref, "//"):
		return plainAbsolute(b.scheme + ref)
	case ref[0] == '/':
		return b.root + ref, !hasDotSegment(ref)
	}
	if first, _ := cutBefore(ref, "/?#"); strings.Contains(first, ":") {
		return "", false // it may have a scheme
	}
	dir := b.dir
	for ref = strings.TrimPrefix(ref, "./"); strings.HasPrefix(ref, "../"); ref = ref[len("../"):] {
		dir = dir[:max(len(b.root), strings.LastIndexByte(dir[:len(dir)-1], '/'))+1]
	}
	return dir + ref, !hasDotSegment(ref)
}

// plainText reports whether no part of a URL would escape, drop or change any of ref's bytes.
func plainText(ref string) bool {
	for i := range len(ref) {
		if !plainBytes[ref[i]] {
			return false
		}
	}
	return true
}

var plainBytes = func() (table [256]bool) {
	for c := '!'; c <= '~'; c++ {
		table[c] = !strings.ContainsRune("\"'<>\\^`{|}", c)
	}
	return table
}()

// escapeWords escapes inner spaces and all that is not ASCII, as every part of a URL after its
// host does alike. A host that it changes is no longer plain.
func escapeWords(ref string) string {
	if !utf8.ValidString(ref) || strings.HasPrefix(ref, " ") || strings.HasSuffix(ref, " ") {
		return ref
	}
	const hex = "0123456789ABCDEF"
	escaped := make([]byte, 0, 3*len(ref))
	for _, c := range []byte(ref) {
		if c == ' ' || c >= utf8.RuneSelf {
			escaped = append(escaped, '%', hex[c>>4], hex[c&0xF])
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// hasDotSegment reports whether a segment of ref's path may be "." or "..", escaped or not.
func hasDotSegment(ref string) bool {
	path, _ := cutBefore(ref, "?#")
	return strings.HasPrefix(path, ".") || strings.HasPrefix(path, "%2") || strings.Contains(path, "/.") || strings.Contains(path, "/%2")
}

func plainAbsolute(url string) (string, bool) {
	scheme, rest, _ := strings.Cut(url, "://")
	authority, tail := cutBefore(rest, "/?#")
	host, port, hasPort := strings.Cut(authority, ":")
	if !plainHost(host) || hasPort && !plainPort(port) || hasDotSegment(tail) {
		return "", false
	}
	if !strings.HasPrefix(tail, "/") {
		return scheme + "://" + authority + "/" + tail, true
	}
	return url, true
}

// plainHost accepts a lower-case ASCII name, or an IPv4 address in its usual form.
func plainHost(host string) bool {
	for _, c := range []byte(host) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' && c != '.' {
			return false
		}
	}
	if last := host[strings.LastIndexByte(host, '.')+1:]; last != "" && last[0] >= 'a' {
		return !strings.Contains(host, "xn--")
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

// plainPort accepts a port that is written as it would be kept.
func plainPort(port string) bool {
	n, err := strconv.ParseUint(port, 10, 16)
	return err == nil && port[0] != '0' && n != 80 && n != 443
}
