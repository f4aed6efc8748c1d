package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5"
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
	conn, err := b.connect(ctx)
	if err != nil {
		return err
	}
	defer hangUp(conn)
	// The lock comes first, so that nobody sees a schema that is half made.
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1, 0)`, lockSpace); err != nil {
		return err
	}
	format, err := readFormat(ctx, conn)
	if err != nil {
		return err
	}
	if format > len(steps) {
		return fmt.Errorf("its format %d is newer than this program's %d: upgrade hiddenweb", format, len(steps))
	}
	for ; format < len(steps); format++ {
		script, _ := migrations.ReadFile(steps[format]) // it was just listed
		// Statements that are sent together are one transaction.
		if _, err := conn.Exec(ctx, fmt.Sprintf("%s;\nUPDATE hiddenweb.format SET version = %d", script, format+1)); err != nil {
			return fmt.Errorf("upgrading to format %d: %w", format+1, err)
		}
	}
	_, err = river.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

// readFormat makes the schema if there is none. An administrator may have made it, empty.
func readFormat(ctx context.Context, conn *pgx.Conn) (format int, err error) {
	var encoding string
	var hasSchema, hasFormat bool
	err = conn.QueryRow(ctx, `SELECT current_setting('server_encoding'),
		to_regnamespace('hiddenweb') IS NOT NULL, to_regclass('hiddenweb.format') IS NOT NULL`).Scan(&encoding, &hasSchema, &hasFormat)
	switch {
	case err != nil:
		return 0, err
	case encoding != "UTF8":
		return 0, fmt.Errorf("its encoding is %s: create the database with ENCODING 'UTF8'", encoding)
	case hasFormat:
		err = conn.QueryRow(ctx, `SELECT version FROM hiddenweb.format`).Scan(&format)
		return format, err
	}
	create := `CREATE TABLE hiddenweb.format AS SELECT 0 AS version`
	if !hasSchema {
		create = `CREATE SCHEMA hiddenweb; ` + create
	}
	if _, err = conn.Exec(ctx, create); err != nil {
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

// hangUp closes a connection, which frees its advisory locks.
func hangUp(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), lastPatience)
	defer cancel()
	_ = conn.Close(ctx) // the socket is closed whatever the server says
}
