// Package robots says whether and when a host may be asked: robots.txt by RFC 9309, what a page
// asks of crawlers, and the pace of requests to each host. It makes no requests itself.
//
//	rules := robots.Parse([]byte("User-agent: *\nDisallow: /private/"), "carbot/1.0")
//	rules.Allowed("https://example.com/private/a") // false
//
// A crawl does all of this by itself. You need the package to give a crawl a [Policy] for your own
// site, or for a crawler of your own.
package robots

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// Rules are the part of a robots.txt file that applies to one agent. The zero value allows
// everything. Rules are safe for concurrent use.
type Rules struct {
	rules      []rule // the first that matches decides
	unescaped  []rule // the same with plain delimiters; it is rules itself if that changes none
	crawlDelay time.Duration
	sitemaps   []string
}

// Policy lets a site's owner replace its robots.txt. origin is like "https://example.com". Nil
// rules mean that the origin's own file holds. It is asked before every request, from many
// goroutines, so it should return rules that it has already parsed.
type Policy func(ctx context.Context, origin string) (*Rules, error)

// Parse reads a robots.txt file for the agent, which may be a whole User-Agent header. The rules
// are those for the first product in the header that the file names, or else those for "*".
// A product in a header may have digits, as "carbot2/1.0" has; a bare token, by the RFC, may not.
// Lines that make no sense are skipped, as are those that end past the first 500 KiB.
func Parse(file []byte, agent string) *Rules {
	groups, sitemaps := readGroups(file)
	groups, crawlDelay := groupsFor(groups, agent)
	r := &Rules{sitemaps: sitemaps, crawlDelay: crawlDelay}
	for _, g := range groups {
		for _, line := range g.lines {
			r.rules = append(r.rules, newRule(line.pattern, line.allow))
		}
	}
	byRank := func(a, b rule) int { return cmp.Compare(b.rank, a.rank) }
	slices.SortFunc(r.rules, byRank)
	r.unescaped = r.rules
	if slices.ContainsFunc(r.rules, func(r rule) bool { return unescapeDelimiters(r.pattern) != r.pattern }) {
		r.unescaped = make([]rule, len(r.rules))
		for i, escaped := range r.rules {
			r.unescaped[i] = newRule(unescapeDelimiters(escaped.pattern)+escaped.end(), escaped.allow)
		}
		slices.SortFunc(r.unescaped, byRank)
	}
	return r
}

// Allowed reports whether the rules allow a URL, which may be absolute or begin at its path.
// The query counts; the host is not looked at. A Disallow holds whether it or the URL escapes a
// character such as ":" or "[", as forms do.
func (r *Rules) Allowed(url string) bool {
	if len(r.rules) == 0 {
		return true
	}
	path := normalize(pathAndQuery(url))
	if path == "/robots.txt" {
		return true
	}
	return allow(r.rules, path) && allow(r.unescaped, unescapeDelimiters(path))
}

func allow(rules []rule, path string) bool {
	for i := range rules {
		if rules[i].matches(path) {
			return rules[i].allow
		}
	}
	return true
}

// CrawlDelay is the gap between requests that the file asks for, or 0.
func (r *Rules) CrawlDelay() time.Duration { return r.crawlDelay }

// Sitemaps are the URLs of the file's Sitemap lines.
func (r *Rules) Sitemaps() []string { return slices.Clone(r.sitemaps) }

func pathAndQuery(url string) string {
	url, _, _ = strings.Cut(url, "#")
	if strings.HasPrefix(url, "/") {
		return url
	}
	if scheme, rest, ok := strings.Cut(url, "://"); ok && !strings.ContainsAny(scheme, "/?") {
		url = rest
	}
	i := strings.IndexAny(url, "/?")
	switch {
	case i < 0:
		return "/"
	case url[i] == '?':
		return "/" + url[i:]
	}
	return url[i:]
}
