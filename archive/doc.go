// Package archive reads a stored crawl.
//
// A [Structure] is the crawl's link graph as data: how deep each page lies, which links are broken,
// the ways to a page, and which new links would bring pages closer.
package archive
