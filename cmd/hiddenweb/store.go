package main

import (
	"errors"
	"log/slog"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/postgres"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
)

// storeFlag is where a crawl is kept: a file's path, a PostgreSQL URL, or empty. A URL may hold a
// password, so no message repeats it.
type storeFlag string

func (f *storeFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "store", "", "the SQLite `file`, or postgres:// URL, that keeps a crawl and its records")
}

// shared reports whether the store is one that a cluster works on.
func (f *storeFlag) shared() bool {
	return strings.HasPrefix(string(*f), "postgres://") || strings.HasPrefix(string(*f), "postgresql://")
}

// openForWriting creates the store if need be. Without the flag it returns nil, which keeps a
// crawl in memory and may be closed like any other.
func (f *storeFlag) openForWriting(cmd *cobra.Command) (*hiddenweb.Store, error) {
	if *f == "" {
		return nil, nil
	}
	return f.open(cmd, sqlite.Open)
}

// openForReading needs a store that exists. A crawl may be writing to it.
func (f *storeFlag) openForReading(cmd *cobra.Command) (*hiddenweb.Store, error) {
	if *f == "" {
		return nil, usagef("--store is needed: the file or database that 'crawl --store' wrote")
	}
	return f.open(cmd, sqlite.OpenReadOnly)
}

// notAPath matches what was meant as a database's address, and must not become a file's name.
var notAPath = regexp.MustCompile(`(?i)://|^\s*postgres(ql)?:|(^|\s)(host|dbname|password)\s*=`)

func (f *storeFlag) open(cmd *cobra.Command, openFile func(string) (*hiddenweb.Store, error)) (*hiddenweb.Store, error) {
	switch ctx := cmd.Context(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case f.shared():
		// Without --verbose too: a crawl that waits for its database would seem to hang.
		logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
		return postgres.Open(ctx, string(*f), postgres.Config{Logger: logger})
	case notAPath.MatchString(string(*f)):
		return nil, usagef("--store takes a file's path, or a URL like postgres://user@host/database")
	}
	return openFile(string(*f))
}

// read runs work on the store's archive.
func (f *storeFlag) read(cmd *cobra.Command, work func(*archive.Archive) error) error {
	store, err := f.openForReading(cmd)
	if err != nil {
		return err
	}
	return errors.Join(work(archive.New(store)), store.Close())
}

// filterFlags narrow the records that are read from a store.
type filterFlags struct {
	site   string
	fields []string
}

func (f *filterFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.site, "site", "", "only the records of this `site`, such as example.org")
	cmd.Flags().StringArrayVar(&f.fields, "field", nil, "only records with this field, as `name=value`; may be repeated")
}

func (f *filterFlags) filter() (archive.Filter, error) {
	filter := archive.Filter{Site: f.site, Fields: map[string]string{}}
	for _, field := range f.fields {
		name, value, ok := strings.Cut(field, "=")
		if !ok {
			return filter, usagef("--field %q is not like name=value", field)
		}
		if _, repeated := filter.Fields[name]; repeated {
			return filter, usagef("--field names %q twice, but a record has one value for it", name)
		}
		filter.Fields[name] = value
	}
	return filter, nil
}
