package sqlread

// This file tells how a store's jobs and sites stand.

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// Jobs implements [store.Reader].
func (r Reader) Jobs(ctx context.Context) ([]store.JobInfo, error) {
	d := r.dialect
	table := sqlrow.Table[store.JobInfo]{
		Columns: `id, key, seeds, started, ` + d.Jobs.Updated + `, ` + d.Jobs.Finished + `, run, ` + r.lastRunColumns() + `, ` + d.Jobs.Progress.Columns,
		Targets: func(j *store.JobInfo) []any {
			own := []any{
				&j.ID, d.Text(&j.Key), d.JSON(&j.Seeds), d.Time(&j.Started), d.Time(&j.Updated), &j.Finished, &j.Run,
				d.Text(&j.Error), &j.Changes.New, &j.Changes.Changed, &j.Changes.Gone, &j.Changes.Unknown,
			}
			return append(own, d.Jobs.Progress.Targets(&j.Progress)...)
		},
	}
	jobs, err := sqlrow.List(ctx, r.db, table, `FROM `+d.Jobs.Tables+` ORDER BY id`)
	for i := range jobs {
		p := &jobs[i].Progress
		p.Expected = max(p.Expected, p.Records)
	}
	return jobs, err
}

// lastRunColumns are a job's error, its counts of new, changed and gone records, and whether those are unknown.
func (r Reader) lastRunColumns() string {
	if r.dialect.Lacks.Changes {
		return `'', 0, 0, 0, run > 0`
	}
	countOf := func(change store.Change) string {
		return `(SELECT count(*) FROM ` + r.table(`changes c`) + ` WHERE c.job = jobs.id AND change = '` + string(change) + `')`
	}
	return `error, ` + countOf(store.New) + `, ` + countOf(store.Changed) + `, ` + countOf(store.Gone) + `, changes_unknown`
}

// Sites implements [store.Reader].
func (r Reader) Sites(ctx context.Context, job int64) ([]store.SiteInfo, error) {
	d := r.dialect
	records := r.table(`current_records r`) + ` WHERE r.site = sites.name`
	if job != 0 {
		records = r.table(`records r`) + ` WHERE r.site = sites.name AND r.job = sites.job AND NOT gone`
	}
	found, joined := d.Sites.Counted(`SELECT count(*) AS found FROM ` + records)
	table := sqlrow.Table[store.SiteInfo]{
		Columns: `name, state = 'done', ` + d.Sites.Pages + `, ` + found + `, ` + d.Sites.Entries.Columns,
		Targets: func(s *store.SiteInfo) []any {
			return append([]any{d.Text(&s.Name), &s.Done, &s.Pages, &s.Records}, d.Sites.Entries.Targets(&s.Entries)...)
		},
	}
	begun := from(r.table(`sites`) + joined).and(`state <> 'waiting'`)
	begun = r.ofJobOrLatest(begun, store.Filter{Job: job}, unlessExists(d.Sites.Later))
	return sqlrow.List(ctx, r.db, table, begun.SQL+` ORDER BY found DESC, seq`, begun.Args...)
}
