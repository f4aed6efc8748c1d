package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	firstBackoff   = 50 * time.Millisecond
	longestBackoff = 2 * time.Second
	attemptTimeout = time.Minute     // a connection that went silent is given up for a new one
	lastPatience   = 2 * time.Second // once the caller has asked to stop
	remindEvery    = 15 * time.Second
)

// retry runs attempt, again while the database is out of reach. An attempt that failed may have
// committed, so it must be safe to repeat. Once stopping is closed, an outage is hardly waited for.
func (b *backend) retry(ctx context.Context, stopping <-chan struct{}, attempt func(context.Context) error) error {
	patience, began := b.Patience, time.Now()
	for pause := firstBackoff; ; pause = min(2*pause, longestBackoff) {
		limited, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := attempt(limited)
		cancel()
		switch {
		case err == nil:
			if lasted := b.outage.end(); lasted > 0 {
				b.Logger.InfoContext(ctx, "database connection is back", "database", b.name, "after", lasted.Round(time.Millisecond))
			}
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case code(err) == codeDeadlock, code(err) == codeConflict:
		case !unreachable(err):
			return b.explain(err)
		default:
			var news bool
			if began, news = b.outage.note(); news {
				b.Logger.WarnContext(ctx, "database connection lost, retrying", "database", b.name, "for", b.Patience, "cause", briefly(err))
			}
		}
		if waited := time.Since(began); waited > patience {
			return b.explain(fmt.Errorf("gave up after trying for %v: %w", waited.Round(time.Second), briefly(err)))
		}
		select {
		case <-time.After(pause/2 + rand.N(pause/2)):
		case <-stopping:
			patience, stopping = min(patience, lastPatience), nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// unreachable reports whether an error is the connection's, or that of a server on its way up or down.
func unreachable(err error) bool {
	if state := code(err); state != "" {
		const connection, shutdown, tooManyClients, standby = "08", "57P", "53300", "25006"
		return strings.HasPrefix(state, connection) || strings.HasPrefix(state, shutdown) || state == tooManyClients || state == standby
	}
	_, network := errors.AsType[net.Error](err)
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	return network || connecting || pgconn.SafeToRetry(err) || errors.Is(err, pgconn.ErrConnClosed) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// outage lets the many operations that meet one outage log it, and wait for it, as one.
type outage struct {
	mu                    sync.Mutex
	began, failed, logged time.Time
}

// note records a failure, and reports when the outage began and whether it is time to log it.
func (o *outage) note() (began time.Time, news bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	if o.began.IsZero() || now.Sub(o.failed) > attemptTimeout+2*longestBackoff { // nobody was waiting for the last to end
		o.began, o.logged = now, time.Time{}
	}
	o.failed = now
	if news = now.Sub(o.logged) > remindEvery; news {
		o.logged = now
	}
	return o.began, news
}

// end records a success, and returns how long the outage lasted, or 0 if there was none.
func (o *outage) end() (lasted time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.began.IsZero() {
		lasted, o.began = time.Since(o.began), time.Time{}
	}
	return lasted
}
