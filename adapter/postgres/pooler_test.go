//go:build unix

package postgres_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestATransactionPoolerIsNamedAndKeepsNoLock(t *testing.T) {
	server := testenv.Postgres(t)
	direct := server.Database()
	pooled := server.TransactionPooler(direct)
	openJob := func(address string) error {
		s, err := postgres.Open(t.Context(), address, postgres.Config{})
		if err != nil {
			return err
		}
		defer func() { must(t, s.Close()) }()
		job, err := store.Unwrap(s).Open(t.Context(), jobOf("job", "a"))
		if err != nil {
			return err
		}
		return job.Close()
	}
	conn, err := pgx.Connect(t.Context(), direct)
	must(t, err)
	defer func() { must(t, conn.Close(t.Context())) }()

	for _, address := range []string{pooled, pooled, pooled + "&default_query_exec_mode=exec", direct} {
		err := openJob(address)
		if named := err != nil && strings.Contains(err.Error(), "transaction mode"); address == direct && err != nil || address != direct && !named {
			t.Errorf("%s: got %v", address, err)
		}
		var locks int
		must(t, conn.QueryRow(t.Context(), `SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'`).Scan(&locks))
		if locks > 0 {
			t.Fatalf("%s left %d locks", address, locks)
		}
	}

	_, err = conn.Exec(t.Context(), `SELECT pg_advisory_lock(x'68776562'::int, 0)`)
	must(t, err)
	if err := openJob(direct + "&lock_timeout=50"); err == nil || !strings.Contains(err.Error(), "restart the pooler") {
		t.Errorf("behind a lock that was left: got %v", err)
	}
}
