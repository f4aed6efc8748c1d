// Package certificate is the tree of a form's queries as it is stored: which regions were asked for,
// how they were cut, and what the site stated and listed for each. A form's word rests on it, and an
// incremental run compares it with the site.
package certificate

import "context"

// Tree has a root for each variant of the search that was gone through.
type Tree struct {
	Roots []Region `json:"roots"`
	Cap   int      `json:"cap,omitempty"` // the most matches that the site shows of one query, if that is known
	// Choices is a hash of what the form offered. With other choices, the tree no longer covers it.
	Choices uint64 `json:"choices,omitempty"`
}

// Region is one query, and the ways in which it was cut.
type Region struct {
	Query  map[string][]string `json:"query,omitempty"`
	Span   *Span               `json:"span,omitempty"` // if it is a window of its parent's cut
	Asked  bool                `json:"asked,omitempty"`
	Stated int                 `json:"stated,omitempty"` // the site's total, if it is exact
	Listed int                 `json:"listed,omitempty"` // the different records of its own answer
	Cuts   []Cut               `json:"cuts,omitempty"`

	IsWhole   bool `json:"whole,omitempty"`   // its own answer was read to the end, and no cap is known to have cut it
	IsRefused bool `json:"refused,omitempty"` // the site would not take the query

	// ShownBy is a sorted query whose answer went past the region, which was therefore not asked for. The first
	// Listed records of that answer then stand for the region's own, though they may be more or fewer at the edge.
	ShownBy *map[string][]string `json:"shown_by,omitempty"`

	// An incremental run adds these. Checked is when the region was last compared with the site, in minutes since
	// 1970. NewestFirst says that new records have been seen to come at the top of its answer.
	Checked     uint32 `json:"checked,omitempty"`
	NewestFirst bool   `json:"newest_first,omitempty"`
}

// Cut is the parts of a region by one field.
type Cut struct {
	By     string   `json:"by"`
	Layout string   `json:"layout,omitempty"` // of its dates, if its parts are windows of them
	Parts  []Region `json:"parts"`
}

type keeperKey struct{}

// WithKeeper returns a context in which a form's session hands its tree to keep when it ends. The tree
// goes this way, and not in the session's report, because it is no part of the public API.
func WithKeeper(ctx context.Context, keep func(Tree)) context.Context {
	return context.WithValue(ctx, keeperKey{}, keep)
}

// Keep hands a tree to the context's keeper. It is built only if there is one.
func Keep(ctx context.Context, build func() Tree) {
	if keep, ok := ctx.Value(keeperKey{}).(func(Tree)); ok {
		keep(build())
	}
}
