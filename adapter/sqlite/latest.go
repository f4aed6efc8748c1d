package sqlite

import (
	"fmt"
	"time"
)

// readNow is the time as the columns read_at hold it. Its width is fixed, so it sorts as text.
func readNow() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000000Z") }

// latestReading tells which of several jobs' rows stands, in the terms of a file's format. Each
// condition ends in a subquery over the other jobs' rows.
type latestReading struct {
	record, form string
	hasView      bool // current_records is the records that meet the condition
}

// latestReadingIn returns the conditions for a format. A reader cannot upgrade an older one, so it
// works out what the migration to format 3 would have stored.
func latestReadingIn(version int) latestReading {
	const laterForm = `NOT EXISTS (SELECT 1 FROM forms later WHERE later.id = forms.id AND `
	if version >= 3 {
		return latestReading{
			record:  latestRecord(`%s.read_at`, `(SELECT register FROM jobs WHERE id = %s.job)`),
			form:    laterForm + `(later.read_at, later.job) > (forms.read_at, forms.job))`,
			hasView: true,
		}
	}
	return latestReading{
		record: latestRecord(
			`(SELECT iif(j.run > 0 AND (%[1]s.gone OR %[1]s.run = j.run), updated, started) FROM jobs j WHERE j.id = %[1]s.job)`,
			`(SELECT iif(instr(report -> '$.Recipe.learned', '"fixed"'), '', coalesce(report -> '$.Recipe.fixed', '')) || coalesce(report ->> '$.Recipe.page', '')
			FROM forms f WHERE f.id = %[1]s.form AND f.job = %[1]s.job AND report -> '$.Recipe.records.key' IS NOT NULL)`),
		form: laterForm + `later.job > forms.job)`,
	}
}

// latestRecord is the condition of the view current_records, on the row r. Its arguments are
// expressions with a verb for the name of a row.
func latestRecord(readAt, register string) string {
	of := func(expression, row string) string { return fmt.Sprintf(expression, row) }
	return `NOT EXISTS (SELECT 1 FROM records later WHERE later.id = r.id AND later.job != r.job
		AND (` + of(readAt, "later") + `, later.job) > (` + of(readAt, "r") + `, r.job)
		AND (later.url = r.url AND (r.url != '' OR (later.title, later.text, later.fields) = (r.title, r.text, r.fields))
			OR coalesce(` + of(register, "later") + ` || later.form = ` + of(register, "r") + ` || r.form, true)))`
}
