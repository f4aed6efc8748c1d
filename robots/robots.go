// Package robots says whether and when a host may be asked.
package robots

import (
	"context"
	"net/http"
)

// Rules are the part of a robots.txt file that applies to one agent. The zero value allows
// everything.
type Rules struct{}

// Parse reads a robots.txt file for the agent, which may be a whole User-Agent header.
func Parse(file []byte, agent string) *Rules { panic("unbuilt") }

// Allowed reports whether the rules allow a URL.
func (r *Rules) Allowed(url string) bool { panic("unbuilt") }

// Sitemaps are the URLs of the file's Sitemap lines.
func (r *Rules) Sitemaps() []string { panic("unbuilt") }

// Policy lets a site's owner replace its robots.txt. origin is like "https://example.com". Nil
// rules mean that the origin's own file holds.
type Policy func(ctx context.Context, origin string) (*Rules, error)

// Directives are what a page asks of crawlers.
type Directives struct{ NoIndex, NoFollow bool }

// Meta is a page's <meta name content> element.
type Meta struct{ Name, Content string }

// PageDirectives reads a page's X-Robots-Tag headers and meta elements for the agent.
func PageDirectives(header http.Header, metas []Meta, agent string) Directives { panic("unbuilt") }
