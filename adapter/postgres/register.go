package postgres

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Conditions on a row of jobs.
const (
	hasSitesLeft = `EXISTS (SELECT FROM hiddenweb.sites WHERE job = jobs.id AND state <> 'done')`
	hasVisits    = `EXISTS (SELECT FROM hiddenweb.holds WHERE job = jobs.id)`
)

func (b *backend) Open(ctx context.Context, spec store.Spec) (store.DurableJob, error) {
	j := &job{session: session{b, ctx.Done()}, opener: rand.Text(), lock: &openerLock{backend: b, key: escape(spec.Key)}}
	err := j.do(ctx, func(ctx context.Context) error {
		if err := j.lock.await(ctx); err != nil {
			return err
		}
		if err := j.lock.adopt(ctx, escape(spec.FormerKey)); err != nil {
			return err
		}
		if spec.Restart {
			if err := j.lock.deleteJob(ctx); err != nil {
				return err
			}
		}
		return pgx.BeginFunc(ctx, j.lock.conn, func(db pgx.Tx) error { return j.register(ctx, db, spec) })
	})
	if err == nil {
		err = j.readProgress(ctx)
	}
	if err != nil {
		j.lock.release(j.opener)
		return nil, err
	}
	return j, nil
}

// adopt gives the lock's key to the job that an earlier format kept under another, if there is one.
func (l *openerLock) adopt(ctx context.Context, formerKey string) error {
	if formerKey == "" {
		return nil
	}
	_, err := l.conn.Exec(ctx, `UPDATE hiddenweb.jobs SET key = $1
		WHERE key = $2 AND account_unknown AND NOT EXISTS (SELECT FROM hiddenweb.jobs WHERE key = $1)`, l.key, formerKey)
	return err
}

// register finds or makes the job's row, and settles its run, budget and seeds.
func (j *job) register(ctx context.Context, db pgx.Tx, spec store.Spec) error {
	tx := transaction{job: j}
	urls := make([]string, len(spec.Seeds))
	for i, seed := range spec.Seeds {
		urls[i] = seed.Link.URL
	}
	var finished bool
	err := db.QueryRow(ctx, `INSERT INTO hiddenweb.jobs AS jobs (key, seeds, settings, opener, budget, register) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (key) DO UPDATE SET settings = $3, opener = $4, budget = $5, active = true, failure = NULL, register = $6,
			seeds = CASE WHEN jobs.account_unknown THEN excluded.seeds ELSE jobs.seeds END, account_unknown = false
		RETURNING id, run, EXISTS (SELECT FROM hiddenweb.sites WHERE job = jobs.id) AND NOT `+hasSitesLeft,
		j.lock.key, tx.json(urls), spec.Settings, j.opener, spec.MaxRequests, spec.Register).Scan(&j.id, &j.run, &finished)
	if err != nil {
		return err
	}
	known, failed, err := j.seedSites(ctx, db, spec.Seeds)
	if err != nil {
		return err
	}
	tx.takeOver()
	if finished && spec.Refresh {
		j.run++
		tx.beginRun()
	}
	// The report is matched as text, since one may hold an escape that jsonb refuses.
	for _, cause := range store.RetriedCauses {
		tx.add(`UPDATE hiddenweb.sites SET state = 'begun' WHERE job = $1 AND state = 'done' AND name IN (
			SELECT site FROM hiddenweb.forms WHERE job = $1 AND strpos(report::text, $2) > 0)`, j.id, `"cause":"`+string(cause)+`"`)
	}
	tx.forget(failed)
	tx.putLeads(slices.DeleteFunc(slices.Clone(spec.Seeds), func(seed store.Lead) bool { return known[escape(seed.Site)] }))
	if tx.err != nil {
		return tx.err
	}
	return db.SendBatch(ctx, tx.batch()).Close()
}

