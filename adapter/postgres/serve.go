package postgres

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// workerPoll is how often a worker looks at the jobs.
const workerPoll = 250 * time.Millisecond

// running is the condition on a row of jobs that it has work for workers, or has them at work.
const running = `active AND (` + hasVisits + ` OR NOT out_of_budget AND ` + hasSitesLeft + `)`

// worker is one call of Serve.
type worker struct {
	crew
	join      store.Join
	untilDone bool

	joining sync.Mutex
	joined  map[string]*membership // by opener, since each opening brings its own settings
}

// membership is a worker's part in a job.
type membership struct {
	job   *job
	sites map[*site]bool // guarded by joining

	prepare sync.Once
	visit   store.Visit
	leave   func() error
	err     error
}

func (b *backend) Serve(ctx context.Context, workers int, untilDone bool, join store.Join) error {
	w := &worker{join: join, untilDone: untilDone, joined: map[string]*membership{}}
	w.crew = crew{
		session: session{backend: b}, workers: workers, poll: workerPoll, review: w.reviewJobs,
		visit: func(visiting context.Context, s *site, release func(error)) { w.visitFor(ctx, visiting, s, release) },
	}
	err := w.run(ctx)
	for _, m := range w.joined {
		w.part(ctx, m)
	}
	if errors.Is(err, errDone) {
		return nil
	}
	return err
}

// visitFor visits a site, having joined its job if need be. That outlasts the visit, so it is done
// under the context of Serve.
func (w *worker) visitFor(serving, ctx context.Context, s *site, release func(error)) {
	w.joining.Lock()
	m := w.joined[s.job.opener]
	if m == nil {
		m = &membership{job: s.job, sites: map[*site]bool{}}
		m.job.progress.Store(new(store.Progress))
		w.joined[s.job.opener] = m
	}
	s.job, m.sites[s] = m.job, true
	w.joining.Unlock()

	m.prepare.Do(func() { m.err = w.enter(serving, m) })
	outcome := m.err
	if outcome == nil {
		outcome = m.visit(ctx, s)
	}
	release(outcome)

	w.joining.Lock()
	defer w.joining.Unlock()
	delete(m.sites, s)
}

func (w *worker) enter(ctx context.Context, m *membership) error {
	settings, err := sqlrow.List(ctx, w.session, sqlrow.Column[[]byte]("settings"), `FROM hiddenweb.jobs WHERE id = $1`, m.job.id)
	if err == nil {
		err = m.job.readProgress(ctx)
	}
	if err != nil {
		return err
	}
	visit, leave, err := w.join(ctx, m.job, sqlrow.First(settings))
	if err != nil {
		return fmt.Errorf("joining the job: %w", err)
	}
	m.visit, m.leave = visit, leave
	w.Logger.InfoContext(ctx, "joined a job", "job", m.job.id)
	return nil
}

// part leaves a job on which we have no visit. What that fails to share is no reason to stop working.
func (w *worker) part(ctx context.Context, m *membership) {
	m.job.settle()
	// The settings hold the seeds' passwords. Their opener drops them, unless it has died.
	ending := session{w.backend, ctx.Done()}
	err := ending.exec(context.WithoutCancel(ctx), `UPDATE hiddenweb.jobs SET settings = NULL
		WHERE id = $1 AND opener = $2 AND settings IS NOT NULL AND NOT (`+running+`)`, m.job.id, m.job.opener)
	if err != nil {
		w.Logger.WarnContext(ctx, "dropping a job's settings failed", "job", m.job.id, "cause", err)
	}
	if m.leave == nil {
		return
	}
	if err := m.leave(); err != nil {
		w.Logger.WarnContext(ctx, "leaving a job failed", "job", m.job.id, "cause", err)
	}
}

// reviewJobs ends our visits for jobs that were stopped, and leaves those that have no work left.
func (w *worker) reviewJobs(ctx context.Context) error {
	// Only these are judged: a job that is joined later may be newer than what is read next.
	w.joining.Lock()
	members := slices.Collect(maps.Values(w.joined))
	w.joining.Unlock()

	var registered bool
	var ids []int64
	var openers []string
	err := w.do(ctx, func(ctx context.Context) error {
		return w.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM hiddenweb.jobs), array_agg(id), array_agg(opener) FROM hiddenweb.jobs
			WHERE `+running).Scan(&registered, &ids, &openers)
	})
	if err != nil {
		return err
	}
	if w.untilDone && registered && len(ids) == 0 {
		return errDone
	}
	for _, m := range members {
		// Visits go on when their job is opened again, but new ones take its new settings.
		if w.windDown(m, slices.Contains(ids, m.job.id), slices.Contains(openers, m.job.opener)) {
			w.part(ctx, m)
		} else if err := m.job.readProgress(ctx); err != nil {
			return err
		}
	}
	return nil
}

// windDown ends the visits of a job that is not running. It drops a membership that is not current
// once it has none, and reports whether it has.
func (w *worker) windDown(m *membership, active, current bool) (dropped bool) {
	w.joining.Lock()
	defer w.joining.Unlock()
	if !active {
		for s := range m.sites {
			s.cancel()
		}
	}
	if dropped = !current && len(m.sites) == 0; dropped {
		delete(w.joined, m.job.opener)
	}
	return dropped
}
