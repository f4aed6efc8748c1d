package postgres

import (
	"context"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// turnSlack is how late a request may start in its turn. It is added to the gap whenever a host
// passes from one visit to another, so that a late request and a punctual one are still a gap apart.
const turnSlack = 50 * time.Millisecond

// Turn books the host's next turn by the database's clock, so visits get theirs in the order they
// asked, and sleeps until then. With no gap to keep it only checks the lease.
func (s *site) Turn(ctx context.Context, host string, gap time.Duration) error {
	if gap <= 0 {
		return s.checkLease(ctx)
	}
	host = escape(host[:min(len(host), maxName/4)])
	if last, ok := s.turns.Load(host); ok {
		if err := sleepUntil(ctx, last.(time.Time).Add(gap)); err != nil {
			return err
		}
	}
	for {
		waits, err := collect(ctx, s.session, sqlrow.Column[time.Duration](""),
			`INSERT INTO hiddenweb.hosts AS h VALUES ($1, clock_timestamp(), $2) ON CONFLICT (name) DO UPDATE SET token = $2,
				turn = greatest(clock_timestamp(), h.turn + CASE h.token WHEN $2 THEN $3::interval ELSE $4::interval END)
			RETURNING turn - clock_timestamp()`, host, s.token, gap, gap+turnSlack)
		if err != nil {
			return err
		}
		turn := time.Now().Add(first(waits))
		if err := sleepUntil(ctx, turn); err != nil {
			return err
		}
		if err := s.checkLease(ctx); err != nil {
			return err
		}
		if time.Since(turn) < turnSlack { // or it is missed, and another is booked
			s.turns.Store(host, time.Now())
			return nil
		}
	}
}

func sleepUntil(ctx context.Context, when time.Time) error {
	select {
	case <-time.After(time.Until(when)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
