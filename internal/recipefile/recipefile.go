// Package recipefile has the rules of a recipe's file that both package recipe and its readers in
// this module need. It knows no recipe types, so that package recipe can import it. Package
// recipeinfo applies it to those types.
package recipefile

import (
	"net/url"
	"slices"
	"strings"
)

// Version is the newest version of the format.
const Version = 1

// Origin is where a recipe was read from. It is empty for one that was built in Go.
type Origin struct {
	File  string
	Lines map[string]int // by path, as in "each.0.field"
}

// Line is that of the entry at a path, or of the nearest entry around it. It is 0 if none is known.
func (o Origin) Line(path string) int {
	for at := path; at != ""; at = at[:max(strings.LastIndexByte(at, '.'), 0)] {
		if line := o.Lines[at]; line != 0 {
			return line
		}
	}
	return 0
}

// Misfit is what a crawl has to know of a recipe's error.
type Misfit struct {
	Learned bool // a crawl wrote the entry, so it may be learned again
}

// PlainKey is a key in its usual spelling: a file may write "until-field" as "Until field" or "until_field".
func PlainKey(key string) string {
	return strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(key)))
}

// IsLearned reports whether the entry at a path, such as "button" or "each.0.field", is under one of
// the keys that a crawl wrote.
func IsLearned(learned []string, path string) bool {
	key, _, _ := strings.Cut(path, ".")
	return slices.ContainsFunc(learned, func(written string) bool { return PlainKey(written) == key })
}

// IsRelative reports whether a recipe's page is relative to each seed.
func IsRelative(address string) bool {
	page, err := url.Parse(address)
	if err != nil || strings.TrimSpace(address) == "" {
		return false
	}
	// "example.org/search" is a full address that lacks its scheme.
	first, _, hasMore := strings.Cut(page.Path, "/")
	namesHost := page.Host != "" || hasMore && strings.Contains(strings.Trim(first, "."), ".")
	return page.Scheme == "" && !namesHost
}
