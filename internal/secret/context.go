package secret

import "context"

type contextKey struct{}

// NewContext returns a context by which a request's keys reach a fetcher that records or replays it.
func NewContext(ctx context.Context, keys Keys) context.Context {
	if len(keys) == 0 {
		return ctx
	}
	return context.WithValue(ctx, contextKey{}, keys)
}

// FromContext returns the keys that [NewContext] was given, if any.
func FromContext(ctx context.Context) Keys {
	keys, _ := ctx.Value(contextKey{}).(Keys)
	return keys
}
