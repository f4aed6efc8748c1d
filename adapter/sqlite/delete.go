package sqlite

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// jobTables have rows that belong to a job. Each comes before those that it refers to.
var jobTables = []string{"outbox", "changes", "records", "learned", "journal", "forms", "problems", "queue", "pages", "sites"}

func (b *backend) Delete(_ context.Context, key string) error {
	if b.writer == nil {
		return b.explain(errReadOnly)
	}
	if _, open := b.openJobs.LoadOrStore(key, true); open {
		return b.explain(errors.New("the job is running: stop it first"))
	}
	defer b.openJobs.Delete(key)
	return b.explain(b.writer.transact(func(tx *tx) {
		var id int64
		if tx.get(into(&id), `SELECT id FROM jobs WHERE key = ?`, key) {
			deleteJob(tx, id)
		}
	}))
}

// restart replaces the job with a new one. That is made first, so that it takes over the pauses.
func (j *job) restart(tx *tx, spec store.Spec) {
	var old int64
	if tx.get(into(&old), `UPDATE jobs SET key = '' WHERE key = ? RETURNING id`, spec.Key) {
		j.register(tx, spec)
		deleteJob(tx, old)
	}
}

// deleteJob leaves the hosts' pauses, which are kept with the job that met them, to the latest other job.
func deleteJob(tx *tx, id int64) {
	tx.exec(`INSERT INTO learned (job, name, value)
		SELECT heir.id, name, value FROM learned, (SELECT id FROM jobs WHERE id != ?1 ORDER BY id DESC LIMIT 1) heir
		WHERE job = ?1 AND name GLOB ?2
		ON CONFLICT DO UPDATE SET value = excluded.value WHERE CAST(value AS INTEGER) < CAST(excluded.value AS INTEGER)`,
		id, pausePrefix+"*")
	tx.exec(`DELETE FROM search WHERE rowid IN (SELECT seq FROM records WHERE job = ?)`, id)
	for _, table := range jobTables {
		tx.exec(`DELETE FROM `+table+` WHERE job = ?`, id)
	}
	tx.exec(`DELETE FROM jobs WHERE id = ?`, id)
}
