package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// heartbeats is how often a lease is renewed in its length.
const heartbeats = 5

// errDone ends a crew that has nothing left to do.
var errDone = errors.New("the work is done")

// crew is the visits of one call of Work or Serve, and their upkeep.
type crew struct {
	session
	own     *job // the one job to work on, or nil for all
	workers int
	poll    time.Duration
	// visit works on a site, whose job it first replaces with this process's own hold on that job.
	// It calls release with the outcome.
	visit func(ctx context.Context, s *site, release func(outcome error))
	// review is called at each poll. An error ends the crew.
	review func(context.Context) error

	stop context.CancelCauseFunc
	idle chan struct{} // a visit has ended, so there is room for another, or the end has come

	mu    sync.Mutex
	sites map[*site]bool
}

// run returns why the crew ended, once it has handed back its sites.
func (c *crew) run(ctx context.Context) error {
	parent := ctx
	ctx, c.stop = context.WithCancelCause(ctx)
	c.stopping, c.idle, c.sites = ctx.Done(), make(chan struct{}, 1), map[*site]bool{}
	c.stop(c.manage(ctx))
	if err := context.Cause(ctx); !errors.Is(err, context.Cause(parent)) {
		return err
	}
	return parent.Err()
}

func (c *crew) manage(ctx context.Context) error {
	if err := c.review(ctx); err != nil {
		return err
	}
	queue, job := sharedQueue, int64(0)
	if c.own != nil {
		queue, job = c.own.queue(), c.own.id
	}
	c.workers = max(c.workers, 1)
	client, err := c.startRiver(ctx, queue, c.workers, func(args visitArgs) error { return c.work(ctx, args) })
	if err != nil {
		return err
	}
	// Leases are kept up until the last visit has ended, however long that takes.
	beating, stopBeating := context.WithCancel(context.WithoutCancel(ctx))
	var heart sync.WaitGroup
	heart.Go(func() { c.stop(c.beat(beating)) })
	c.stop(c.dispatch(ctx, client, queue, job))
	<-client.Stopped()
	stopBeating()
	heart.Wait()
	return nil
}

// dispatch enqueues a visit for each worker that is free.
func (c *crew) dispatch(ctx context.Context, client *riverClient, queue string, job int64) error {
	for tick := time.Tick(c.poll); ; {
		if busy := c.busy(); len(busy) < c.workers {
			if err := c.enqueue(ctx, client, queue, job, c.workers-len(busy), busy); err != nil {
				return err
			}
		}
		select {
		case <-tick:
		case <-c.idle:
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := c.review(ctx); err != nil {
			return err
		}
	}
}

func (c *crew) beat(ctx context.Context) error {
	for {
		next := time.Now().Add(c.Lease / heartbeats)
		if err := c.renew(ctx, c.held()...); err != nil {
			return err
		}
		if err := c.reap(ctx); err != nil {
			return err
		}
		if err := sleepUntil(ctx, next); err != nil {
			return err
		}
	}
}

func (c *crew) held() []*site {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.sites))
}

// busy names our sites. One that we have lost is not taken again before its old visit has ended.
func (c *crew) busy() (names []string) {
	for _, s := range c.held() {
		names = append(names, s.name)
	}
	return names
}

// work makes a visit, unless another process has been quicker.
func (c *crew) work(ctx context.Context, args visitArgs) error {
	defer c.signalIdle()
	if ctx.Err() != nil || slices.Contains(c.busy(), unescape(args.Site)) {
		return nil // the site is still free, and is enqueued again
	}
	// A claim is not broken off, or its site might wait out a lease that nobody knows of.
	s, err := c.claim(context.WithoutCancel(ctx), c.own, args)
	if s != nil {
		c.attend(ctx, s)
	}
	return err
}

func (c *crew) signalIdle() {
	select {
	case c.idle <- struct{}{}:
	default:
	}
}

func (c *crew) attend(ctx context.Context, s *site) {
	ctx, s.cancel = context.WithCancel(ctx)
	defer s.cancel()
	c.mu.Lock()
	c.sites[s] = true
	c.mu.Unlock()
	c.visit(ctx, s, func(outcome error) {
		if s.lost.Load() {
			c.Logger.WarnContext(ctx, "site lost: its lease ran out", "site", s.name)
		}
		failed := ctx.Err() == nil && isFailure(outcome)
		if failed && c.own != nil {
			c.stop(outcome) // the caller gets the error itself, not its text from the database
		}
		if err := s.release(ctx, outcome, failed); err != nil {
			c.stop(err)
		}
	})
	c.mu.Lock()
	delete(c.sites, s)
	c.mu.Unlock()
}

func isFailure(outcome error) bool {
	_, postponed := errors.AsType[store.Postponed](outcome)
	return outcome != nil && !postponed && !errors.Is(outcome, store.ErrBudget)
}
