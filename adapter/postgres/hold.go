package postgres

// A visit has its site on a lease: a row of holds, under a token of its own. Heartbeats extend it,
// and any process deletes one that has run out. Each transaction of the visit first checks that the
// row is still there, so a process that was paused or cut off can commit nothing after its successor
// has begun.

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// site implements [store.SharedSite].
type site struct {
	session
	job     *job
	name    string
	entries []frontier.Link
	epoch   int64
	token   string

	cancel  context.CancelFunc // ends its visit
	lost    atomic.Bool
	expires atomic.Pointer[time.Time] // by our own clock, and no later than the database thinks

	committing sync.Mutex
	steps      int64

	turns sync.Map // when the last turn at each host began
}

// workable is the condition on a row of jobs that its sites are given out.
const workable = `active AND NOT out_of_budget`

// claim takes a site, for the opener own if that is not nil. It returns nil if the site is not as it
// was when it was enqueued. The site's job has only its identity filled in.
func (s session) claim(ctx context.Context, own *job, args visitArgs) (*site, error) {
	var opener string
	if own != nil {
		opener = own.opener
	}
	claimed := &site{session: s, job: &job{session: s, id: args.Job}, name: unescape(args.Site), epoch: args.Epoch + 1, token: rand.Text()}
	claimed.expires.Store(new(time.Now().Add(s.Lease)))
	into := sqlrow.Table[struct{}]{Targets: func(*struct{}) []any { return []any{&claimed.entries, &claimed.job.run, &claimed.job.opener} }}
	found, err := sqlrow.Collect(ctx, s, into, `WITH free AS (
			SELECT s.*, j.run, j.opener FROM hiddenweb.jobs j JOIN hiddenweb.sites s ON s.job = j.id
			WHERE j.id = $4 AND name = $5 AND epoch = $6 AND state <> 'done' AND `+workable+` AND $2::text IN ('', j.opener) FOR UPDATE OF s
		), held AS (
			INSERT INTO hiddenweb.holds (name, token, job, opener, expires)
			SELECT name, $1, job, $2, now() + $3::interval FROM free ON CONFLICT DO NOTHING RETURNING name
		), begun AS (
			UPDATE hiddenweb.sites SET state = 'begun', epoch = epoch + 1 WHERE seq = (SELECT seq FROM free) AND EXISTS (SELECT FROM held)
		)
		SELECT to_json(entries), run, opener FROM free, held`, claimed.token, opener, s.Lease, args.Job, args.Site, args.Epoch)
	if len(found) == 0 {
		return nil, err
	}
	return claimed, nil
}

// renew extends the sites' leases, and ends the visits of those that are lost.
func (s session) renew(ctx context.Context, sites ...*site) error {
	if len(sites) == 0 {
		return nil
	}
	tokens := make([]string, len(sites))
	for i, site := range sites {
		tokens[i] = site.token
	}
	expires := time.Now().Add(s.Lease)
	kept, err := sqlrow.Collect(ctx, s, sqlrow.Column[string](""),
		`UPDATE hiddenweb.holds SET expires = now() + $2::interval WHERE token = ANY ($1::text[]) RETURNING token`, tokens, s.Lease)
	if err != nil {
		return err
	}
	for _, site := range sites {
		if slices.Contains(kept, site.token) {
			site.expires.Store(&expires)
		} else {
			site.lose()
		}
	}
	return nil
}

// reap frees the sites whose leases have run out. After the server's own restart, it first leaves
// their holders the time to come back.
func (s session) reap(ctx context.Context) error {
	return s.exec(ctx, `DELETE FROM hiddenweb.holds WHERE name IN (SELECT name FROM hiddenweb.holds
		WHERE expires < now() AND pg_postmaster_start_time() + $1::interval < now() FOR UPDATE SKIP LOCKED)`, s.Lease/3)
}

func (s *site) lose() {
	s.lost.Store(true)
	s.cancel()
}

// checkLease asks the database only if the lease has run out by our own clock.
func (s *site) checkLease(ctx context.Context) error {
	for !s.lost.Load() {
		if time.Now().Before(*s.expires.Load()) {
			return nil
		}
		if err := s.renew(ctx, s); err != nil {
			return err
		}
	}
	return errLost
}

// transact commits the statements that fill adds, and the count of requests, if the hold stands.
// Each transaction is numbered, so one whose outcome is unknown can be sent again.
func (s *site) transact(ctx context.Context, fill func(*transaction)) error {
	s.committing.Lock()
	defer s.committing.Unlock()
	s.steps++
	tx := transaction{job: s.job}
	tx.add(`SELECT hiddenweb.fence($1, $2)`, s.token, s.steps)
	if fill(&tx); tx.err != nil {
		return s.explain(tx.err)
	}
	requests := s.job.uncounted.Swap(0)
	tx.add(countRequests, s.job.id, requests)
	// A transaction is not broken off: the caller would not know whether it had committed.
	err := s.do(context.WithoutCancel(ctx), func(ctx context.Context) error { return s.pool.SendBatch(ctx, tx.batch()).Close() })
	if err == nil || code(err) == codeRepeated {
		return nil
	}
	s.job.uncounted.Add(requests)
	if code(err) == codeLost {
		s.lose()
		return errLost
	}
	return err
}

// release gives the site back, as its visit's outcome says. One that was merely broken off stays
// begun, and so goes first.
func (s *site) release(ctx context.Context, outcome error, failed bool) error {
	j := s.job
	err := s.transact(ctx, func(tx *transaction) {
		const own = ` WHERE job = $1 AND name = $2`
		later, postponed := errors.AsType[store.Postponed](outcome)
		switch {
		case outcome == nil:
			tx.add(`UPDATE hiddenweb.sites SET state = 'done'`+own, j.id, escape(s.name))
		case postponed:
			tx.add(`UPDATE hiddenweb.sites SET state = 'waiting', rank = $3`+own, j.id, escape(s.name), later.Rank)
		case errors.Is(outcome, store.ErrBudget):
			tx.noteBudgetSpent()
		case failed:
			tx.add(`UPDATE hiddenweb.jobs SET active = false, failure = $3 WHERE id = $1 AND opener = $2 AND active`,
				j.id, j.opener, escape(s.name+": "+outcome.Error()))
		}
		tx.refund()
		tx.add(`DELETE FROM hiddenweb.holds WHERE token = $1`, s.token)
	})
	if errors.Is(err, errLost) {
		return nil
	}
	return err
}
