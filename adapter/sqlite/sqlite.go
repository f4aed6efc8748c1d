// Package sqlite keeps crawls in one file, with no server and no cgo. A crawl that is given the store
// carries on after any crash, and package archive searches, exports and reports on it.
//
//	store, err := sqlite.Open("crawl.db")
//	if err != nil {
//		return err
//	}
//	defer store.Close()
//	engine, err := hiddenweb.New(hiddenweb.Config{Store: store})
//
// While a store is open, and after a crash, files ending in -wal, -shm and -lock stand beside it. The
// first holds the latest commits: move or copy it with the store. The file must be on a local disk.
// Its tables are described in docs/schema.md.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"sync"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/store/sqlread"
)

// Open opens the store at path for crawling and reading, and creates it if need be. A store has one
// such writer at a time, which any number of jobs can share. Open reads the whole file to check it. It
// leaves untouched one that is not a store, is damaged or has a newer format.
func Open(path string) (*hiddenweb.Store, error) { return open(path, (*backend).openWriter) }

// OpenReadOnly opens an existing store for reading. A crawl may be writing to it, in this process or
// another. Damage inside the file is reported by the read that meets it.
func OpenReadOnly(path string) (*hiddenweb.Store, error) { return open(path, (*backend).openReader) }

// backend implements [store.Backend].
type backend struct {
	sqlread.Reader
	dialect *sqlread.Dialect // of the file's format

	path    string // as the caller gave it, for errors
	file    file
	readers *sql.DB // nil for a guest
	writer  *writer // nil if read-only
	lock    io.Closer

	openJobs sync.Map // a set of keys
}

func open(path string, connect func(*backend, context.Context, file) error) (*hiddenweb.Store, error) {
	b := &backend{path: path}
	f, err := locate(path)
	if err == nil {
		b.file = f
		err = connect(b, context.Background(), f)
	}
	if err != nil {
		return nil, errors.Join(b.explain(err), b.Close())
	}
	return store.Wrap(b), nil
}

func (b *backend) openWriter(ctx context.Context, f file) (err error) {
	if b.lock, err = lock(string(f) + "-lock"); err != nil {
		return err
	}
	f.clearGuestsLog()
	version := 0
	if f.exists() {
		if version, err = f.examine(ctx); err != nil {
			return err
		}
	}
	if b.writer, err = newWriter(ctx, f); err != nil {
		return err
	}
	if err = migrate(b.writer, version, migrations()); err != nil {
		return err
	}
	b.readAs(len(migrations()))
	b.readers, err = f.connectReaders()
	return err
}

func (b *backend) openReader(ctx context.Context, f file) (err error) {
	if !f.exists() {
		return errMissing
	}
	if !f.admitsOnlyGuests() {
		if b.readers, err = f.connectReaders(); err != nil {
			return err
		}
	}
	var version int
	readVersion := func(db *sql.DB) (err error) {
		version, err = f.version(ctx, db)
		return err
	}
	if err = b.read(readVersion); forbidden(err) && b.readers != nil { // permissions do not tell all on every system
		_ = b.readers.Close()
		b.readers = nil
		err = b.read(readVersion)
	}
	switch {
	case err != nil:
		return err
	case version == 0:
		return errors.New("the file is empty: nothing has been crawled into it")
	}
	b.readAs(version)
	return nil
}

// readAs sets the format in which the file is read.
func (b *backend) readAs(format int) {
	b.dialect = newDialect(b, format)
	b.Reader = sqlread.New(b, b.dialect)
}

// Close closes the writer last, which thus removes the log.
func (b *backend) Close() error {
	var err error
	if b.readers != nil {
		err = b.readers.Close()
	}
	if b.writer != nil {
		err = errors.Join(err, b.writer.close())
	}
	if b.lock != nil {
		err = errors.Join(err, b.lock.Close())
		b.lock = nil
	}
	return b.explain(err)
}
