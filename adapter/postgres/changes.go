package postgres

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
