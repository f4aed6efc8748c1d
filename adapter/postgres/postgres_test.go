//go:build unix

package postgres_test

import (
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/testenv"
)

func TestOpen(t *testing.T) {
	address := testenv.Postgres(t).Database()
	var processes errgroup.Group
	for range 4 {
		processes.Go(func() error {
			s, err := postgres.Open(t.Context(), address, postgres.Config{})
			if err != nil {
				return err
			}
			return s.Close()
		})
	}
	if err := processes.Wait(); err != nil {
		t.Fatal(err)
	}
}
