package postgres

// This file runs statements on the pool, and says how their columns are read.

import (
	"context"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

var (
	scanners = sqlrow.Scanners{
		Text: func(s *string) any { return text{s} },
		JSON: func(v any) any { return v },
		Time: func(t *time.Time) any { return t },
	}
	resultTable = scanners.Results(`r.source`)
	formTable   = scanners.Forms()
	// progressTable reads the view progress.
	progressTable = sqlrow.Progress(`sites, sites_done, requests, pages, forms, queries, records, expected`)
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

// Query implements [sqlrow.Querier], for a statement that is safe to repeat.
func (s session) Query(ctx context.Context, read func(sqlrow.Rows) error, statement string, args ...any) error {
	return s.do(ctx, func(ctx context.Context) error {
		rows, _ := s.pool.Query(ctx, statement, args...) // the rows hold the error
		defer rows.Close()
		if err := read(rows); err != nil {
			return err
		}
		rows.Close() // the rows that are left may still end in an error
		return rows.Err()
	})
}
