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
	patience, began, failed := b.Patience, time.Now(), false
	for pause := firstBackoff; ; pause = min(2*pause, longestBackoff) {
		limited, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := attempt(limited)
		cancel()
		switch {
		case err == nil:
			if lasted := b.outage.end(failed); lasted > 0 {
				b.Logger.InfoContext(ctx, "database connection is back", "database", b.name, "after", lasted.Round(time.Millisecond))
			}
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case code(err) == codeDeadlock, code(err) == codeConflict:
		case !unreachable(err):
			return b.explain(err)
		default:
			readOnly := code(err) == codeReadOnly
			if readOnly {
				b.dropConnections()
			}
			since, news := b.outage.note(readOnly)
			// Another operation's success may have ended an outage that goes on for this one.
			if !failed || since.Before(began) {
				began, failed = since, true
			}
			if news {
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

// dropConnections has every operation connect anew. After a failover, old connections stay open to a
// server that can only be read, while new ones reach the server that has taken over.
func (b *backend) dropConnections() {
	b.pool.Reset()
	b.resets.Add(1)
}

// unreachable reports whether an error is the connection's, or that of a server on its way up or down.
func unreachable(err error) bool {
	if state := code(err); state != "" {
		return isPassingState(state)
	}
	if _, ofNetwork := errors.AsType[net.Error](err); ofNetwork {
		return true
	}
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting {
		return true
	}
	if pgconn.SafeToRetry(err) { // it failed before anything was sent
		return true
	}
	// The server hung up without a word, as it does when it is killed.
	return errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// isPassingState reports whether a SQLSTATE tells of the server's condition, and not of our statement.
func isPassingState(state string) bool {
	const connectionClass, shutdownClass, tooManyClients = "08", "57P", "53300"
	if strings.HasPrefix(state, connectionClass) || strings.HasPrefix(state, shutdownClass) {
		return true
	}
	// A server is read-only in a failover, until it takes over or new connections go to the one that has.
	return state == tooManyClients || state == codeReadOnly
}

// outage lets the many operations that meet one outage log it, and wait for it, as one.
type outage struct {
	mu                    sync.Mutex
	began, failed, logged time.Time
	readOnly              bool // the last failure was a write to a server that still answers reads
}

// note records a failure, and reports when the outage began and whether it is time to log it.
func (o *outage) note(readOnly bool) (began time.Time, news bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	if o.began.IsZero() || now.Sub(o.failed) > attemptTimeout+2*longestBackoff { // nobody was waiting for the last to end
		o.began, o.logged = now, time.Time{}
	}
	o.failed, o.readOnly = now, readOnly
	if news = now.Sub(o.logged) > remindEvery; news {
		o.logged = now
	}
	return o.began, news
}

// end records a success, and returns how long the outage lasted, or 0 if there was none. While the
// server is read-only, reads succeed, so only the success of an operation that had failed is the end.
func (o *outage) end(hadFailed bool) (lasted time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.began.IsZero() && (hadFailed || !o.readOnly) {
		lasted, o.began = time.Since(o.began), time.Time{}
	}
	return lasted
}
