package hiddenweb

import (
	"context"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Work joins a cluster: it works on the jobs that other processes run in [Config.Store], which must
// be one that several can share. It returns the context's error when that ends, after handing its
// sites back.
//
// Jobs come from the store, with their tables and the settings of the engines that run them: Delay,
// UserAgent, Limits, and the choice among this module's strategies, rankers and selectors. What this
// engine's Config sets goes first, but for a shorter Delay. The rest of a Config is code or is this
// machine's own affair, so give every worker the same components.
func (e *Engine) Work(ctx context.Context) error { return e.serve(ctx, false) }

// WorkUntilDone is [Engine.Work], but returns nil once the store has a job and none has work left.
func (e *Engine) WorkUntilDone(ctx context.Context) error { return e.serve(ctx, true) }

func (e *Engine) serve(ctx context.Context, untilDone bool) error {
	cluster, ok := e.store.(store.Cluster)
	if !ok {
		return errors.New("hiddenweb: a worker needs a store that processes can share, such as PostgreSQL: set Config.Store to one")
	}
	defer e.use()()
	return cluster.Serve(ctx, e.parts.Workers, untilDone, e.join)
}

func (e *Engine) join(ctx context.Context, shared store.SharedJob, saved []byte) (store.Visit, func() error, error) {
	s, err := readSettings(saved)
	if err != nil {
		return nil, nil, err
	}
	if s.Prepares && e.config.Prepare == nil {
		return nil, nil, errors.New("the job's engine has a Config.Prepare, and this worker has none: give every worker the same")
	}
	if s.Files && e.config.Files == nil {
		return nil, nil, errors.New("the job saves documents, and this worker has nowhere to put them: set Config.Files on every worker")
	}
	if s.Job.Header, err = markedHeader(s.Header, e.config.WorkerHeader); err != nil {
		return nil, nil, err
	}
	plan, _, err := s.Job.plan()
	if err != nil {
		return nil, nil, fmt.Errorf("the stored job: %w", err)
	}
	plan.Locating, plan.Files = s.Locating, s.Files
	config := s.fill(e.config)
	parts := config.parts(fetch.New)
	if err := checkStrategy(parts.Strategy, plan.Recipe); err != nil {
		return nil, nil, fmt.Errorf("the stored job: %w", err)
	}
	return crawl.Join(ctx, withProgress(parts, e.config.Progress), plan, shared)
}
