// Package leftout tells a crawl which of the caller's values a table has left out of a field's
// values, because the field cannot take them. They travel in the context, as net/http/httptrace's
// events do, so that the table needs no public method for it.
package leftout

import "context"

type key struct{}

// Collect returns a context that adds to values whatever [Note] is told.
func Collect(ctx context.Context, values *[]string) context.Context {
	return context.WithValue(ctx, key{}, values)
}

// Note records a value that was left out, if the context collects them.
func Note(ctx context.Context, value string) {
	if values, ok := ctx.Value(key{}).(*[]string); ok {
		*values = append(*values, value)
	}
}
