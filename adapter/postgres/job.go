package postgres

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// job implements [store.SharedJob], for its opener and for workers.
type job struct {
	session
	id     int64
	run    int
	opener string      // names one opening of the job
	lock   *openerLock // nil in a worker

	drawing   sync.Mutex
	allowance int64        // requests drawn from the budget and not yet spent
	refused   atomic.Bool  // Spend has found the budget empty
	uncounted atomic.Int64 // requests spent and not yet committed

	looking  sync.Mutex // so that progress is never replaced by an older one
	progress atomic.Pointer[store.Progress]
}

func (j *job) Poll() time.Duration { return openerPoll }

func (j *job) Progress() store.Progress { return *j.progress.Load() }

func (j *job) readProgress(ctx context.Context) error {
	j.looking.Lock()
	defer j.looking.Unlock()
	found, err := sqlrow.List(ctx, j.session, progressTable, `FROM hiddenweb.progress WHERE job = $1`, j.id)
	if err == nil {
		j.progress.Store(new(sqlrow.First(found)))
	}
	return err
}

// rows reads the job's own rows through a querier.
func (j *job) rows(db sqlrow.Querier) sqlread.Job {
	return sqlread.NewJob(rebinder{db}, j.dialect, j.id)
}

func (j *job) Distinct(ctx context.Context) (int, error) { return j.rows(j.session).Distinct(ctx) }

func (j *job) Findings(ctx context.Context) ([]store.Form, []store.Problem, error) {
	return j.rows(j.session).Findings(ctx)
}

func (j *job) Learned(ctx context.Context, name string) ([]byte, error) {
	return j.rows(j.session).Learned(ctx, name)
}

func (j *job) KeepLearned(ctx context.Context, name string, json []byte) error {
	return j.exec(ctx, `INSERT INTO hiddenweb.learned SELECT id, $2, $3 FROM hiddenweb.jobs WHERE id = $1
		ON CONFLICT (job, name) DO UPDATE SET value = excluded.value`, j.id, escape(name), json)
}

// KeepError keeps nothing from a process that another has replaced as the job's opener.
func (j *job) KeepError(ctx context.Context, message string) error {
	return j.exec(ctx, `UPDATE hiddenweb.jobs SET error = $3 WHERE id = $1 AND opener = $2`, j.id, j.opener, escape(message))
}

func (j *job) Close() error {
	j.settle()
	if j.lock != nil {
		j.lock.release(j.opener)
	}
	return nil
}
