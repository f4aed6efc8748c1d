package sqlite

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

type opener func(path string) (*hiddenweb.Store, error)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// mustOpen opens a store until the test ends, if it is not closed before.
func mustOpen(tb testing.TB, open opener, path string) *backend {
	tb.Helper()
	handle, err := open(path)
	check(tb, err)
	tb.Cleanup(func() { check(tb, handle.Close()) })
	return store.Unwrap(handle).(*backend)
}
