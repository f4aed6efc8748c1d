package sqlite

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// begunRank puts the sites that were begun before all that wait.
const begunRank = store.SeedRank + 1

func (b *backend) Open(_ context.Context, spec store.Spec) (store.DurableJob, error) {
	if b.writer == nil {
		return nil, b.explain(errReadOnly)
	}
	if _, open := b.openJobs.LoadOrStore(spec.Key, true); open {
		return nil, b.explain(errors.New("the same job is already running"))
	}
	j := &job{backend: b, key: spec.Key, maxRequests: spec.MaxRequests, roster: store.NewRoster()}
	err := b.writer.transact(func(tx *tx) {
		if spec.FormerKey != "" {
			tx.exec(`UPDATE OR IGNORE jobs SET key = ? WHERE key = ? AND account_unknown`, spec.Key, spec.FormerKey)
		}
		if spec.Restart {
			j.restart(tx, spec)
		}
		j.register(tx, spec)
		j.sow(tx, spec.Seeds)
		j.load(tx)
	})
	if err != nil {
		b.openJobs.Delete(spec.Key)
		return nil, b.explain(err)
	}
	return j, nil
}

// register finds or makes the job's row, and settles its run and budget.
func (j *job) register(tx *tx, spec store.Spec) {
	seeds := make([]string, len(spec.Seeds))
	for i, seed := range spec.Seeds {
		seeds[i] = seed.Link.URL
	}
	var finished bool
	if !tx.get(into(&j.id, &finished), `SELECT id, `+jobFinished+` FROM jobs WHERE key = ?`, spec.Key) {
		j.id = tx.exec(`INSERT INTO jobs (key, seeds) VALUES (?, ?)`, spec.Key, asJSON{seeds})
	}
	// Earlier formats kept the keys in a seed's query.
	tx.exec(`UPDATE jobs SET seeds = iif(account_unknown, ?, seeds), account_unknown = false, register = ? WHERE id = ?`, asJSON{seeds}, spec.Register, j.id)
	tx.exec(`UPDATE jobs SET budget_from = requests, out_of_budget = false WHERE id = ? AND out_of_budget`, j.id)
	if finished && spec.Refresh {
		j.beginRun(tx)
	}
	tx.exec(`UPDATE sites SET state = 'begun' WHERE job = ?1 AND state = 'done' AND name IN (
		SELECT site FROM forms, json_each(report, '$.Gaps') gap
		WHERE job = ?1 AND gap.type = 'object' AND gap.value ->> 'cause' IN (SELECT value FROM json_each(?2)))`, j.id, asJSON{store.RetriedCauses})
}

func (j *job) beginRun(tx *tx) {
	const searched = `(SELECT site FROM forms WHERE job = ?1 AND skipped = '')`
	tx.exec(`UPDATE jobs SET run = run + 1, requests = 0, delivered = 0, budget_from = 0, changes_unknown = false WHERE id = ?`, j.id)
	tx.exec(`DELETE FROM changes WHERE job = ?`, j.id)
	tx.exec(`UPDATE sites SET state = 'begun' WHERE job = ?1 AND name IN `+searched, j.id)
	tx.exec(`DELETE FROM problems WHERE job = ?1 AND site IN `+searched, j.id)
	// A form's request, or its being a list, is kept with its report, and has to outlast it.
	tx.exec(`UPDATE forms SET report = json_set(?, '$.Source', report -> '$.Source', '$.IsList', report -> '$.IsList'),
		expected = 0 WHERE job = ? AND skipped = ''`, asJSON{probe.Report{}}, j.id)
	tx.exec(`DELETE FROM journal WHERE job = ?1
		AND run < (SELECT max(run) FROM journal last WHERE last.job = ?1 AND last.form = journal.form)`, j.id)
}

// sow adds the seeds whose sites are new, or ended without a page read.
func (j *job) sow(tx *tx, seeds []store.Lead) {
	fresh := map[string]bool{}
	for _, seed := range seeds {
		if _, seen := fresh[seed.Site]; !seen {
			var failed bool
			known := tx.get(into(&failed), `SELECT state = 'done' AND `+sitePages+` = 0
				FROM sites WHERE job = ? AND name = ?`, j.id, seed.Site)
			if failed {
				j.forget(tx, seed.Site)
			}
			fresh[seed.Site] = !known || failed
		}
		if fresh[seed.Site] {
			j.follow(tx, seed)
		}
	}
}

func (j *job) forget(tx *tx, site string) {
	for _, table := range []string{"pages", "queue", "problems"} {
		tx.exec(`DELETE FROM `+table+` WHERE job = ? AND site = ?`, j.id, site)
	}
	tx.exec(`DELETE FROM sites WHERE job = ? AND name = ?`, j.id, site)
}

// follow keeps a lead, and reports whether its site is new and whether it waits.
func (j *job) follow(tx *tx, lead store.Lead) (isNew, waits bool) {
	var entries []frontier.Link
	known := tx.get(into(&waits, asJSON{&entries}),
		`SELECT state = 'waiting', entries FROM sites WHERE job = ? AND name = ?`, j.id, lead.Site)
	if known && !waits {
		return false, false
	}
	tx.exec(`INSERT INTO sites (job, name, rank, entries) VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET rank = iif(rank = ?, rank, excluded.rank), entries = excluded.entries`,
		j.id, lead.Site, lead.Rank, asJSON{store.AddEntry(entries, lead.Link)}, store.SeedRank)
	return !known, true
}

// load reads what the job keeps in memory.
func (j *job) load(tx *tx) {
	tx.get(append(into(&j.run, &j.budgetFrom), progressTable.Targets(&j.progress)...),
		`SELECT run, budget_from, `+progressTable.Columns+` FROM jobs WHERE id = ?`, j.id)
	tx.query(eachRow(func(rows sqlrow.Rows) error {
		var lead store.Lead
		err := rows.Scan(&lead.Site, &lead.Rank)
		j.roster.Offer([]store.Lead{lead})
		return err
	}), `SELECT name, iif(state = 'begun', ?, rank) FROM sites WHERE job = ? AND state != 'done' ORDER BY seq`, begunRank, j.id)
}
