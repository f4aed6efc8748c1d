package sqlite

import (
	"context"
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
const recordsByID = `FROM json_each(?) wanted CROSS JOIN records r ON r.id = wanted.value AND r.job = ?`

func (s *site) Known(ctx context.Context, ids []string) (map[string]bool, error) {
	j := s.job
	found, err := sqlrow.List(ctx, warmReader{j.backend}, sqlrow.Column[string]("r.id"), recordsByID+` WHERE r.run = ?`, asJSON{ids}, j.id, j.run)
	known := map[string]bool{}
	for _, id := range found {
		known[id] = true
	}
	return known, err
}

func (s *site) Stored(ctx context.Context, ids []string) (map[string]*store.Result, error) {
	stored := map[string]*store.Result{}
	err := warmReader{s.job.backend}.Query(ctx, eachRow(func(rows sqlrow.Rows) error {
		var result store.Result
		err := rows.Scan(resultTable.Targets(&result)...)
		stored[result.ID] = &result
		return err
	}), `SELECT `+resultTable.Columns+` `+recordsByID+` WHERE NOT r.gone`, asJSON{ids}, s.job.id)
	return stored, err
}

func (s *site) History(ctx context.Context) (store.History, error) {
	const own = ` WHERE job = ?1 AND site = ?2`
	b, h := s.job.backend, store.History{Run: s.job.run}
	err := b.Query(ctx, eachRow(func(rows sqlrow.Rows) error { return rows.Scan(&h.Bookmark, &h.Problems) }),
		`SELECT bookmark, (SELECT count(*) FROM problems`+own+`) FROM sites WHERE job = ?1 AND name = ?2`, s.job.id, s.name)
	if err != nil {
		return h, err
	}
	err = b.Query(ctx, eachRow(func(rows sqlrow.Rows) error {
		var url, target string
		err := rows.Scan(&url, &target)
		if h.Visited = append(h.Visited, url); target != "" {
			h.Visited = append(h.Visited, target)
		}
		return err
	}), `SELECT url, target FROM pages`+own+` ORDER BY seq`, s.job.id, s.name)
	if err != nil {
		return h, err
	}
	links := sqlrow.Table[frontier.Link]{Columns: "link", Targets: func(l *frontier.Link) []any { return into(asJSON{l}) }}
	if h.Queue, err = sqlrow.List(ctx, b, links, `FROM queue`+own+` ORDER BY seq`, s.job.id, s.name); err != nil {
		return h, err
	}
	h.Forms, err = sqlrow.List(ctx, b, formTable, `FROM forms`+own+` ORDER BY seq`, s.job.id, s.name)
	return h, err
}

func (s *site) Recall(ctx context.Context, form, key string) (*store.Entry, error) {
	j := s.job
	packed, err := sqlrow.List(ctx, warmReader{j.backend}, sqlrow.Column[[]byte]("entry"),
		`FROM journal WHERE job = ? AND form = ? AND run = ? AND key = ?`, j.id, form, j.run, key)
	if sqlrow.First(packed) == nil {
		return nil, err
	}
	entry, err := store.UnpackEntry(packed[0])
	return entry, j.backend.explain(err)
}

func (s *site) LastJournal(ctx context.Context, form string) iter.Seq2[*store.Entry, error] {
	return s.job.rows().LastJournal(ctx, form, s.job.run, s.job.backend.explain)
}
