package crawl

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/matcher"
)

// shareEvery is how often what has been learned is exchanged with the store. A crash loses the
// rest, which costs a few requests and no record.
const shareEvery = 10 * time.Second

// learning is what a job learns as it goes: its table's values, and its ranker's weights.
type learning struct {
	job     store.Job
	table   *matcher.Table
	ranker  frontier.Ranker
	secrets secret.Keys

	sharing sync.Mutex
	shared  time.Time // when it last went to the store
}

// shareIfDue is share, unless that was done lately or is being done.
func (l *learning) shareIfDue(ctx context.Context) error {
	if !l.sharing.TryLock() {
		return nil
	}
	defer l.sharing.Unlock()
	if time.Since(l.shared) < shareEvery {
		return nil
	}
	return l.share(ctx)
}

// share adds what the store has learned to the table and the ranker, and keeps the sums there.
func (l *learning) share(ctx context.Context) error {
	job, ok := l.job.(store.DurableJob)
	if !ok {
		return nil
	}
	l.shared = time.Now()
	err := l.exchange(ctx, job, "table", l.table, func(saved []byte) error {
		var table matcher.Table
		err := json.Unmarshal(saved, &table)
		l.table.Merge(&table)
		return err
	})
	if adaptive, ok := l.ranker.(*frontier.Adaptive); ok && err == nil {
		err = l.exchange(ctx, job, "ranker", adaptive, adaptive.UnmarshalJSON)
	}
	return err
}

func (l *learning) exchange(ctx context.Context, job store.DurableJob, name string, ours json.Marshaler, merge func([]byte) error) error {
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
	sum = secret.HideIn(l.secrets, sum)
	if err != nil || string(sum) == string(saved) {
		return err
	}
	return job.KeepLearned(ctx, name, sum)
}
