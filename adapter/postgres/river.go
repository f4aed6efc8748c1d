package postgres

// River queues the visits. Each of its jobs is one visit to one site, and is unique, so any process
// may enqueue what it has room for. River retries one that could not be started, and rescues one whose
// process died with it. It has four priorities where sites have ranks that change, so a visit is
// enqueued only when a worker is free for it, best site first. And it has no fencing: see hold.go.
//
// Workers share one queue. An opener, which works only on its own job, has a queue to itself.

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

const (
	sharedQueue = "visits"
	retention   = time.Minute // of River's jobs that have ended
	// rescueAfter is when River takes a job for stuck. A visit may well go on: its hold then turns
	// the second attempt away.
	rescueAfter = 30 * time.Second
	attempts    = 3
)

type riverClient = river.Client[pgx.Tx]

// visitArgs name a site as it stood when it was free.
type visitArgs struct {
	Job   int64  `json:"job"`
	Site  string `json:"site"` // escaped
	Epoch int64  `json:"epoch"`
}

func (visitArgs) Kind() string { return "hiddenweb_visit" }

func (j *job) queue() string { return fmt.Sprint("visits_", j.id) }

// startRiver has work called for each of a queue's visits, at most workers at a time, until ctx ends.
func (s session) startRiver(ctx context.Context, queue string, workers int, work func(visitArgs) error) (client *riverClient, err error) {
	kinds := river.NewWorkers()
	river.AddWorker(kinds, river.WorkFunc(func(_ context.Context, job *river.Job[visitArgs]) error { return work(job.Args) }))
	err = s.do(ctx, func(context.Context) error {
		client, err = river.NewClient(riverpgxv5.New(s.pool), &river.Config{
			Schema:  schema,
			Queues:  map[string]river.QueueConfig{queue: {MaxWorkers: min(workers, river.QueueNumWorkersMax)}},
			Workers: kinds,
			Logger:  slog.New(slog.DiscardHandler), // it would repeat each outage many times a second

			FetchCooldown: time.Millisecond, FetchPollInterval: workerPoll,
			JobTimeout: rescueAfter, RescueStuckJobsAfter: rescueAfter, MaxAttempts: attempts,
			CompletedJobRetentionPeriod: retention, DiscardedJobRetentionPeriod: retention,
			ReindexerSchedule: river.NeverSchedule(),
		})
		if err != nil {
			return err
		}
		return client.Start(ctx)
	})
	return client, err
}

// enqueue adds visits to the best n free sites: of one job, or with 0 of any that has settings for workers.
// It passes over the names in busy.
func (s session) enqueue(ctx context.Context, client *riverClient, queue string, job int64, n int, busy []string) error {
	visits := sqlrow.Table[visitArgs]{Columns: `job, name, epoch`, Targets: func(v *visitArgs) []any { return []any{&v.Job, &v.Site, &v.Epoch} }}
	best, err := sqlrow.List(ctx, s, visits, `FROM hiddenweb.jobs j, LATERAL (
			SELECT * FROM hiddenweb.free_sites WHERE job = j.id AND name <> ALL ($3::text[]) ORDER BY state, rank DESC, seq LIMIT $2::bigint
		) free WHERE `+workable+` AND ($1::bigint = j.id OR $1 = 0 AND j.settings IS NOT NULL)
		ORDER BY state, rank DESC, seq LIMIT $2`, job, n, escapeAll(busy))
	if len(best) == 0 {
		return err
	}
	options := &river.InsertOpts{Queue: queue, UniqueOpts: river.UniqueOpts{ByArgs: true, ByQueue: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
	jobs := make([]river.InsertManyParams, len(best))
	for i, args := range best {
		jobs[i] = river.InsertManyParams{Args: args, InsertOpts: options}
	}
	return s.do(ctx, func(ctx context.Context) error {
		_, err := client.InsertMany(ctx, jobs)
		return err
	})
}
