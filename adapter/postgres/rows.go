package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

var (
	scanners     = sqlrow.Scanners{Text: func(s *string) any { return text{s} }, JSON: func(v any) any { return v }}
	resultTable  = scanners.Results(`r.source`)
	formTable    = scanners.Forms()
	pageTable    = scanners.Pages()
	problemTable = scanners.Problems()
	// progressTable reads the view progress.
	progressTable = sqlrow.Table[store.Progress]{
		Columns: `sites, sites_done, requests, pages, forms, queries, records, expected`,
		Targets: func(p *store.Progress) []any {
			return []any{&p.Sites, &p.SitesDone, &p.Requests, &p.Pages, &p.SearchForms, &p.Queries, &p.Records, &p.Expected}
		},
	}
)

// session is the pool, as one user of it waits out an outage.
type session struct {
	*backend
	stopping <-chan struct{} // closed when that user has been asked to stop; may be nil
}

func (s session) do(ctx context.Context, attempt func(context.Context) error) error {
	return s.retry(ctx, s.stopping, attempt)
}

// exec runs a statement that is safe to repeat.
func (s session) exec(ctx context.Context, statement string, args ...any) error {
	return s.do(ctx, func(ctx context.Context) error {
		_, err := s.pool.Exec(ctx, statement, args...)
		return err
	})
}

// list selects a table's columns. It is nil if there are no rows.
func list[T any](ctx context.Context, s session, t sqlrow.Table[T], from string, args ...any) ([]T, error) {
	return collect(ctx, s, t, `SELECT `+t.Columns+` `+from, args...)
}

// collect is list for a whole statement.
func collect[T any](ctx context.Context, s session, t sqlrow.Table[T], statement string, args ...any) (values []T, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		rows, _ := s.pool.Query(ctx, statement, args...) // the rows hold the error
		values, err = pgx.AppendRows([]T(nil), rows, func(row pgx.CollectableRow) (value T, err error) {
			err = row.Scan(t.Targets(&value)...)
			return value, err
		})
		return err
	})
	return values, err
}

// first is the zero value if there are no values.
func first[T any](values []T) (value T) {
	if len(values) > 0 {
		value = values[0]
	}
	return value
}
