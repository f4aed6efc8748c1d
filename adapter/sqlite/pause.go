package sqlite

import (
	"context"
	"database/sql"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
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
func (s *site) Turn(_ context.Context, host string, _ time.Duration) error {
	var until int64
	err := s.job.read(func(rows *sql.Rows) error { return rows.Scan(&until) },
		`SELECT coalesce(max(CAST(value AS INTEGER)), 0) FROM jobs CROSS JOIN learned ON job = id AND name = ?`, pausePrefix+host)
	if left := time.Until(time.UnixMicro(until)); left > 0 {
		return store.Paused{Left: left}
	}
	return err
}
