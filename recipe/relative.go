package recipe

import (
	"net/url"
	"strings"
)

// IsRelative reports whether the recipe's page is relative to each seed, so that it serves many sites.
func (r *Recipe) IsRelative() bool {
	page, err := url.Parse(r.Page)
	if err != nil || strings.TrimSpace(r.Page) == "" {
		return false
	}
	// "example.org/search" is a full address that lacks its scheme.
	first, _, hasMore := strings.Cut(page.Path, "/")
	namesHost := page.Host != "" || hasMore && strings.Contains(strings.Trim(first, "."), ".")
	return page.Scheme == "" && !namesHost
}

func (c *checker) page() {
	page, err := url.Parse(c.Page)
	isFull := err == nil && (page.Scheme == "http" || page.Scheme == "https") && page.Host != ""
	c.require(isFull || c.IsRelative(), "page",
		"it needs the full address of the form's page, such as https://example.org/search, or one that is relative to each seed, such as ./search")
	c.require(err != nil || page.User == nil, "page", "a recipe may hold no user name or password")
}
