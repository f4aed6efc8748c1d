// Package certificate is the tree of a form's queries as it is stored: which regions were asked for,
// how they were cut, and what the site stated and listed for each. A form's word rests on it.
package certificate

import "context"

// Tree has a root for each variant of the search that was gone through.
type Tree struct {
	Roots []Region `json:"roots"`
}

// Region is one query, and the ways in which it was cut.
type Region struct {
	Query  map[string][]string `json:"query,omitempty"`
	Asked  bool                `json:"asked,omitempty"`
	Stated int                 `json:"stated,omitempty"` // the site's total, if it is exact
	Listed int                 `json:"listed,omitempty"` // the different records of its own answer
	Cuts   []Cut               `json:"cuts,omitempty"`
}

// Cut is the parts of a region by one field.
type Cut struct {
	By    string   `json:"by"`
	Parts []Region `json:"parts"`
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
