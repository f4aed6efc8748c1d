package sqlite

// This file runs queries outside a transaction, on a reader's connection or on the writer's.

import (
	"context"
	"database/sql"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// read gives query a connection to read by.
func (b *backend) read(query func(*sql.DB) error) error {
	if b.readers == nil {
		return b.file.readAsGuest(query)
	}
	return query(b.readers)
}

// Query implements [sqlrow.Querier] on a reader's connection.
func (b *backend) Query(ctx context.Context, read func(sqlrow.Rows) error, statement string, args ...any) error {
	err := b.read(func(db *sql.DB) error {
		rows, err := db.QueryContext(ctx, statement, args...)
		if err != nil {
			return err
		}
		return errors.Join(read(rows), rows.Err(), rows.Close())
	})
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return b.explain(err)
}

// warmReader implements [sqlrow.Querier] on the writer's connection. That one's cache is warm, while a
// reader's is emptied by every commit. Like a write, its queries are short and are not cancelled.
type warmReader struct{ backend *backend }

func (r warmReader) Query(_ context.Context, read func(sqlrow.Rows) error, statement string, args ...any) error {
	w := r.backend.writer
	w.mu.Lock()
	defer w.mu.Unlock()
	t := tx{writer: w}
	t.query(read, statement, args...)
	return r.backend.explain(t.err)
}

// eachRow makes a reader of all rows out of one that scans a single row.
func eachRow(scan func(sqlrow.Rows) error) func(sqlrow.Rows) error {
	return func(rows sqlrow.Rows) (err error) {
		for err == nil && rows.Next() {
			err = scan(rows)
		}
		return err
	}
}
