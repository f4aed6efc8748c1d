package sqlite

import (
	"context"
	"database/sql"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// site implements [store.DurableSite].
type site struct {
	job     *job
	name    string
	entries []frontier.Link
}

func (s *site) Name() string             { return s.name }
func (s *site) Entries() []frontier.Link { return s.entries }

// recordsByID selects a job's records whose IDs are in a JSON array.
const recordsByID = ` FROM json_each(?) wanted CROSS JOIN records r ON r.id = wanted.value AND r.job = ?`

func (s *site) Known(_ context.Context, ids []string) (map[string]bool, error) {
	known := map[string]bool{}
	err := s.job.read(func(rows *sql.Rows) error {
		var id string
		err := rows.Scan(&id)
		known[id] = true
		return err
	}, `SELECT r.id`+recordsByID+` WHERE r.run = ?`, asJSON{ids}, s.job.id, s.job.run)
	return known, err
}

func (s *site) Stored(_ context.Context, ids []string) (map[string]*store.Result, error) {
	stored := map[string]*store.Result{}
	err := s.job.read(func(rows *sql.Rows) error {
		var result store.Result
		err := rows.Scan(resultTable.Targets(&result)...)
		stored[result.ID] = &result
		return err
	}, `SELECT `+resultTable.Columns+recordsByID+` WHERE NOT r.gone`, asJSON{ids}, s.job.id)
	return stored, err
}

func (s *site) History(ctx context.Context) (store.History, error) {
	const own = ` WHERE job = ?1 AND site = ?2`
	b, h := s.job.backend, store.History{Run: s.job.run}
	err := b.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&h.Bookmark, &h.Problems) },
		`SELECT bookmark, (SELECT count(*) FROM problems`+own+`) FROM sites WHERE job = ?1 AND name = ?2`, s.job.id, s.name)
	if err != nil {
		return h, err
	}
	err = b.each(ctx, func(rows *sql.Rows) error {
		var url, target string
		err := rows.Scan(&url, &target)
		if h.Visited = append(h.Visited, url); target != "" {
			h.Visited = append(h.Visited, target)
		}
		return err
	}, `SELECT url, target FROM pages`+own+` ORDER BY seq`, s.job.id, s.name)
	if err != nil {
		return h, err
	}
	links := sqlrow.Table[frontier.Link]{Columns: "link", Targets: func(l *frontier.Link) []any { return into(asJSON{l}) }}
	if h.Queue, err = list(ctx, b, links, `FROM queue`+own+` ORDER BY seq`, s.job.id, s.name); err != nil {
		return h, err
	}
	h.Forms, err = list(ctx, b, formTable, `FROM forms`+own+` ORDER BY seq`, s.job.id, s.name)
	return h, err
}

func (s *site) Recall(_ context.Context, form, key string) (*store.Entry, error) {
	var packed []byte
	err := s.job.read(func(rows *sql.Rows) error { return rows.Scan(&packed) },
		`SELECT entry FROM journal WHERE job = ? AND form = ? AND run = ? AND key = ?`, s.job.id, form, s.job.run, key)
	if err != nil || packed == nil {
		return nil, err
	}
	entry, err := store.UnpackEntry(packed)
	return entry, s.job.backend.explain(err)
}

func (s *site) LastJournal(ctx context.Context, form string) iter.Seq2[*store.Entry, error] {
	j := s.job
	last := from("journal").and(`job = ? AND form = ?`, j.id, form).
		and(`run = (SELECT max(run) FROM journal WHERE job = ? AND form = ? AND run < ?)`, j.id, form, j.run)
	return func(yield func(*store.Entry, error) bool) {
		for packed, err := range stream(ctx, j.backend, sqlrow.Column[[]byte]("entry"), last) {
			if err != nil {
				yield(nil, err)
				return
			}
			entry, err := store.UnpackEntry(*packed)
			if !yield(entry, j.backend.explain(err)) || err != nil {
				return
			}
		}
	}
}
