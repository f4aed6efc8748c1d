package sqlite

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// batchRows is how many rows a stream holds at a time.
const batchRows = 200

// read gives query a connection to read by.
func (b *backend) read(query func(*sql.DB) error) error {
	if b.readers == nil {
		return b.file.readAsGuest(query)
	}
	return query(b.readers)
}

// each calls read for every row of a query.
func (b *backend) each(ctx context.Context, read func(*sql.Rows) error, query string, args ...any) error {
	err := b.read(func(db *sql.DB) error {
		rows, err := db.QueryContext(ctx, query, args...)
		if err != nil {
			return err
		}
		return readRows(rows, read)
	})
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return b.explain(err)
}

// list returns the rows of a query, which is given from its FROM on.
func list[T any](ctx context.Context, b *backend, t sqlrow.Table[T], from string, args ...any) ([]T, error) {
	var values []T
	err := b.each(ctx, func(rows *sql.Rows) error {
		values = append(values, *new(T))
		return rows.Scan(t.Targets(&values[len(values)-1])...)
	}, `SELECT `+t.Columns+` `+from, args...)
	return values, err
}

// stream yields rows in the order of their seq. It holds no transaction between batches, so a slow
// loop does not make the writer's log grow, and may itself read.
func stream[T any](ctx context.Context, b *backend, t sqlrow.Table[T], s selection) iter.Seq2[*T, error] {
	return streamBy(ctx, b, t, s, "seq")
}

// streamBy is stream in the order of another column of row numbers.
func streamBy[T any](ctx context.Context, b *backend, t sqlrow.Table[T], s selection, seq string) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for after := int64(0); ; {
			next := s.and(seq+` > ?`, after)
			batch, err := list(ctx, b, sqlrow.WithSeq(seq, t), next.sql+` ORDER BY `+seq+` LIMIT `+strconv.Itoa(batchRows), next.args...)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, row := range batch {
				if !yield(&row.Value, nil) {
					return
				}
				after = row.Seq
			}
			if len(batch) < batchRows {
				return
			}
		}
	}
}

// selection is the FROM and WHERE of a query.
type selection struct {
	sql  string
	args []any
}

func from(tables string) selection { return selection{sql: `FROM ` + tables + ` WHERE true`} }

func (s selection) and(condition string, args ...any) selection {
	return selection{s.sql + ` AND ` + condition, slices.Concat(s.args, args)}
}

// having narrows a selection to a column's value, unless that is empty.
func (s selection) having(column, value string) selection {
	if value == "" {
		return s
	}
	return s.and(column+` = ?`, value)
}
