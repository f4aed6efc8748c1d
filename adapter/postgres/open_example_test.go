package postgres_test

import (
	"context"
	"log"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
)

// A service lends its own pool to a worker, which helps with every job in the database.
func ExampleNew() {
	work := func(ctx context.Context) error {
		pool, err := pgxpool.New(ctx, "postgres://localhost/crawls")
		if err != nil {
			return err
		}
		defer pool.Close()
		store, err := postgres.New(ctx, pool, postgres.Config{Logger: slog.Default()})
		if err != nil {
			return err
		}
		engine, err := hiddenweb.New(hiddenweb.Config{Store: store})
		if err != nil {
			return err
		}
		return engine.Work(ctx)
	}
	log.Print(work(context.Background()))
}
