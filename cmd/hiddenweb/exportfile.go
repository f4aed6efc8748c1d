package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"
)

// writeOutput writes what was read from the store to a file, or to standard output if path is
// empty or "-". A file is replaced only once the new one is whole, and the store never.
func (f *storeFlag) writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(cmd.OutOrStdout())
	}
	if f.holds(path) {
		return usagef("%s is the store itself: write to another file", path)
	}
	old, err := os.Lstat(path)
	switch {
	case err != nil:
		return replaceFile(path, 0o666, write)
	case old.Mode().IsRegular():
		return replaceFile(path, old.Mode().Perm(), write)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666) // a link, pipe or device stays one
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// holds reports whether path is one of the files of the store's database.
func (f *storeFlag) holds(path string) bool {
	file, err := os.Stat(path)
	return err == nil && slices.ContainsFunc([]string{"", "-wal", "-shm"}, func(suffix string) bool {
		own, err := os.Stat(string(*f) + suffix)
		return err == nil && os.SameFile(file, own)
	})
}

func replaceFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	draft := path + "." + rand.Text()[:8] + ".new"
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}
