package sqlite

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// keepChange notes what this run found of a record. It copies a changed record's values, so it must come
// before they are replaced.
func (j *job) keepChange(tx *tx, record int64, change store.Change) {
	switch change {
	case store.Changed:
		tx.exec(`REPLACE INTO changes (job, record, change, old_url, old_title, old_text, old_fields)
			SELECT job, seq, ?, url, title, text, fields FROM records WHERE seq = ?`, string(change), record)
	case store.New, store.Gone:
		tx.exec(`REPLACE INTO changes (job, record, change) VALUES (?, ?, ?)`, j.id, record, string(change))
	}
}

// lastRunColumns are a job's error, its counts of new, changed and gone records, and whether those are unknown.
func (b *backend) lastRunColumns() string {
	if !b.keepsChanges {
		return `'', 0, 0, 0, run > 0`
	}
	const count = `(SELECT count(*) FROM changes WHERE job = jobs.id AND change = `
	return `error, ` + count + `'new'), ` + count + `'changed'), ` + count + `'gone'), changes_unknown`
}

func (b *backend) Changes(ctx context.Context, filter store.Filter, kind store.Change) iter.Seq2[*store.Revision, error] {
	if !b.keepsChanges {
		return func(func(*store.Revision, error) bool) {}
	}
	// CROSS JOIN and the plus signs have the changes read in their own order, so that no batch needs a sort.
	s := from(`changes c CROSS JOIN records r ON r.seq = c.record`)
	if filter.ID != "" {
		s = from(`records r CROSS JOIN changes c ON r.seq = c.record`).and(`r.id = ?`, filter.ID)
	}
	if filter.Job != 0 {
		s = s.and(`+c.job = ?`, filter.Job)
	}
	if filter.Name != "" {
		s = s.and(`+c.`+ofName, filter.Name)
	}
	s = s.having("+c.change", string(kind)).having("r.site", filter.Site).having("r.form", filter.Form)
	return streamBy(ctx, b, scanners.Revisions(), s, "c.seq")
}
