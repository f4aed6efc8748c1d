package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// jobTables have rows that belong to a job. Holds are first, as a worker without one can commit
// nothing more. Tallies are last, as deleting a site adds to them.
var jobTables = []string{
	"holds", "outbox", "changes", "records", "learned", "journal", "form_owners", "forms", "problems", "queue", "pages", "sites", "tallies",
}

func (b *backend) Delete(ctx context.Context, key string) error {
	lock := &openerLock{backend: b, key: escape(key)}
	defer lock.release("")
	return session{b, ctx.Done()}.do(ctx, func(ctx context.Context) error {
		switch err := lock.await(ctx); {
		case errors.Is(err, errRunning):
			return errors.New("the job is running: stop it first")
		case err != nil:
			return err
		}
		return lock.deleteJob(ctx)
	})
}

// deleteJob removes the job whose lock is held. Workers are still at it if its last opener died.
func (l *openerLock) deleteJob(ctx context.Context) error {
	// This is committed by itself, so that no more sites are given out.
	var id int64
	switch err := l.conn.QueryRow(ctx, `UPDATE hiddenweb.jobs SET active = false WHERE key = $1 RETURNING id`, l.key).Scan(&id); {
	case errors.Is(err, pgx.ErrNoRows):
		return nil
	case err != nil:
		return err
	}
	var batch pgx.Batch                                                      // one transaction
	batch.Queue(`SELECT FROM hiddenweb.sites WHERE job = $1 FOR UPDATE`, id) // waits for claims that are under way
	for _, table := range jobTables {
		batch.Queue(`DELETE FROM hiddenweb.`+table+` WHERE job = $1`, id)
	}
	batch.Queue(`DELETE FROM hiddenweb.jobs WHERE id = $1`, id)
	return l.conn.SendBatch(ctx, &batch).Close()
}
