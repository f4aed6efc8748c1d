package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

const schema = "hiddenweb"

// lockSpace sets our advisory locks apart from those of others in the database.
const lockSpace = 0x68776562

// A schema's format is the number of these that have been applied to it, in the order of their names.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings our tables and River's up to date. If they are, it only reads.
func (b *backend) migrate(ctx context.Context) error {
	steps, _ := fs.Glob(migrations, "migrations/*.sql") // fails only for a bad pattern
	river, err := rivermigrate.New(riverpgxv5.New(b.pool), &rivermigrate.Config{Schema: schema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	// The lock comes first, so that nobody sees a schema that is half made.
	unlock, err := b.lockSchema(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	format, err := readFormat(ctx, b.pool)
	if err != nil {
		return err
	}
	if format > len(steps) {
		return fmt.Errorf("its format %d is newer than this program's %d: upgrade hiddenweb", format, len(steps))
	}
	for ; format < len(steps); format++ {
		script, _ := migrations.ReadFile(steps[format]) // it was just listed
		// Statements that are sent together are one transaction.
		if _, err := b.pool.Exec(ctx, fmt.Sprintf("%s;\nUPDATE hiddenweb.format SET version = %d", script, format+1)); err != nil {
			return fmt.Errorf("upgrading to format %d: %w", format+1, err)
		}
	}
	_, err = river.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

// schemaLockWait bounds the wait for the schema's lock, unless the connection has a lock_timeout of its own.
const schemaLockWait = "15s"

// lockSchema takes the lock in a transaction that does nothing else. A pooler keeps a transaction on
// one server connection and ends it with its client, so the lock cannot be left behind.
func (b *backend) lockSchema(ctx context.Context) (unlock func(), err error) {
	conn, err := b.connect(ctx)
	if err != nil {
		return nil, err
	}
	unlock = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastPatience)
		defer cancel()
		_, _ = conn.Exec(ctx, `ROLLBACK`) // hanging up does the same, a moment later
		hangUp(conn)
	}
	_, err = conn.Exec(ctx, fmt.Sprintf(`BEGIN ISOLATION LEVEL READ COMMITTED;
		SET LOCAL idle_in_transaction_session_timeout = 0;
		SELECT set_config('lock_timeout', '%s', true) WHERE current_setting('lock_timeout') = '0';
		SELECT pg_advisory_xact_lock(%d, 0)`, schemaLockWait, lockSpace))
	if err == nil {
		return unlock, nil
	}
	unlock()
	if code(err) == codeLockTimeout {
		err = fmt.Errorf("gave up waiting for the schema's advisory lock. Either another process is upgrading it, or a pooler in "+
			"transaction mode has kept an earlier one's lock: restart the pooler, or end the session that pg_locks shows with classid %d", lockSpace)
	}
	return nil, err
}

// readFormat makes the schema if there is none. An administrator may have made it, empty.
func readFormat(ctx context.Context, pool *pgxpool.Pool) (format int, err error) {
	var encoding string
	var hasSchema, hasFormat bool
	err = pool.QueryRow(ctx, `SELECT current_setting('server_encoding'),
		to_regnamespace('hiddenweb') IS NOT NULL, to_regclass('hiddenweb.format') IS NOT NULL`).Scan(&encoding, &hasSchema, &hasFormat)
	switch {
	case err != nil:
		return 0, err
	case encoding != "UTF8":
		return 0, fmt.Errorf("its encoding is %s: create the database with ENCODING 'UTF8'", encoding)
	case hasFormat:
		err = pool.QueryRow(ctx, `SELECT version FROM hiddenweb.format`).Scan(&format)
		return format, err
	}
	create := `CREATE TABLE hiddenweb.format AS SELECT 0 AS version`
	if !hasSchema {
		create = `CREATE SCHEMA hiddenweb; ` + create
	}
	if _, err = pool.Exec(ctx, create); err != nil {
		return 0, fmt.Errorf("making the schema %s: %w", schema, err)
	}
	return 0, nil
}

// connect takes a connection out of the pool for good, so that holding it starves nobody.
func (b *backend) connect(ctx context.Context) (*pgx.Conn, error) {
	pooled, err := b.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	return pooled.Hijack(), nil
}

// hangUp closes a connection.
func hangUp(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), lastPatience)
	defer cancel()
	_ = conn.Close(ctx) // the socket is closed whatever the server says
}
