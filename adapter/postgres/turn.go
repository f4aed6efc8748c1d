package postgres

import (
	"context"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// turnSlack is how late a request may start in its turn. It is added to the gap whenever a host
// passes from one visit to another, so that a late request and a punctual one are still a gap apart.
const turnSlack = 50 * time.Millisecond

// pausePrefix and a host name the row of hosts whose turn is the end of that host's pause.
const pausePrefix = "retry-after "

// pauseLeft is what is left of the pause of the host $1. It is not positive if there is none.
const pauseLeft = `coalesce((SELECT p.turn - clock_timestamp() FROM hiddenweb.hosts p WHERE p.name = '` + pausePrefix + `' || $1::text), '0')`

func hostName(host string) string { return escape(host[:min(len(host), maxName/4)]) }

// Pause needs no fence: what a host told a stale visit holds all the same.
func (s *site) Pause(ctx context.Context, host string, d time.Duration) error {
	return s.exec(ctx, `INSERT INTO hiddenweb.hosts AS h VALUES ($1, clock_timestamp() + $2::interval, '')
		ON CONFLICT (name) DO UPDATE SET turn = greatest(h.turn, excluded.turn)`, pausePrefix+hostName(host), d)
}

// Turn books the host's next turn by the database's clock, so visits get theirs in the order they
// asked, and sleeps until then. With no gap to keep it only checks the pause and the lease.
func (s *site) Turn(ctx context.Context, host string, gap time.Duration) error {
	host = hostName(host)
	if gap <= 0 {
		if err := s.checkPause(ctx, host); err != nil {
			return err
		}
		return s.checkLease(ctx)
	}
	if last, ok := s.turns.Load(host); ok {
		if err := sleepUntil(ctx, last.(time.Time).Add(gap)); err != nil {
			return err
		}
	}
	for {
		turn, err := s.awaitBooking(ctx, host, gap)
		if err != nil {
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

// booking is how long it is until a turn, and until the end of the host's pause.
type booking struct{ wait, pause time.Duration }

// awaitBooking books a turn, sleeps until it, and returns when it began.
func (s *site) awaitBooking(ctx context.Context, host string, gap time.Duration) (time.Time, error) {
	bookings := sqlrow.Table[booking]{Targets: func(b *booking) []any { return []any{&b.wait, &b.pause} }}
	booked, err := sqlrow.Collect(ctx, s.session, bookings,
		`INSERT INTO hiddenweb.hosts AS h VALUES ($1, clock_timestamp(), $2) ON CONFLICT (name) DO UPDATE SET token = $2,
			turn = greatest(clock_timestamp(), h.turn + CASE h.token WHEN $2 THEN $3::interval ELSE $4::interval END)
		RETURNING turn - clock_timestamp(), `+pauseLeft, host, s.token, gap, gap+turnSlack)
	b := sqlrow.First(booked)
	turn := time.Now().Add(b.wait)
	if err == nil {
		err = sleepUntil(ctx, turn)
	}
	if err == nil && (b.wait > 0 || b.pause > 0) { // a pause may begin or end during the sleep
		err = s.checkPause(ctx, host)
	}
	return turn, err
}

func (s *site) checkPause(ctx context.Context, host string) error {
	left, err := sqlrow.Collect(ctx, s.session, sqlrow.Column[time.Duration](""), `SELECT `+pauseLeft, host)
	if sqlrow.First(left) > 0 {
		return store.Paused{Left: left[0]}
	}
	return err
}

func sleepUntil(ctx context.Context, when time.Time) error {
	select {
	case <-time.After(time.Until(when)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
