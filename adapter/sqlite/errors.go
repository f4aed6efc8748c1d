package sqlite

import (
	"errors"
	"fmt"
	"io/fs"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var (
	errMissing  = fmt.Errorf("%w: check the path, or crawl into it first", fs.ErrNotExist)
	errInUse    = errors.New("another crawl is writing to it: wait for that to end, or use another file")
	errNotStore = errors.New("the file is not a hiddenweb store")
	errDamaged  = errors.New("the file is damaged or cut short: restore a copy, or crawl into a new one")
	errReadOnly = errors.New("it was opened read-only")
)

// explain names the store in an error, and says what SQLite's code means for the caller.
func (b *backend) explain(err error) error {
	if err == nil {
		return nil
	}
	switch resultCode(err) {
	case codes.SQLITE_NOTADB:
		err = errNotStore
	case codes.SQLITE_CORRUPT:
		err = fmt.Errorf("%w: %w", errDamaged, err)
	case codes.SQLITE_FULL, codes.SQLITE_IOERR:
		err = fmt.Errorf("the disk is full or failing; what was committed is kept, and the job can resume: %w", err)
	case codes.SQLITE_BUSY:
		err = fmt.Errorf("another program has it locked: %w", err)
	}
	if forbidden(err) {
		err = fmt.Errorf("check the permissions of the file and its folder: %w", err)
	}
	return fmt.Errorf("store %s: %w", b.path, err)
}

func forbidden(err error) bool {
	code := resultCode(err)
	return code == codes.SQLITE_CANTOPEN || code == codes.SQLITE_READONLY || errors.Is(err, fs.ErrPermission)
}

// resultCode is SQLite's primary code for an error, or 0.
func resultCode(err error) int {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}
