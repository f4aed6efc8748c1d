package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/adapter/sqlite"
	"github.com/hiddenweb-go/hiddenweb/archive"
)

// storeFlag is where a crawl is kept, or empty.
type storeFlag string

func (f *storeFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "store", "", "the SQLite `file` that keeps a crawl and its records")
}

// openForWriting creates the store if need be. Without the flag it returns nil, which keeps a
// crawl in memory and may be closed like any other.
func (f *storeFlag) openForWriting(ctx context.Context) (*hiddenweb.Store, error) {
	if *f == "" {
		return nil, nil
	}
	return f.open(ctx, sqlite.Open)
}

// openForReading needs a store that exists. A crawl may be writing to it.
func (f *storeFlag) openForReading(ctx context.Context) (*hiddenweb.Store, error) {
	if *f == "" {
		return nil, usagef("--store is needed: the file that 'crawl --store' wrote")
	}
	return f.open(ctx, sqlite.OpenReadOnly)
}

func (f *storeFlag) open(ctx context.Context, openFile func(string) (*hiddenweb.Store, error)) (*hiddenweb.Store, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if scheme, _, ok := strings.Cut(string(*f), "://"); ok {
		return nil, usagef("--store takes a file's path, not a %s:// address", scheme)
	}
	return openFile(string(*f))
}

// read runs work on the store's archive.
func (f *storeFlag) read(ctx context.Context, work func(*archive.Archive) error) error {
	store, err := f.openForReading(ctx)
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
