package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// Commit takes one round trip.
func (s *site) Commit(ctx context.Context, step store.Step) error {
	return s.transact(ctx, func(tx *transaction) {
		tx.putExploring(s.name, step)
		tx.putForms(step.Forms)
		tx.putProblems(step.Problems)
		tx.putJournal(step.Journal)
		tx.putRecords(step)
		tx.putLeads(step.Leads)
	})
}

// transaction gathers statements on one job, to be sent together. They then commit together, and no
// lock is held while the server waits for us.
type transaction struct {
	job        *job
	statements []*pgx.QueuedQuery
	err        error // the first value that could not be encoded
}

func (tx *transaction) add(statement string, args ...any) {
	tx.statements = append(tx.statements, &pgx.QueuedQuery{SQL: statement, Arguments: args})
}

// batch is new each time, because pgx ties a batch to the connection that it was sent on.
func (tx *transaction) batch() *pgx.Batch {
	var batch pgx.Batch
	for _, statement := range tx.statements {
		batch.Queue(statement.SQL, statement.Arguments...)
	}
	return &batch
}

func (tx *transaction) json(value any) string {
	encoded, err := json.Marshal(value)
	tx.err = cmp.Or(tx.err, err)
	return string(encoded)
}

// columns are rows of text, as the arrays that unnest takes.
type columns [][]string

func (c *columns) add(row ...string) {
	if *c == nil {
		*c = make(columns, len(row))
	}
	for i, value := range row {
		(*c)[i] = append((*c)[i], value)
	}
}

// after returns a statement's arguments: the first ones, then the columns.
func (c *columns) after(args ...any) []any {
	for _, values := range *c {
		args = append(args, values)
	}
	return args
}

// putExploring keeps a step's page, queue and bookmark. The queue never holds a page's URL.
func (tx *transaction) putExploring(site string, step store.Step) {
	job, site := tx.job.id, escape(site)
	if p := step.Page; p != nil {
		tx.add(`WITH visited AS (DELETE FROM hiddenweb.queue WHERE job = $1 AND site = $2 AND digest = md5($3::text)::uuid)
			INSERT INTO hiddenweb.pages (job, site, url, status, depth, target, guess, links) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (site, job, digest) DO UPDATE SET status = $4, target = $6, links = $8`,
			job, site, escape(p.URL), p.Status, p.Depth, escape(p.Target), p.Guess, tx.json(p.Links))
	}
	var links columns
	for _, link := range step.Queued {
		links.add(escape(link.URL), tx.json(link))
	}
	if links != nil {
		tx.add(`INSERT INTO hiddenweb.queue (job, site, digest, link)
			SELECT $1::bigint, $2::text, md5(q.url)::uuid, link::json FROM unnest($3::text[], $4::text[]) WITH ORDINALITY q (url, link, n)
			WHERE (SELECT seq FROM hiddenweb.pages WHERE job = $1 AND site = $2 AND digest = md5(q.url)::uuid) IS NULL
			ORDER BY n`, links.after(job, site)...)
	}
	if step.Bookmark != nil {
		tx.add(`UPDATE hiddenweb.sites SET bookmark = $3 WHERE job = $1 AND name = $2`, job, site, step.Bookmark)
	}
}

func (tx *transaction) putForms(forms []store.Form) {
	for _, f := range forms {
		tx.add(`INSERT INTO hiddenweb.forms (job, id, site, skipped, queries, expected, report, class, matched, model)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id, job) DO UPDATE
			SET site = $3, skipped = $4, queries = $5, expected = $6, report = $7, class = $8, matched = $9, model = $10, read_at = now()`,
			tx.job.id, escape(f.ID), escape(f.Site), escape(f.Skipped), f.Report.Queries, min(store.Expected(f), maxExpected),
			tx.json(store.ReportColumn{Form: &f}), tx.json(f.Class), tx.json(f.Match), tx.json(f.Model))
	}
}

// maxExpected keeps the totals that sites claim from overflowing their sum.
const maxExpected = 1<<31 - 1

func (tx *transaction) putProblems(problems []store.Problem) {
	for _, p := range problems {
		tx.add(`INSERT INTO hiddenweb.problems (job, site, url, cause) VALUES ($1, $2, $3, $4)`,
			tx.job.id, escape(p.Site), escape(p.URL), escape(p.Cause))
	}
}

func (tx *transaction) putJournal(journal []store.Entry) {
	for i := range journal {
		entry := &journal[i]
		packed, err := store.PackEntry(entry)
		tx.err = cmp.Or(tx.err, err)
		tx.add(`INSERT INTO hiddenweb.journal (job, form, run, digest, entry) VALUES ($1, $2, $3, md5($4::text)::uuid, $5)
			ON CONFLICT (job, form, run, digest) DO UPDATE SET entry = excluded.entry`,
			tx.job.id, escape(entry.Form), tx.job.run, escape(entry.Key), packed)
	}
}

// byID narrows records to those of job $1 whose IDs are in the array $2.
const byID = `r.job = $1 AND r.digest = ANY (ARRAY(SELECT md5(wanted)::uuid FROM unnest($2::text[]) wanted))`

