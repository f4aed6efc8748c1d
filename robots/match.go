package robots

// This file wraps temoto/robotstxt, which as it comes departs from RFC 9309: it does not anchor
// wildcard rules, ranks them by the length of a regexp, and compares escapes as they are written.
// So it is given one normalised rule at a time, and only asked whether that rule matches.

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/temoto/robotstxt"
)

// anchor goes before both rule and path. No normalised path holds it, so a match starts there.
const anchor = "/\x01"

type rule struct {
	allow   bool
	rank    int    // the longer rule wins, and Allow wins a tie
	literal string // the longest run without a wildcard, which any matching path holds
	// compiled is put off until a path holds the literal: most rules of a huge file never need it.
	compiled func() (*robotstxt.RobotsData, error)
}

func newRule(pattern string, allow bool) rule {
	pattern, toEnd := strings.CutSuffix(pattern, "$")
	r := rule{allow: allow}
	literals := strings.Split(pattern, "*")
	for i := range literals {
		literals[i] = normalize(literals[i])
		if len(literals[i]) > len(r.literal) {
			r.literal = literals[i]
		}
	}
	pattern = anchor + strings.Join(literals, "*")
	if toEnd {
		pattern += "$"
	}
	r.rank = 2 * len(pattern)
	if allow {
		r.rank++
	}
	r.compiled = sync.OnceValues(func() (*robotstxt.RobotsData, error) {
		return robotstxt.FromString("User-agent: *\nDisallow: " + pattern + "\n")
	})
	return r
}

func (r *rule) matches(path string) bool {
	if !strings.Contains(path, r.literal) {
		return false
	}
	data, err := r.compiled()
	if err != nil {
		return !r.allow // a rule too large to compile errs towards keeping out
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

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
