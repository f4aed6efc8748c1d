package postgres

// A process draws requests from the job's budget a few at a time, and one at a time as the end nears.
// It returns what it has not used whenever a visit ends. So the budget is never exceeded, and is left
// unspent only by what a process had drawn when it died.

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

const (
	largestDraw = 32
	drawShare   = 256 // a draw is at most this fraction of what is left
)

const countRequests = `SELECT hiddenweb.tally($1, requests => $2)`

func (j *job) Spend(ctx context.Context) error {
	j.drawing.Lock()
	defer j.drawing.Unlock()
	if j.allowance == 0 {
		drawn, err := sqlrow.Collect(ctx, j.session, sqlrow.Column[int64](""), `WITH draw AS (
				SELECT greatest(0, least(budget - (granted - budget_from), $2, (budget - (granted - budget_from)) / $3 + 1)) AS size
				FROM hiddenweb.jobs WHERE id = $1 FOR UPDATE
			)
			UPDATE hiddenweb.jobs SET granted = granted + size, out_of_budget = out_of_budget OR active AND size = 0
			FROM draw WHERE id = $1 RETURNING size`, j.id, largestDraw, drawShare)
		if err != nil {
			return err
		}
		if j.allowance = sqlrow.First(drawn); j.allowance == 0 {
			j.refused.Store(true)
			return store.ErrBudget
		}
	}
	j.allowance--
	j.uncounted.Add(1)
	return nil
}

// noteBudgetSpent takes a visit's word for it, unless that came from Spend. Spend has noted it
// already, and another process's refund may since have made it untrue.
func (tx *transaction) noteBudgetSpent() {
	if !tx.job.refused.Load() {
		tx.add(`UPDATE hiddenweb.jobs SET out_of_budget = true WHERE id = $1 AND active`, tx.job.id)
	}
}

// refund returns what this process has drawn and not spent. A job that was refused a request thus
// goes on. It must not be committed twice.
func (tx *transaction) refund() {
	j := tx.job
	j.drawing.Lock()
	defer j.drawing.Unlock()
	if j.allowance > 0 {
		tx.add(`UPDATE hiddenweb.jobs SET granted = granted - $2, out_of_budget = out_of_budget AND granted - budget_from < budget
			WHERE id = $1`, j.id, j.allowance)
		j.allowance = 0
	}
}

// settle counts the requests that no step has. It is tried once, since nothing fences it.
func (j *job) settle() {
	if requests := j.uncounted.Swap(0); requests > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), lastPatience)
		defer cancel()
		_, _ = j.pool.Exec(ctx, countRequests, j.id, requests) // a crash loses the same
	}
}
