package postgres

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// Codes of errors: those that the function fence raises, and PostgreSQL's own.
const (
	codeRepeated    = "HW001"
	codeLost        = "HW002"
	codeDeadlock    = "40P01"
	codeConflict    = "40001"
	codeReadOnly    = "25006"
	codeLockTimeout = "55P03"
	// A prepared statement is there already, or is gone: the connection is not the one it was.
	codeStatementExists  = "42P05"
	codeStatementMissing = "26000"
)

var (
	errLost     = errors.New("the site's lease ran out, and it has gone to another worker")
	errRunning  = errors.New("the same job is already running: to add a process to it, start a worker")
	errPooler   = errors.New("its connections are shared, as by PgBouncer in transaction mode: connect to the server itself, or in session mode")
	errReopened = errors.New("another process has opened the same job, and now gets its results")
)

// explain names the database in an error.
func (b *backend) explain(err error) error {
	if err == nil {
		return nil
	}
	if code(err) == codeStatementExists || code(err) == codeStatementMissing {
		err = fmt.Errorf("%w: %w", errPooler, err)
	}
	return fmt.Errorf("postgres %s: %w", b.name, briefly(err))
}

// briefly reduces a failure to connect to its cause. The driver lists every attempt, and so begins
// with a refusal of TLS when it is the password that is wrong.
func briefly(err error) error {
	failed, ok := err.(*pgconn.ConnectError) //nolint:errorlint // a wrapper's words are kept
	if !ok {
		return err
	}
	if sent, ok := errors.AsType[*pgconn.PgError](failed); ok {
		return sent
	}
	if dial, ok := errors.AsType[*net.OpError](failed); ok && dial.Op == "dial" && len(failed.Config.Fallbacks) <= 1 {
		return fmt.Errorf("no server answers: %w", dial)
	}
	return err
}

// code is the SQLSTATE of an error that the server sent, or empty.
func code(err error) string {
	if sent, ok := errors.AsType[*pgconn.PgError](err); ok {
		return sent.Code
	}
	return ""
}

// spillsPassword reports whether a URL has an @ where the password should have ended, as when that
// holds a bare / or ?. It may parse even so, with pieces of the password as its host or database,
// which errors name.
func spillsPassword(address string) bool {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return false
	}
	end := strings.IndexAny(rest, "/?#@")
	if end < 0 {
		return false
	}
	if rest[end] == '@' {
		rest = rest[end+1:]
	}
	// An option's value may hold one, as in ?user=me@example.org.
	path, options, _ := strings.Cut(rest, "?")
	firstName, _, _ := strings.Cut(options, "=")
	return strings.Contains(path+firstName, "@")
}
