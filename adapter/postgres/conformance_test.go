//go:build unix

package postgres_test

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/storetest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestConformance(t *testing.T) {
	server := testenv.Postgres(t)
	storetest.TestBackend(t, func(t *testing.T) func() (store.Backend, error) {
		address := server.Database()
		return func() (store.Backend, error) {
			s, err := postgres.Open(t.Context(), address, postgres.Config{})
			return store.Unwrap(s), err
		}
	})
}
