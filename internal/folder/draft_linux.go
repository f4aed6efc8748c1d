package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// namelessDraft is in no directory, so the kernel drops it if the process is killed.
type namelessDraft struct{ *os.File }

// newDraft falls back on a hidden file where there are no nameless ones, as on NFS, or no /proc to name them by.
func newDraft(folder string) (draft, error) {
	file, err := os.OpenFile(folder, os.O_WRONLY|unix.O_TMPFILE, fileMode)
	if err != nil {
		return newHiddenDraft(folder)
	}
	d := namelessDraft{file}
	if _, err := os.Stat(d.handle()); err != nil {
		_ = d.Close() // nothing was written
		return newHiddenDraft(folder)
	}
	return d, nil
}

func (d namelessDraft) handle() string { return fmt.Sprint("/proc/self/fd/", d.Fd()) }

func (d namelessDraft) publish(path string) error {
	// A link replaces nothing, and what is there has been found to be damaged.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := unix.Linkat(unix.AT_FDCWD, d.handle(), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
	if err != nil && !errors.Is(err, fs.ErrExist) { // another process may just have saved the same
		return &fs.PathError{Op: "link", Path: path, Err: err}
	}
	return nil
}
