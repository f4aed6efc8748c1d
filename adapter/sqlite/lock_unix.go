//go:build unix

package sqlite

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// lock takes a lock that the system drops when the process ends, however that happens.
func lock(path string) (io.Closer, error) {
	for {
		f, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o666)
		if err != nil {
			return nil, err
		}
		if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
			_ = f.Close()
			if errors.Is(err, syscall.EWOULDBLOCK) {
				return nil, errInUse
			}
			return nil, fmt.Errorf("locking %s: %w", path, err)
		}
		held, err := f.Stat()
		if err != nil {
			return nil, errors.Join(err, f.Close())
		}
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return lockFile{f}, nil
		}
		_ = f.Close() // its last holder removed it meanwhile
	}
}

type lockFile struct{ file *os.File }

func (l lockFile) Close() error {
	_ = os.Remove(l.file.Name()) // one that is left does no harm
	return l.file.Close()
}

// writable asks without opening the file, which would drop SQLite's locks on it.
func writable(path string) bool {
	const write = 2 // W_OK
	return syscall.Access(path, write) == nil
}
