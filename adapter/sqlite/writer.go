package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlrow"
)

// writer is the one connection that changes a store.
type writer struct {
	mu         sync.Mutex
	db         *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
}

func newWriter(ctx context.Context, f file) (*writer, error) {
	db, err := f.connect("mode=rwc")
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	w := &writer{db: db, conn: conn, statements: map[string]*sql.Stmt{}}
	if err := w.configure(); err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

// configure sets up the write-ahead log. With it, commits that are not synced survive any crash of the
// process. A power cut may lose the last of them, but leaves the file sound.
func (w *writer) configure() error {
	t := tx{writer: w}
	var mode string
	if t.get(into(&mode), `PRAGMA journal_mode`) && mode != "wal" {
		// The switch writes one page. Without a journal on disk, a kill leaves nothing to roll back.
		t.exec(`PRAGMA journal_mode = MEMORY`)
		if t.get(into(&mode), `PRAGMA journal_mode = WAL`) && mode != "wal" {
			return errors.New("its file system cannot hold a write-ahead log: use a local disk")
		}
	}
	t.exec(`PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA journal_size_limit = 33554432; PRAGMA temp_store = MEMORY`)
	return t.err
}

func (w *writer) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	// Closing folds the log into the file only if nobody is reading. If this fails too, the log stays.
	_, _ = w.conn.ExecContext(context.Background(), `PRAGMA wal_checkpoint(TRUNCATE)`)
	var err error
	for _, statement := range w.statements {
		err = errors.Join(err, statement.Close())
	}
	clear(w.statements)
	_ = w.conn.Close() // fails only if it is closed already
	return errors.Join(err, w.db.Close())
}

// transact keeps all that body does, or none of it. It takes no context: a write is short, and a
// crawl that is being stopped still has its last step to keep.
func (w *writer) transact(body func(*tx)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	t := &tx{writer: w}
	t.exec(`BEGIN IMMEDIATE`)
	body(t)
	t.exec(`COMMIT`)
	if t.err != nil {
		(&tx{writer: w}).exec(`ROLLBACK`) // fails if SQLite has rolled back by itself
		return t.err
	}
	for _, f := range t.onCommit {
		f()
	}
	return nil
}

// tx is a transaction. After its first error it does nothing more.
type tx struct {
	writer   *writer
	err      error
	onCommit []func()
}

// afterwards runs f if the transaction commits, before any other begins. Memory thus follows the file.
func (t *tx) afterwards(f func()) { t.onCommit = append(t.onCommit, f) }

func (t *tx) prepare(query string) *sql.Stmt {
	if t.err != nil {
		return nil
	}
	statement := t.writer.statements[query]
	if statement == nil {
		if statement, t.err = t.writer.conn.PrepareContext(context.Background(), query); t.err != nil {
			return nil
		}
		t.writer.statements[query] = statement
	}
	return statement
}

// exec returns the rowid of the last row that was inserted.
func (t *tx) exec(query string, args ...any) (inserted int64) {
	statement := t.prepare(query)
	if statement == nil {
		return 0
	}
	var result sql.Result
	if result, t.err = statement.Exec(args...); t.err == nil {
		inserted, t.err = result.LastInsertId()
	}
	return inserted
}

// query passes the rows of a query to read.
func (t *tx) query(read func(sqlrow.Rows) error, query string, args ...any) {
	statement := t.prepare(query)
	if statement == nil {
		return
	}
	var rows *sql.Rows
	if rows, t.err = statement.Query(args...); t.err == nil {
		t.err = errors.Join(read(rows), rows.Err(), rows.Close())
	}
}

// get reads a query's one row into columns, and reports whether there was one.
func (t *tx) get(columns []any, query string, args ...any) (found bool) {
	t.query(eachRow(func(rows sqlrow.Rows) error {
		found = true
		return rows.Scan(columns...)
	}), query, args...)
	return found && t.err == nil
}

func into(columns ...any) []any { return columns }
