package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// openerPoll is how often the process that opened a job looks at it.
const openerPoll = 100 * time.Millisecond

func (j *job) Work(ctx context.Context, workers int, visit store.Visit) error {
	const own = ` WHERE id = $1 AND opener = $2`
	if err := j.exec(ctx, `UPDATE hiddenweb.jobs SET active = failure IS NULL`+own, j.id, j.opener); err != nil {
		return err
	}
	c := crew{
		session: j.session, own: j, workers: workers, poll: openerPoll, review: j.review,
		visit: func(ctx context.Context, s *site, release func(error)) {
			s.job = j
			release(visit(ctx, s))
		},
	}
	err := c.run(ctx)
	j.settle()

	ending, lasting := session{j.backend, ctx.Done()}, context.WithoutCancel(ctx)
	spent := errors.Is(err, store.ErrBudget)
	failure := ending.exec(lasting, `UPDATE hiddenweb.jobs SET active = false, failure = NULL, out_of_budget = $3`+own, j.id, j.opener, spent)
	if failure == nil {
		failure = j.readProgress(lasting)
	}
	switch {
	case errors.Is(err, errDone):
		return failure
	case spent:
		return cmp.Or(failure, err)
	}
	return err
}

// review returns what Work is to, once the job has come to an end. It asks on the lock's
// connection, and so takes the lock again after an outage.
func (j *job) review(ctx context.Context) error {
	var opener string
	var failure *string
	var outOfBudget, sitesLeft, visits bool
	err := j.do(ctx, func(ctx context.Context) error {
		if err := j.lock.take(ctx); err != nil {
			return err
		}
		return j.lock.conn.QueryRow(ctx, `SELECT opener, failure, out_of_budget, `+hasSitesLeft+`, `+hasVisits+`
			FROM hiddenweb.jobs WHERE id = $1`, j.id).Scan(&opener, &failure, &outOfBudget, &sitesLeft, &visits)
	})
	switch {
	case err != nil:
		return err
	case opener != j.opener:
		return j.explain(errReopened)
	case failure != nil:
		return fmt.Errorf("a worker failed at %s", unescape(*failure))
	case !sitesLeft:
		return errDone
	case outOfBudget && !visits:
		return store.ErrBudget
	}
	return j.readProgress(ctx)
}
