package sqlite

// A guest is a reader that may not write the file or its folder. To read by SQLite's usual locks, it
// would have to make a log beside the file. Either it cannot, or it could not remove that log again,
// and the writer could not use it. So a guest connects anew for each query: through the log if a
// writer has made one, and otherwise to the file alone, which is then whole.

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
)

var errChanged = errors.New("a crawl began to write to it during the read: try again")

func (f file) admitsOnlyGuests() bool {
	return !writable(string(f)) || !writable(filepath.Dir(string(f)))
}

// readAsGuest calls read with a connection that lasts no longer.
func (f file) readAsGuest(read func(*sql.DB) error) error {
	before, err := os.Stat(string(f))
	if err != nil {
		return err
	}
	if f.hasLog() {
		err := f.readOnce("mode=ro", read)
		if !forbidden(err) || f.hasCommitsInLog() {
			return err
		}
		// The writer was just making its log, or removing it. No row has been read.
		if before, err = os.Stat(string(f)); err != nil {
			return err
		}
	}
	// This takes no lock. A writer that begins meanwhile changes only its log at first.
	err = f.readOnce("mode=ro&immutable=1", read)
	if after, statErr := os.Stat(string(f)); statErr == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		return errChanged
	}
	return err
}

func (f file) readOnce(options string, read func(*sql.DB) error) error {
	db, err := f.connect(options)
	if err != nil {
		return err
	}
	defer db.Close() //nolint:errcheck // only read
	return read(db)
}

func (f file) hasCommitsInLog() bool {
	log, err := os.Stat(string(f) + "-wal")
	return err == nil && log.Size() > 0 || (f + "-journal").exists()
}

// clearGuestsLog removes an empty log that the writer could not use, as other programs leave when they
// read a read-only file. The caller holds the writer's lock.
func (f file) clearGuestsLog() {
	for _, beside := range []file{f + "-wal", f + "-shm"} {
		isInTheWay := beside.exists() && !writable(string(beside))
		// Only the store's owner may clear up, and never at the cost of a commit.
		if isInTheWay && writable(string(f)) && !f.hasCommitsInLog() {
			_ = os.Remove(string(beside)) // if it stays, opening fails and says why
		}
	}
}
