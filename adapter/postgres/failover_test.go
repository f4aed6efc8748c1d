//go:build unix

package postgres_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func administer(t *testing.T, address string) *pgx.Conn {
	t.Helper()
	admin, err := pgx.Connect(t.Context(), address)
	must(t, err)
	t.Cleanup(func() { _ = admin.Close(context.Background()) })
	return admin
}

// setReadOnly decides what new connections may do. Old ones stay as they are, as do those to a server
// that another has taken over from.
func setReadOnly(t *testing.T, admin *pgx.Conn, setting string) {
	t.Helper()
	_, err := admin.Exec(t.Context(), `ALTER DATABASE `+admin.Config().Database+` SET default_transaction_read_only = `+setting)
	must(t, err)
}

func TestFailover(t *testing.T) {
	server := testenv.Postgres(t)
	t.Run("read-only connections are dropped", func(t *testing.T) {
		address := server.Database()
		p, admin := newProcess(t, address, postgres.Config{Patience: 3 * time.Second}), administer(t, address)
		strand := func() {
			setReadOnly(t, admin, "on")
			p.pool.Reset()
			must(t, p.pool.Ping(t.Context()))
			setReadOnly(t, admin, "off")
		}
		strand()
		job := p.open(jobOf("job", "a")) // on the connection that holds the job's lock
		strand()
		must(t, job.KeepLearned(t.Context(), "table", []byte(`{}`)))
	})

	t.Run("reads do not prolong the patience", func(t *testing.T) {
		address := server.Database()
		p := newProcess(t, address, postgres.Config{Patience: 300 * time.Millisecond})
		job := p.open(jobOf("job", "a"))
		setReadOnly(t, administer(t, address), "on")
		p.pool.Reset()
		start(t, func(ctx context.Context) error {
			for ctx.Err() == nil {
				_, _ = job.Distinct(ctx)
				time.Sleep(5 * time.Millisecond)
			}
			return nil
		})
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		if err := job.KeepLearned(ctx, "table", nil); err == nil || !strings.Contains(err.Error(), "gave up") || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("past its patience, a write returned %v", err)
		}
	})
}

func TestAWorkerDropsTheSettingsOfAJobThatItEnds(t *testing.T) {
	address := testenv.Postgres(t).Database()
	spec := jobOf("job", "a")
	spec.Settings = []byte(`"a password"`)
	newProcess(t, address, postgres.Config{}).open(spec) // and does no more, as if it had been killed
	must(t, newProcess(t, address, postgres.Config{}).serve(t.Context(), 1, func(context.Context, store.Job, store.SharedSite) error { return nil }))
	var settings []byte
	must(t, administer(t, address).QueryRow(t.Context(), `SELECT settings FROM hiddenweb.jobs`).Scan(&settings))
	if settings != nil {
		t.Errorf("the store still has %s", settings)
	}
}
