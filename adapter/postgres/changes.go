package postgres

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// These parts of the statements in [transaction.putRecords] note what the run found of its records.
// All parts of a statement see the tables as they were before it, so old has the values that it replaces.
const (
	keepNewAndChanged = `INSERT INTO hiddenweb.changes (job, record, change, old_url, old_title, old_text, old_fields)
		SELECT $1, kept.seq, change, coalesce(old.url, ''), coalesce(old.title, ''), coalesce(old.text, ''), coalesce(old.fields, 'null')
		FROM kept JOIN found USING (id)
		LEFT JOIN LATERAL (SELECT * FROM hiddenweb.records WHERE seq = kept.seq AND change = 'changed' LIMIT 1) old ON true
		WHERE change IN ('new', 'changed') ORDER BY n` + replacingChange
	keepGone        = `INSERT INTO hiddenweb.changes (job, record, change) SELECT $1, seq, 'gone' FROM lost ORDER BY seq` + replacingChange
	replacingChange = ` ON CONFLICT (record) DO UPDATE SET seq = DEFAULT, change = excluded.change,
		old_url = excluded.old_url, old_title = excluded.old_title, old_text = excluded.old_text, old_fields = excluded.old_fields`
)

// changeCounts are the columns of [store.ChangeCounts], for a row of jobs.
const (
	changeCounts = countOfChange + `'new'), ` + countOfChange + `'changed'), ` + countOfChange + `'gone'), changes_unknown`

	countOfChange = `(SELECT count(*) FROM hiddenweb.changes c WHERE c.job = jobs.id AND change = `
)

func (b *backend) Changes(ctx context.Context, filter store.Filter, kind store.Change) iter.Seq2[*store.Revision, error] {
	s := selectFrom(`hiddenweb.changes c,
		LATERAL (SELECT id, digest, site, form, url, title, text, fields, query, source FROM hiddenweb.records WHERE seq = c.record) r`)
	return streamRows(ctx, b, scanners.Revisions(), s.ofEveryJob(filter).having("change", string(kind)))
}

// ofEveryJob narrows a selection of records by a filter, and keeps those that a later job has read again.
func (s selection) ofEveryJob(filter store.Filter) selection {
	if filter.Name != "" {
		s = s.and(ofName, escape(filter.Name))
	}
	return s.ofJob(store.Filter{Job: filter.Job, Site: filter.Site}, `true`).having("form", filter.Form).withID(filter.ID)
}
