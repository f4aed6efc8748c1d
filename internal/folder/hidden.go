package folder

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// draftsFolder holds the files that are being written, where a file must have a name.
	draftsFolder = ".partial"
	// abandonedAfter is how long a draft goes unwritten before it is taken for that of a killed process.
	abandonedAfter = time.Hour
)

// hiddenDraft is a draft in the drafts' folder.
type hiddenDraft struct{ *os.File }

// newHiddenDraft also removes the drafts that were abandoned.
func newHiddenDraft(folder string) (draft, error) {
	drafts := filepath.Join(folder, draftsFolder)
	if err := os.MkdirAll(drafts, folderMode); err != nil {
		return nil, err
	}
	others, _ := os.ReadDir(drafts) // tidying is not worth failing for
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(drafts, other.Name()))
		}
	}
	file, err := os.OpenFile(filepath.Join(drafts, rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	return hiddenDraft{file}, err
}

func (d hiddenDraft) publish(path string) error {
	if err := d.File.Close(); err != nil { // Windows renames no file that is open
		return err
	}
	return os.Rename(d.Name(), path)
}

func (d hiddenDraft) Close() error {
	_ = d.File.Close() // it is closed already, or is about to go
	if err := os.Remove(d.Name()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
