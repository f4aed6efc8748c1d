package crawl

import (
	"context"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Join is [Run] for a worker: the store hands it sites, and another process takes the results.
func Join(ctx context.Context, parts Parts, plan Plan, job store.SharedJob) (visit store.Visit, leave func() error, err error) {
	r := newRun(parts, plan, job, Sink{})
	return r.visit, func() error { return r.learning.share(context.WithoutCancel(ctx)) }, r.learning.share(ctx)
}

// work has the store hand out the sites. In a cluster, it meanwhile reports what others commit.
func (r *run) work(ctx context.Context) error {
	shared, ok := r.job.(store.SharedJob)
	if !ok {
		return r.job.Work(ctx, r.parts.Workers, r.visit)
	}
	working, stop := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	var failure error
	reporter.Go(func() {
		defer stop()
		for tick := time.Tick(shared.Poll()); failure == nil; {
			select {
			case <-tick:
				failure = client.Recover(func() error { return r.report(ctx) })
			case <-working.Done():
				return
			}
		}
	})
	err := shared.Work(working, r.parts.Workers, r.visit)
	stop()
	if reporter.Wait(); failure != nil {
		return failure
	}
	return err
}
