package sqlrow

// This file runs a query and reads its rows into values, over either database's driver.

import "context"

// Rows are the result of a query. Both database/sql and pgx have these methods.
type Rows interface {
	Next() bool
	Scan(targets ...any) error
}

// Querier runs queries.
type Querier interface {
	// Query passes a statement's rows to read, which need not read them all. It closes them, and
	// reports an error that ended them early. If the query has to be tried again, as after a lost
	// connection, read is called again from the first row.
	Query(ctx context.Context, read func(Rows) error, statement string, args ...any) error
}

// List selects a table's columns by a query that is given from its FROM on. It is nil if there are no rows.
func List[T any](ctx context.Context, q Querier, t Table[T], from string, args ...any) ([]T, error) {
	return Collect(ctx, q, t, `SELECT `+t.Columns+` `+from, args...)
}

// Collect is [List] for a whole statement.
func Collect[T any](ctx context.Context, q Querier, t Table[T], statement string, args ...any) ([]T, error) {
	var values []T
	err := q.Query(ctx, func(rows Rows) error {
		for values = nil; rows.Next(); {
			values = append(values, *new(T))
			if err := rows.Scan(t.Targets(&values[len(values)-1])...); err != nil {
				return err
			}
		}
		return nil
	}, statement, args...)
	if err != nil {
		return nil, err
	}
	return values, nil
}

// First is the first of the values, or the zero value if there are none.
func First[T any](values []T) (value T) {
	if len(values) > 0 {
		value = values[0]
	}
	return value
}
