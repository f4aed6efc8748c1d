package sqlite

import (
	"context"
	"errors"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
)

// job implements [store.DurableJob].
type job struct {
	backend     *backend
	key         string
	id          int64
	run         int
	budgetFrom  int
	maxRequests int
	roster      *store.Roster // orders the sites; their entries are read from the file
	closing     sync.Once

	mu       sync.Mutex
	progress store.Progress // as in the file, but for requests made since the last write
}

// write is a transaction that also keeps the count of requests.
func (j *job) write(body func(*tx)) error {
	return j.backend.explain(j.backend.writer.transact(func(tx *tx) {
		body(tx)
		tx.exec(`UPDATE jobs SET requests = ?, updated = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE id = ?`, j.Progress().Requests, j.id)
	}))
}

// rows reads the job's own rows.
func (j *job) rows() sqlread.Job { return sqlread.NewJob(j.backend, j.backend.dialect, j.id) }

// count changes the progress once the transaction has committed.
func (j *job) count(tx *tx, change func(*store.Progress)) {
	tx.afterwards(func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		change(&j.progress)
	})
}

func (j *job) Work(ctx context.Context, workers int, visit store.Visit) error {
	err := j.roster.Work(ctx, workers, func(ctx context.Context, name string, _ []frontier.Link) error {
		return j.visit(ctx, name, visit)
	})
	spent := errors.Is(err, store.ErrBudget)
	failure := j.write(func(tx *tx) { tx.exec(`UPDATE jobs SET out_of_budget = ? WHERE id = ?`, spent, j.id) })
	if failure != nil && (err == nil || spent) {
		return failure
	}
	return err
}

func (j *job) visit(ctx context.Context, name string, visit store.Visit) error {
	s := &site{job: j, name: name}
	err := j.write(func(tx *tx) {
		tx.get(into(asJSON{&s.entries}), `UPDATE sites SET state = 'begun' WHERE job = ? AND name = ? RETURNING entries`, j.id, name)
	})
	if err != nil {
		return err
	}
	if err := visit(ctx, s); err != nil {
		return err
	}
	return j.write(func(tx *tx) {
		tx.exec(`UPDATE sites SET state = 'done' WHERE job = ? AND name = ?`, j.id, name)
		j.count(tx, func(p *store.Progress) { p.SitesDone++ })
	})
}

func (j *job) Spend(context.Context) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.progress.Requests-j.budgetFrom >= j.maxRequests {
		return store.ErrBudget
	}
	j.progress.Requests++
	return nil
}

func (j *job) Progress() store.Progress {
	j.mu.Lock()
	defer j.mu.Unlock()
	p := j.progress
	p.Expected = max(p.Expected, p.Records)
	return p
}

func (j *job) Distinct(ctx context.Context) (int, error) { return j.rows().Distinct(ctx) }

func (j *job) Findings(ctx context.Context) ([]store.Form, []store.Problem, error) {
	return j.rows().Findings(ctx)
}

func (j *job) Learned(ctx context.Context, name string) ([]byte, error) {
	return j.rows().Learned(ctx, name)
}

func (j *job) KeepLearned(_ context.Context, name string, json []byte) error {
	return j.write(func(tx *tx) {
		tx.exec(`REPLACE INTO learned (job, name, value) VALUES (?, ?, ?)`, j.id, name, string(json))
	})
}

func (j *job) KeepError(_ context.Context, message string) error {
	return j.write(func(tx *tx) { tx.exec(`UPDATE jobs SET error = ? WHERE id = ?`, message, j.id) })
}

func (j *job) Close() error {
	j.closing.Do(func() { j.backend.openJobs.Delete(j.key) })
	return nil
}
