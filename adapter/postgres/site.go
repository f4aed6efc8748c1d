package postgres

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

func (s *site) Name() string             { return s.name }
func (s *site) Entries() []frontier.Link { return s.entries }
func (s *site) Epoch() int64             { return s.epoch }

// whileHeld runs a site's queries, and refuses them once its hold is lost.
type whileHeld struct{ site *site }

func (h whileHeld) Query(ctx context.Context, read func(sqlrow.Rows) error, statement string, args ...any) error {
	if h.site.lost.Load() {
		return errLost
	}
	return h.site.Query(ctx, read, statement, args...)
}

func (s *site) Known(ctx context.Context, ids []string) (map[string]bool, error) {
	known := map[string]bool{}
	if len(ids) == 0 {
		return known, nil
	}
	found, err := sqlrow.List(ctx, whileHeld{s}, sqlrow.Column[string]("id"), `FROM hiddenweb.records r WHERE `+byID+` AND run = $3`, s.job.id, escapeAll(ids), s.job.run)
	for _, id := range found {
		known[unescape(id)] = true
	}
	return known, err
}

// ClaimForm needs no fence: what a stale visit claims is its successor's too.
func (s *site) ClaimForm(ctx context.Context, id string) (bool, error) {
	ours, err := sqlrow.Collect(ctx, s.session, sqlrow.Column[bool](""), `INSERT INTO hiddenweb.form_owners AS o VALUES ($1, $2, $3)
		ON CONFLICT (job, form) DO UPDATE SET site = o.site RETURNING site = $3`, s.job.id, escape(id), escape(s.name))
	return sqlrow.First(ours), err
}

func (s *site) Stored(ctx context.Context, ids []string) (map[string]*store.Result, error) {
	found, err := sqlrow.List(ctx, whileHeld{s}, resultTable, `FROM hiddenweb.records r WHERE `+byID+` AND NOT gone`, s.job.id, escapeAll(ids))
	stored := map[string]*store.Result{}
	for i := range found {
		stored[found[i].ID] = &found[i]
	}
	return stored, err
}

func (s *site) History(ctx context.Context) (store.History, error) {
	const own = ` WHERE job = $1 AND site = $2`
	history := sqlrow.Table[store.History]{
		Columns: `bookmark, (SELECT count(*) FROM hiddenweb.problems` + own + `),
		(SELECT array_agg(visited ORDER BY seq, n) FROM hiddenweb.pages, unnest(ARRAY[url, target]) WITH ORDINALITY v (visited, n)` + own + ` AND visited <> ''),
		(SELECT json_agg(link ORDER BY seq) FROM hiddenweb.queue` + own + `)`,
		Targets: func(h *store.History) []any { return []any{&h.Bookmark, &h.Problems, texts{&h.Visited}, &h.Queue} },
	}
	found, err := sqlrow.List(ctx, whileHeld{s}, history, `FROM hiddenweb.sites WHERE job = $1 AND name = $2`, s.job.id, escape(s.name))
	h := sqlrow.First(found)
	if h.Run = s.job.run; err != nil {
		return h, err
	}
	h.Forms, err = sqlrow.List(ctx, whileHeld{s}, formTable, `FROM hiddenweb.forms`+own+` ORDER BY seq`, s.job.id, escape(s.name))
	return h, err
}

func (s *site) Recall(ctx context.Context, form, key string) (*store.Entry, error) {
	packed, err := sqlrow.List(ctx, whileHeld{s}, sqlrow.Column[[]byte]("entry"),
		`FROM hiddenweb.journal WHERE job = $1 AND form = $2 AND run = $3 AND digest = md5($4::text)::uuid`,
		s.job.id, escape(form), s.job.run, escape(key))
	if len(packed) == 0 {
		return nil, err
	}
	entry, err := store.UnpackEntry(packed[0])
	return entry, s.explain(err)
}

func (s *site) LastJournal(ctx context.Context, form string) iter.Seq2[*store.Entry, error] {
	return s.job.rows(whileHeld{s}).LastJournal(ctx, form, s.job.run, s.explain)
}
