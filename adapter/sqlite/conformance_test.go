package sqlite

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.TestBackend(t, func(t *testing.T) func() (store.Backend, error) {
		path := tempPath(t)
		return func() (store.Backend, error) {
			handle, err := Open(path)
			return store.Unwrap(handle), err
		}
	})
}
