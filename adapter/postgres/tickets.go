package postgres

// River dispatches the work. It has four priorities and sites have ranks that change, so a River job
// names no site: it is a ticket, on which a free worker claims the best sites until none is free.
// Workers share one queue. An opener, which works only on its own job, has a queue to itself.

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const (
	sharedQueue = "workers"
	// ticketsAhead is how many tickets wait in a queue at most. More are issued as they are taken.
	ticketsAhead    = 32
	ticketRetention = time.Minute
)

type riverClient = river.Client[pgx.Tx]

type ticket struct{}

func (ticket) Kind() string { return "hiddenweb_ticket" }

func (j *job) queue() string { return fmt.Sprint("job_", j.id) }

// startRiver has work called for each of a queue's tickets, at most workers at a time, until ctx ends.
func (s session) startRiver(ctx context.Context, queue string, workers int, work func()) (client *riverClient, err error) {
	kinds := river.NewWorkers()
	river.AddWorker(kinds, river.WorkFunc(func(context.Context, *river.Job[ticket]) error {
		work()
		return nil // a ticket is never tried again: whoever finds a site free issues another
	}))
	err = s.do(ctx, func(context.Context) error {
		client, err = river.NewClient(riverpgxv5.New(s.pool), &river.Config{
			Schema:  schema,
			Queues:  map[string]river.QueueConfig{queue: {MaxWorkers: min(workers, river.QueueNumWorkersMax)}},
			Workers: kinds,
			Logger:  slog.New(slog.DiscardHandler), // it would repeat each outage many times a second

			FetchCooldown: 5 * time.Millisecond, FetchPollInterval: 500 * time.Millisecond,
			JobTimeout: -1, MaxAttempts: 1, // leases bound a visit's silence, and nothing its length
			CompletedJobRetentionPeriod: ticketRetention, DiscardedJobRetentionPeriod: ticketRetention,
			ReindexerSchedule: river.NeverSchedule(),
		})
		if err != nil {
			return err
		}
		return client.Start(ctx)
	})
	return client, err
}

// issueTickets sees that a queue has a ticket for each free site: of one job, or with 0 of any.
func (s session) issueTickets(ctx context.Context, client *riverClient, queue string, job int64) error {
	short, err := list(ctx, s, column[int](`least($3, count(*)) -
		(SELECT count(*) FROM hiddenweb.river_job WHERE state = 'available' AND queue = $1)`),
		`FROM hiddenweb.jobs j, LATERAL (SELECT FROM hiddenweb.free_sites WHERE job = j.id LIMIT $3::bigint) free
		WHERE `+workable+` AND $2::bigint IN (0, j.id)`, queue, job, ticketsAhead)
	if first(short) <= 0 {
		return err
	}
	tickets := slices.Repeat([]river.InsertManyParams{{Args: ticket{}, InsertOpts: &river.InsertOpts{Queue: queue}}}, short[0])
	return s.do(ctx, func(ctx context.Context) error {
		_, err := client.InsertMany(ctx, tickets)
		return err
	})
}