func (tx *transaction) putRecords(step store.Step) {
	job, run := tx.job.id, tx.job.run
	var rows columns
	seen := map[string]bool{}
	for i := range step.Results {
		if r := &step.Results[i]; !seen[r.ID] {
			seen[r.ID] = true
			rows.add(escape(r.ID), escape(r.Site), escape(r.Form), escape(r.URL), escape(r.Title), escape(r.Text),
				tx.json(sqlrow.Fields(r)), tx.json(r.Query), wordVector(r), string(r.Change), tx.json(r.Source))
		}
	}
	if rows != nil {
		tx.add(`WITH found AS (
				SELECT * FROM unnest($3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[], $9::text[], $10::text[], $11::text[], $12::text[], $13::text[])
				WITH ORDINALITY found (id, site, form, url, title, text, fields, query, words, change, source, n)
			), kept AS (
				INSERT INTO hiddenweb.records AS r (job, run, id, site, form, url, title, text, fields, query, words, source)
				SELECT $1::bigint, $2::integer, id, site, form, url, title, text, fields::json, query::json, words::tsvector, source::json FROM found ORDER BY n
				ON CONFLICT (digest, job) DO UPDATE SET run = $2, gone = false, site = excluded.site, form = excluded.form,
					url = excluded.url, title = excluded.title, text = excluded.text, fields = excluded.fields,
					query = excluded.query, words = excluded.words, source = excluded.source, read_at = now()
				WHERE r.run <> $2 RETURNING seq, id
			), noted AS (`+keepNewAndChanged+`)
			INSERT INTO hiddenweb.outbox (job, record, change) SELECT $1, seq, change FROM kept JOIN found USING (id)
			WHERE change <> '`+string(store.Same)+`' ORDER BY n`,
			rows.after(job, run)...)
	}
	if len(step.Unchanged) > 0 {
		tx.add(`UPDATE hiddenweb.records r SET run = $3, read_at = now() WHERE `+byID+` AND NOT gone`, job, escapeAll(step.Unchanged), run)
	}
	if len(step.Gone) > 0 {
		tx.add(`WITH lost AS (UPDATE hiddenweb.records r SET gone = true, read_at = now() WHERE `+byID+` AND run < $3 AND NOT gone RETURNING seq, id),
			noted AS (`+keepGone+`)
			INSERT INTO hiddenweb.outbox (job, record, change)
			SELECT $1, seq, $4 FROM lost JOIN unnest($2::text[]) WITH ORDINALITY named (id, n) USING (id) GROUP BY seq ORDER BY min(n)`,
			job, escapeAll(step.Gone), run, string(store.Gone))
	}
}

const (
	maxEntries = 8    // as in [store.AddEntry]
	maxName    = 2000 // bytes of a site or host: an index holds little more, and DNS far less
)

// putLeads locks sites in the order of their names, so that visits which lead to the same ones do
// not deadlock. New sites are numbered in the order they were found all the same.
func (tx *transaction) putLeads(leads []store.Lead) {
	leads = slices.DeleteFunc(slices.Clone(leads), func(lead store.Lead) bool { return len(escape(lead.Site)) > maxName })
	if len(leads) == 0 {
		return
	}
	tx.add(`WITH new AS MATERIALIZED (
			SELECT nextval('hiddenweb.sites_seq_seq') AS seq, name FROM unnest($2::text[]) WITH ORDINALITY lead (name, n)
			WHERE (SELECT seq FROM hiddenweb.sites s WHERE job = $1 AND s.name = lead.name) IS NULL ORDER BY n
		)
		INSERT INTO hiddenweb.sites (seq, job, name, rank, entries, urls) OVERRIDING SYSTEM VALUE
		SELECT seq, $1, name, 0, '{}', '{}' FROM new ORDER BY name, seq ON CONFLICT DO NOTHING`, tx.job.id, sitesOf(leads))

	slices.SortStableFunc(leads, func(a, b store.Lead) int { return strings.Compare(a.Site, b.Site) })
	const addsEntry = `$6::boolean OR cardinality(urls) < $7 AND $4::text <> ALL (urls)`
	// Given a plain comparison, the planner may look through the index of all waiting sites for each lead.
	const waits = `nullif(state, 'waiting') IS NULL`
	for _, lead := range leads {
		tx.add(`UPDATE hiddenweb.sites SET rank = CASE rank WHEN $8 THEN rank ELSE $3 END,
			urls = CASE WHEN `+addsEntry+` THEN urls || $4::text ELSE urls END,
			entries = CASE WHEN `+addsEntry+` THEN entries || $5::json ELSE entries END
			WHERE job = $1 AND name = $2 AND `+waits,
			tx.job.id, escape(lead.Site), lead.Rank, escape(lead.Link.URL), tx.json(lead.Link),
			lead.Link.From == "", maxEntries, float64(store.SeedRank))
	}
}

// sitesOf returns the leads' sites, escaped.
func sitesOf(leads []store.Lead) []string {
	names := make([]string, len(leads))
	for i, lead := range leads {
		names[i] = escape(lead.Site)
	}
	return names
}
