package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// table is how rows become values: a list of columns, and where in a value each goes.
type table[T any] struct {
	columns string
	targets func(*T) []any
}

func column[T any](name string) table[T] {
	return table[T]{name, func(v *T) []any { return []any{v} }}
}

var (
	resultTable = table[store.Result]{
		`r.id, r.site, r.form, r.url, r.title, r.text, r.fields, r.query`,
		func(r *store.Result) []any {
			return []any{text{&r.ID}, text{&r.Site}, text{&r.Form}, text{&r.URL}, text{&r.Title}, text{&r.Text}, &r.Fields, &r.Query}
		},
	}
	formTable = table[store.Form]{
		`id, site, skipped, report, class, matched, model`,
		func(f *store.Form) []any {
			return []any{text{&f.ID}, text{&f.Site}, text{&f.Skipped}, &f.Report, &f.Class, &f.Match, &f.Model}
		},
	}
	problemTable = table[store.Problem]{
		`site, url, cause`,
		func(p *store.Problem) []any { return []any{text{&p.Site}, text{&p.URL}, text{&p.Cause}} },
	}
	// progressTable reads the view progress.
	progressTable = table[store.Progress]{
		`sites, sites_done, requests, pages, forms, queries, records, expected`,
		func(p *store.Progress) []any {
			return []any{&p.Sites, &p.SitesDone, &p.Requests, &p.Pages, &p.SearchForms, &p.Queries, &p.Records, &p.Expected}
		},
	}
)

// numbered is a value and the seq of its row.
type numbered[T any] struct {
	seq   int64
	value T
}

func withSeq[T any](seq string, t table[T]) table[numbered[T]] {
	return table[numbered[T]]{seq + ", " + t.columns, func(n *numbered[T]) []any {
		return append([]any{&n.seq}, t.targets(&n.value)...)
	}}
}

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
func list[T any](ctx context.Context, s session, t table[T], from string, args ...any) ([]T, error) {
	return collect(ctx, s, t, `SELECT `+t.columns+` `+from, args...)
}

// collect is list for a whole statement.
func collect[T any](ctx context.Context, s session, t table[T], statement string, args ...any) (values []T, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		rows, _ := s.pool.Query(ctx, statement, args...) // the rows hold the error
		values, err = pgx.AppendRows([]T(nil), rows, func(row pgx.CollectableRow) (value T, err error) {
			err = row.Scan(t.targets(&value)...)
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
