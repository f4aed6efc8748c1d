// Package ablation turns parts of the search for forms off, so that a benchmark can measure what
// each is worth. The switches travel in a context to keep them out of the public API.
package ablation

import "context"

// Off names the parts to do without.
type Off struct{ Learning, LinkTree, ReverseSearch, PathAscending, Sitemaps bool }

type key struct{}

// With returns a context whose crawls do without those parts.
func With(ctx context.Context, off Off) context.Context { return context.WithValue(ctx, key{}, off) }

// From returns what the context turns off.
func From(ctx context.Context) Off {
	off, _ := ctx.Value(key{}).(Off)
	return off
}