// seedSites sorts the seeds' sites that the job has into those to keep and those that ended without
// a page read. The names are escaped.
func (j *job) seedSites(ctx context.Context, db pgx.Tx, seeds []store.Lead) (kept map[string]bool, failed []string, err error) {
	rows, _ := db.Query(ctx, `SELECT name, state = 'done' AND NOT EXISTS (
			SELECT FROM hiddenweb.pages WHERE job = $1 AND site = name AND status / 100 = 2)
		FROM hiddenweb.sites WHERE job = $1 AND name = ANY ($2::text[])`, j.id, sitesOf(seeds)) // the rows hold the error
	kept = map[string]bool{}
	var name string
	var unread bool
	_, err = pgx.ForEachRow(rows, []any{&name, &unread}, func() error {
		if kept[name] = !unread; unread {
			failed = append(failed, name)
		}
		return nil
	})
	return kept, failed, err
}

// takeOver clears up after the job's last opener. Workers may still be at it.
func (tx *transaction) takeOver() {
	job := tx.job.id
	tx.add(`DELETE FROM hiddenweb.holds WHERE job = $1 AND (opener <> '' OR expires < now())`, job)
	tx.add(`WITH old AS (DELETE FROM hiddenweb.tallies WHERE job = $1 RETURNING *)
		INSERT INTO hiddenweb.tallies SELECT job, 0, now(), sum(sites), sum(sites_done), sum(requests), sum(pages),
			sum(forms), sum(queries), sum(records), sum(expected) FROM old GROUP BY job`, job)
	// With no visit under way, nobody has drawn requests that they may yet send.
	tx.add(`UPDATE hiddenweb.jobs SET granted = requests, budget_from = least(budget_from, requests)
		FROM hiddenweb.progress p WHERE id = $1 AND p.job = $1 AND NOT `+hasVisits, job)
	tx.add(`UPDATE hiddenweb.jobs SET budget_from = granted, out_of_budget = false WHERE id = $1 AND out_of_budget`, job)
	tx.add(`DELETE FROM hiddenweb.hosts WHERE turn < now() - interval '1 day'`)
}

func (tx *transaction) beginRun() {
	const searched = `(SELECT site FROM hiddenweb.forms WHERE job = $1 AND skipped = '')`
	job := tx.job.id
	tx.add(`UPDATE hiddenweb.jobs SET run = $2, granted = 0, budget_from = 0, changes_unknown = false WHERE id = $1`, job, tx.job.run)
	tx.add(`DELETE FROM hiddenweb.changes WHERE job = $1`, job)
	tx.add(`UPDATE hiddenweb.tallies SET requests = 0, records = 0 WHERE job = $1`, job)
	tx.add(`UPDATE hiddenweb.sites SET state = 'begun' WHERE job = $1 AND name IN `+searched, job)
	tx.add(`DELETE FROM hiddenweb.problems WHERE job = $1 AND site IN `+searched, job)
	// A form's request, or its being a list, is kept with its report, and has to outlast it.
	// The operator refuses an escaped NUL anywhere in a report.
	tx.add(`UPDATE hiddenweb.forms SET queries = 0, expected = 0, report = CASE
		WHEN strpos(report::text, '"IsList":true') > 0 THEN json_build_object('IsList', true)
		WHEN strpos(report::text, '"Source":') = 0 THEN $2::json
		ELSE json_build_object('Source', replace(report::text, '\u0000', '\ufffd')::json -> 'Source') END
		WHERE job = $1 AND skipped = ''`, job, tx.json(probe.Report{}))
	tx.add(`DELETE FROM hiddenweb.journal j
		USING (SELECT form, max(run) AS run FROM hiddenweb.journal WHERE job = $1 GROUP BY form) last
		WHERE j.job = $1 AND j.form = last.form AND j.run < last.run`, job)
}

func (tx *transaction) forget(sites []string) {
	for _, table := range []string{"pages", "queue", "problems"} {
		tx.add(`DELETE FROM hiddenweb.`+table+` WHERE job = $1 AND site = ANY ($2::text[])`, tx.job.id, sites)
	}
	tx.add(`DELETE FROM hiddenweb.sites WHERE job = $1 AND name = ANY ($2::text[])`, tx.job.id, sites)
}
