package main

import (
	"errors"
	"fmt"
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

// archiveFlags are the flags of the commands that read a store.
type archiveFlags struct {
	storeFlag
	name string
}

func (f *archiveFlags) add(cmd *cobra.Command) {
	f.storeFlag.add(cmd)
	cmd.Flags().StringVar(&f.name, "name", "", "only the jobs that were crawled under this `name` (default: all)")
}

// read runs work on the store's archive.
func (f *archiveFlags) read(cmd *cobra.Command, work func(*archive.Archive) error) (err error) {
	if err := checkName(cmd, f.name); err != nil {
		return err
	}
	store, err := f.openForReading(cmd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	stored := namedArchive(store, f.name)
	if f.name != "" {
		jobs, err := stored.Jobs(cmd.Context())
		if err != nil {
			return err
		}
		if len(jobs) == 0 {
			return fmt.Errorf("the store has no job named %q: 'hiddenweb jobs' lists those that it has", f.name)
		}
	}
	return work(stored)
}

// checkName refuses an empty --name, as from a script's unset variable, which would mix tenants' jobs.
func checkName(cmd *cobra.Command, name string) error {
	if name == "" && cmd.Flags().Changed("name") {
		return usagef("--name is empty: give a name, or leave the flag out")
	}
	return nil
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
