//go:build unix

package postgres_test

import (
	"context"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/storetest"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestConformance(t *testing.T) {
	server := testenv.Postgres(t)
	var spare []string // emptying a database is quicker than making one
	storetest.TestBackend(t, func(t *testing.T) func() (store.Backend, error) {
		if len(spare) == 0 {
			spare = append(spare, server.Database())
		}
		address := spare[0]
		spare = spare[1:]
		admin := administer(t, address)
		t.Cleanup(func() {
			_, err := admin.Exec(context.Background(), `DROP SCHEMA IF EXISTS hiddenweb CASCADE`)
			must(t, err)
			spare = append(spare, address)
		})
		return func() (store.Backend, error) {
			s, err := postgres.Open(t.Context(), address, postgres.Config{})
			return store.Unwrap(s), err
		}
	})
}
