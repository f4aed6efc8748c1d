package hiddenweb

import (
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Scope is how far from its seeds a job may go. It holds for forms' actions, records' pages and
// redirects as it does for links. [Config.Allow] can narrow it.
type Scope string

// The scopes. A host and the same host with "www." count as one, over HTTP or HTTPS.
const (
	ScopeSite   Scope = "site"   // the seeds' registrable domains; the default
	ScopeHost   Scope = "host"   // the seeds' hosts
	ScopePrefix Scope = "prefix" // the seeds' directories, and all below them
	ScopeWeb    Scope = "web"    // any site that links lead to
)

// within returns the test for a URL's being in scope, or nil if the scope is unknown.
func (s Scope) within(seeds []string) func(url string) bool {
	sites, directories := map[string]bool{}, map[string][]string{}
	for _, seed := range seeds {
		host, path := hostAndPath(seed)
		sites[weburl.Site(seed)] = true
		directories[host] = append(directories[host], path[:strings.LastIndexByte(path, '/')+1])
	}
	switch s {
	case ScopeSite, "":
		return func(url string) bool {
			host, _ := hostAndPath(url)
			return directories[host] != nil || sites[weburl.Site(url)] // the first is quick, and usual
		}
	case ScopeHost, ScopePrefix:
		return func(url string) bool {
			host, path := hostAndPath(url)
			for _, directory := range directories[host] {
				if s == ScopeHost || strings.HasPrefix(path, directory) {
					return true
				}
			}
			return false
		}
	case ScopeWeb:
		return func(string) bool { return true }
	}
	return nil
}

func hostAndPath(url string) (host, path string) {
	parts := weburl.Split(url)
	return strings.TrimPrefix(parts.Host, "www."), parts.Path
}
