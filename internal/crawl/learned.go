package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hiddenweb-go/hiddenweb/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// shareEvery is how often what has been learned is exchanged with the store. A crash loses the
// rest, which costs a few requests and no record.
const shareEvery = 10 * time.Second

// shareIfDue is share, unless that was done lately or is being done.
func (r *run) shareIfDue(ctx context.Context) error {
	if !r.sharing.TryLock() {
		return nil
	}
	defer r.sharing.Unlock()
	if time.Since(r.shared) < shareEvery {
		return nil
	}
	return r.share(ctx)
}

// share adds what the store has learned to the table and the ranker, and keeps the sums there.
func (r *run) share(ctx context.Context) error {
	job, ok := r.job.(store.DurableJob)
	if !ok {
		return nil
	}
	r.shared = time.Now()
	err := exchange(ctx, job, "table", r.Table, func(saved []byte) error {
		var table matcher.Table
		err := json.Unmarshal(saved, &table)
		r.Table.Merge(&table)
		return err
	})
	if adaptive, ok := r.ranker.learner.(*frontier.Adaptive); ok && err == nil {
		err = exchange(ctx, job, "ranker", adaptive, adaptive.UnmarshalJSON)
	}
	return err
}

func exchange(ctx context.Context, job store.DurableJob, name string, ours json.Marshaler, merge func([]byte) error) error {
	saved, err := job.Learned(ctx, name)
	if err != nil {
		return err
	}
	if saved != nil {
		if err := merge(saved); err != nil {
			return fmt.Errorf("the store's %s is damaged: %w", name, err)
		}
	}
	sum, err := ours.MarshalJSON()
	if err != nil || string(sum) == string(saved) {
		return err
	}
	return job.KeepLearned(ctx, name, sum)
}
