package robots

// This file wraps temoto/robotstxt, which as it comes departs from RFC 9309: it does not anchor
// wildcard rules, ranks them by the length of a regexp, and compares escapes as they are written.
// So it is given one normalised rule at a time, and only asked whether that rule matches.

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/temoto/robotstxt"
)

// anchor goes before both rule and path. No normalised path holds it, so a match starts there.
const anchor = "/\x01"

type rule struct {
	pattern string // normalised, without its final $
	toEnd   bool
	allow   bool
	rank    int // the longer rule wins, and Allow wins a tie
	// compiled costs kilobytes, so it is put off until a path fits: most rules never need it.
	compiled *atomic.Pointer[robotstxt.RobotsData]
}

func newRule(pattern string, allow bool) rule {
	r := rule{allow: allow, compiled: new(atomic.Pointer[robotstxt.RobotsData])}
	pattern, r.toEnd = strings.CutSuffix(pattern, "$")
	literals := strings.Split(pattern, "*")
	for i := range literals {
		literals[i] = normalize(literals[i])
	}
	r.pattern = strings.Join(literals, "*")
	r.rank = 2 * (len(r.pattern) + len(r.end()))
	if allow {
		r.rank++
	}
	for strings.Contains(r.pattern, "**") {
		r.pattern = strings.ReplaceAll(r.pattern, "**", "*")
	}
	return r
}

func (r *rule) end() string {
	if r.toEnd {
		return "$"
	}
	return ""
}

// fits reports whether the path holds the text between the rule's wildcards, in order and at the
// right ends, as any matching path must.
func (r *rule) fits(path string) bool {
	first, rest, _ := strings.Cut(r.pattern, "*")
	if r.toEnd && !strings.HasSuffix(path, r.pattern[strings.LastIndexByte(r.pattern, '*')+1:]) {
		return false
	}
	path, ok := strings.CutPrefix(path, first)
	for ok && rest != "" {
		first, rest, _ = strings.Cut(rest, "*")
		_, path, ok = strings.Cut(path, first)
	}
	return ok
}

func (r *rule) matches(path string) bool {
	if !r.fits(path) {
		return false
	}
	data := r.compiled.Load()
	if data == nil {
		var err error
		if data, err = robotstxt.FromString("User-agent: *\nDisallow: " + anchor + r.pattern + r.end() + "\n"); err != nil {
			return !r.allow // a rule too large to compile errs towards keeping out
		}
		r.compiled.Store(data)
	}
	return !data.TestAgent(anchor+path, "*")
}

// normalize spells a path one way: unreserved characters plain, delimiters as they were, and all
// else escaped in upper case. That includes * and $, which a rule must escape to mean literally.
func normalize(path string) string {
	const delimiters = ":/?[]@!&()+,;=%"
	out := make([]byte, 0, len(path))
	for i := 0; i < len(path); i++ {
		c, escaped := path[i], false
		if c == '%' && i+2 < len(path) {
			if n, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				c, escaped = byte(n), true
				i += 2
			}
		}
		if unreserved(c) || !escaped && strings.IndexByte(delimiters, c) >= 0 {
			out = append(out, c)
		} else {
			out = fmt.Appendf(out, "%%%02X", c)
		}
	}
	return string(out)
}

// The escapes that stand for the same to a site as the plain character. In a path, "/" and "?" do not.
var (
	pathEscapes = []string{
		"%3A", ":", "%5B", "[", "%5D", "]", "%40", "@", "%21", "!", "%26", "&",
		"%28", "(", "%29", ")", "%2B", "+", "%2C", ",", "%3B", ";", "%3D", "=",
	}
	plainPath  = strings.NewReplacer(pathEscapes...)
	plainQuery = strings.NewReplacer(append([]string{"%2F", "/", "%3F", "?", "%20", "+"}, pathEscapes...)...)
)

// unescapeDelimiters respells a normalised path or pattern. What follows a wildcard may be in the query.
func unescapeDelimiters(path string) string {
	if !strings.Contains(path, "%") {
		return path
	}
	query := strings.IndexAny(path, "?*")
	if query < 0 {
		query = len(path)
	}
	return plainPath.Replace(path[:query]) + plainQuery.Replace(path[query:])
}

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
