package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// file is a store's absolute path, without symbolic links, so that all its names share one lock.
//
// Only SQLite may open it: on Unix, closing any descriptor drops all of a process's locks on a file.
type file string

func locate(path string) (file, error) {
	if path == "" {
		return "", errors.New("the path is empty")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", fmt.Errorf("its folder is missing: %w", err)
		}
		return file(filepath.Join(folder, filepath.Base(path))), nil
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errors.New("it is a directory: name a file")
	case !info.Mode().IsRegular():
		return "", errNotStore
	}
	path, err = filepath.EvalSymlinks(path)
	return file(path), err
}

func (f file) exists() bool {
	_, err := os.Stat(string(f))
	return err == nil
}

// hasLog reports whether the file is in use, or was when its writer died.
func (f file) hasLog() bool { return (f + "-wal").exists() || (f + "-journal").exists() }

func (f file) connect(options string) (*sql.DB, error) {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(string(f)), "/") // a drive letter needs the slash too
	uri := url.URL{Scheme: "file", Path: path, RawQuery: options + "&_pragma=busy_timeout(10000)"}
	return sql.Open("sqlite", uri.String())
}

// connectReaders returns connections that change nothing. Where there is no log, mode rw lets SQLite
// remove the empty one that reading makes. Where there is one, that mode would fold it into the file.
func (f file) connectReaders() (*sql.DB, error) {
	if f.hasLog() {
		return f.connect("mode=ro")
	}
	return f.connect("mode=rw&_pragma=query_only(1)")
}

// version is the format of a store, or 0 for a file with nothing in it.
func (f file) version(ctx context.Context, db *sql.DB) (int, error) {
	var application, version, tables, pageSize int
	err := db.QueryRowContext(ctx, `SELECT application_id, user_version, page_size, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version, pragma_page_size`).Scan(&application, &version, &pageSize, &tables)
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(string(f))
	if err != nil {
		return 0, err
	}
	log, err := os.Stat(string(f) + "-wal")
	// SQLite overlooks a last page that is partial. After a full disk, the log has the rest of it.
	partial := info.Size()%int64(pageSize) != 0 && (err != nil || log.Size() == 0)
	// Nothing has marked the file or made a table in it, as when the first crawl was killed at once.
	blank := application == 0 && version == 0 && tables == 0
	switch latest := len(migrations()); {
	case blank && !partial:
		return 0, nil
	case application != applicationID:
		return 0, errNotStore
	case version > latest:
		return 0, fmt.Errorf("its format %d is newer than this program's, %d: upgrade hiddenweb", version, latest)
	case version < 1 || partial:
		return 0, errDamaged
	}
	return version, nil
}

// examine is version, with a check of every page.
func (f file) examine(ctx context.Context) (version int, err error) {
	db, err := f.connectReaders()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if version, err = f.version(ctx, db); err != nil {
		return 0, err
	}
	var finding string
	if err := db.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&finding); err != nil {
		return 0, err
	}
	if finding != "ok" {
		return 0, fmt.Errorf("%w: %s", errDamaged, strings.Join(strings.Fields(finding), " "))
	}
	return version, nil
}
