package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// lockWait lets the server notice that a job's last opener has just died.
const lockWait = time.Second

// openerLock shows that a job's opener lives. It is an advisory lock on a connection of its own, so
// it ends the moment the process does.
type openerLock struct {
	backend *backend
	key     string // the job's
	conn    *pgx.Conn
	held    bool
	resets  int64 // the backend's, when conn was made
}

// take connects and takes the lock, as far as that is needed. held is false if another has it.
func (l *openerLock) take(ctx context.Context) (err error) {
	resets := l.backend.resets.Load()
	if l.conn != nil && l.resets != resets { // it may lead to a server that another has taken over from
		hangUp(l.conn)
	}
	if l.conn == nil || l.conn.IsClosed() {
		l.held, l.resets = false, resets
		if l.conn, err = l.backend.connect(ctx); err != nil {
			return err
		}
	}
	if l.held {
		return nil
	}
	if err := l.checkOwnSession(ctx); err != nil {
		return err
	}
	return l.conn.QueryRow(ctx, `SELECT pg_try_advisory_lock(hashtextextended($1, $2)) FROM hiddenweb.watch_client(false)`,
		l.key, lockSpace).Scan(&l.held)
}

// checkOwnSession refuses a connection whose session on the server changes, or is another's too. A
// lock that was taken there would outlast this process, and keep nobody out who shares the session.
func (l *openerLock) checkOwnSession(ctx context.Context) error {
	var sessions [3]int
	for i, query := range []func(context.Context, string, ...any) pgx.Row{l.conn.QueryRow, l.conn.QueryRow, l.backend.pool.QueryRow} {
		if err := query(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&sessions[i]); err != nil {
			return err
		}
	}
	if ours, again, others := sessions[0], sessions[1], sessions[2]; ours != again || ours == others {
		return errPooler
	}
	return nil
}

// await takes the lock, or returns errRunning.
func (l *openerLock) await(ctx context.Context) error {
	for deadline := time.Now().Add(lockWait); time.Now().Before(deadline); {
		if err := l.take(ctx); err != nil || l.held {
			return err
		}
		if err := sleepUntil(ctx, time.Now().Add(lockWait/20)); err != nil {
			return err
		}
	}
	return errRunning
}

// release stops the job, if this opener still has it, and gives up the lock. The job's settings go too,
// since they hold its seeds' passwords.
func (l *openerLock) release(opener string) {
	if l.conn == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), lastPatience)
	defer cancel()
	// If this fails, workers go on as they would had we died.
	_, _ = l.conn.Exec(ctx, `UPDATE hiddenweb.jobs SET active = false, settings = NULL WHERE key = $1 AND opener = $2`, l.key, opener)
	if l.held { // a pooler may keep the session, and need not reset it
		_, _ = l.conn.Exec(ctx, `SELECT pg_advisory_unlock(hashtextextended($1, $2))`, l.key, lockSpace)
	}
	hangUp(l.conn)
	l.conn = nil
}
