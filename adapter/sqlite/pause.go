package sqlite

import (
	"context"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// pausePrefix and a host name a row of learned. Its value is when the pause ends, in Unix microseconds.
const pausePrefix = "retry-after "

func (s *site) Pause(_ context.Context, host string, d time.Duration) error {
	return s.job.write(func(tx *tx) {
		tx.exec(`INSERT INTO learned (job, name, value) VALUES (?1, ?2, CAST(?3 AS TEXT))
			ON CONFLICT DO UPDATE SET value = excluded.value WHERE CAST(value AS INTEGER) < ?3`,
			s.job.id, pausePrefix+host, time.Now().Add(d).UnixMicro())
	})
}

// Turn keeps no gap: a file has one writer, whose engine does that.
func (s *site) Turn(ctx context.Context, host string, _ time.Duration) error {
	until, err := sqlrow.Collect(ctx, warmReader{s.job.backend}, sqlrow.Column[int64](""),
		`SELECT coalesce(max(CAST(value AS INTEGER)), 0) FROM jobs CROSS JOIN learned ON job = id AND name = ?`, pausePrefix+host)
	if left := time.Until(time.UnixMicro(sqlrow.First(until))); left > 0 {
		return store.Paused{Left: left}
	}
	return err
}
