package sqlite

// This file has the SQL that the shared reader needs of SQLite. CROSS JOIN fixes the order in which
// SQLite reads the tables of a join.

import (
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// Expressions over a row of jobs or of sites.
const (
	jobFinished = `NOT EXISTS (SELECT 1 FROM sites WHERE job = jobs.id AND state != 'done')`
	jobForms    = `FROM forms WHERE job = jobs.id AND skipped = ''`
	sitePages   = `(SELECT count(*) FROM pages WHERE job = sites.job AND site = sites.name AND status BETWEEN 200 AND 299)`
)

var progressTable = sqlrow.Progress(`
	(SELECT count(*) FROM sites WHERE job = jobs.id),
	(SELECT count(*) FROM sites WHERE job = jobs.id AND state = 'done'),
	requests,
	(SELECT count(*) FROM pages WHERE job = jobs.id AND status BETWEEN 200 AND 299),
	(SELECT count(*) ` + jobForms + `),
	(SELECT coalesce(sum(report ->> 'Queries'), 0) ` + jobForms + `),
	delivered,
	(SELECT coalesce(sum(expected), 0) ` + jobForms + `)`)

// newDialect returns the dialect of a file in a format. One that is opened read-only cannot be
// upgraded, so its format may be an earlier one.
func newDialect(db sqlrow.Querier, format int) *sqlread.Dialect {
	lacks := sqlread.Lacks{Sources: format < 2, Readings: format < 3, Changes: format < 3}
	return &sqlread.Dialect{
		Scanners:           scanners,
		Position:           `instr`,
		HasID:              `r.id = ?`,
		LaterRecord:        laterRecord(lacks),
		ChangesWithRecords: changesWithRecords,
		Unindexed:          `+`,
		Jobs:               sqlread.JobsSQL{Tables: `jobs`, Updated: `updated`, Finished: jobFinished, Progress: progressTable},
		Sites: sqlread.SitesSQL{
			Entries: sqlrow.Table[[]string]{Columns: `entries`, Targets: func(urls *[]string) []any { return into(linkURLs{urls}) }},
			Pages:   sitePages,
			Later: `SELECT 1 FROM jobs CROSS JOIN sites later ON later.job = jobs.id AND later.name = sites.name
				WHERE jobs.id > sites.job AND later.state != 'waiting'`,
			Counted: func(count string) (column, joined string) { return `(` + count + `) AS found`, "" },
		},
		Index: index{db},
		Lacks: lacks,
	}
}

// changesWithRecords reads the changes first, in their own order, unless one record's are wanted.
func changesWithRecords(byID bool) string {
	if byID {
		return `records r CROSS JOIN changes c ON r.seq = c.record`
	}
	return `changes c CROSS JOIN records r ON r.seq = c.record`
}

// laterRecord is the subquery of the view current_records. For an earlier format, it works out the
// time of a reading and a job's register as the migration to format 3 would have stored them.
func laterRecord(lacks sqlread.Lacks) string {
	// These have a verb for the name of a row of records.
	readAt, register := `%s.read_at`, `(SELECT register FROM jobs WHERE id = %s.job)`
	if lacks.Readings {
		readAt = `(SELECT iif(j.run > 0 AND (%[1]s.gone OR %[1]s.run = j.run), updated, started) FROM jobs j WHERE j.id = %[1]s.job)`
		register = `(SELECT iif(instr(report -> '$.Recipe.learned', '"fixed"'), '', coalesce(report -> '$.Recipe.fixed', '')) || coalesce(report ->> '$.Recipe.page', '')
			FROM forms f WHERE f.id = %[1]s.form AND f.job = %[1]s.job AND report -> '$.Recipe.records.key' IS NOT NULL)`
	}
	of := func(expression, row string) string { return fmt.Sprintf(expression, row) }
	return `SELECT 1 FROM records later WHERE later.id = r.id AND later.job != r.job
		AND (` + of(readAt, "later") + `, later.job) > (` + of(readAt, "r") + `, r.job)
		AND (later.url = r.url AND (r.url != '' OR (later.title, later.text, later.fields) = (r.title, r.text, r.fields))
			OR coalesce(` + of(register, "later") + ` || later.form = ` + of(register, "r") + ` || r.form, true))`
}
