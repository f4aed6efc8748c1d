package sqlread

// This file builds a query's FROM and WHERE, and streams its rows in batches.

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// BatchRows is how many rows a stream holds at a time.
const BatchRows = 200

// Selection is the FROM and WHERE of a query.
type Selection struct {
	SQL  string
	Args []any
}

func from(tables string) Selection { return Selection{SQL: `FROM ` + tables + ` WHERE true`} }

// and adds a condition, which has a ? for each of args.
func (s Selection) and(condition string, args ...any) Selection {
	return Selection{s.SQL + ` AND ` + condition, slices.Concat(s.Args, args)}
}

// andIfSet adds a condition on one value, unless that is empty.
func (s Selection) andIfSet(condition, value string) Selection {
	if value == "" {
		return s
	}
	return s.and(condition, value)
}

// stream yields rows in the order of seq, a column of row numbers. It holds no transaction and no
// connection between batches. A slow loop thus does not make SQLite's log grow or keep PostgreSQL from
// vacuuming, and the loop may itself read.
func stream[T any](ctx context.Context, db sqlrow.Querier, t sqlrow.Table[T], s Selection, seq string, batchRows int) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for after := int64(0); ; {
			next := s.and(seq+` > ?`, after)
			batch, err := sqlrow.List(ctx, db, sqlrow.WithSeq(seq, t), next.SQL+` ORDER BY `+seq+` LIMIT `+strconv.Itoa(batchRows), next.Args...)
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

func count(ctx context.Context, db sqlrow.Querier, s Selection) (int, error) {
	counts, err := sqlrow.List(ctx, db, sqlrow.Column[int](`count(*)`), s.SQL, s.Args...)
	return sqlrow.First(counts), err
}
