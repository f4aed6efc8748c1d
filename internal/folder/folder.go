// Package folder saves documents in a directory, each under the hash of its content.
//
// A file is written where no reader looks, and gets its name only when it is whole and on the disk. No part
// of that name comes from a site. Several processes may share a folder.
package folder

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/hiddenweb-go/hiddenweb/response"
)

// The umask narrows these, as it does for any program's output.
const (
	folderMode = 0o777
	fileMode   = 0o666
)

// Folder is a directory's path. It is made when the first document comes.
type Folder string

// draft is a file that has no name of its own yet.
type draft interface {
	io.WriteCloser // closing it drops what has not been published
	Sync() error
	// publish gives it a name in one step.
	publish(path string) error
}

// Put saves a document, and returns its path within the folder, such as "9f/9f86d0….pdf".
func (f Folder) Put(ctx context.Context, file response.File, body io.Reader) (string, error) {
	if err := f.Make(); err != nil {
		return "", err
	}
	d, err := newDraft(string(f))
	if err != nil {
		return "", err
	}
	return f.save(ctx, d, file, body)
}

// Make creates the folder, unless it is there.
func (f Folder) Make() error { return os.MkdirAll(string(f), folderMode) }

func (f Folder) save(ctx context.Context, d draft, file response.File, body io.Reader) (_ string, err error) {
	defer func() { err = errors.Join(err, d.Close()) }()
	hash := sha256.New()
	if file.Bytes, err = io.Copy(io.MultiWriter(d, hash), body); err != nil {
		return "", err
	}
	sum := hex.EncodeToString(hash.Sum(nil))
	// The first two digits name a subfolder, since file systems slow down with very many names in one.
	if file.Path = sum[:2] + "/" + sum + extensions[file.Type]; f.Has(ctx, file) {
		return file.Path, nil
	}
	if err := errors.Join(d.Sync(), os.MkdirAll(filepath.Dir(f.pathOf(file)), folderMode)); err != nil {
		return "", err
	}
	return file.Path, d.publish(f.pathOf(file))
}

// Has reports whether a file that was saved is still there, at its size.
func (f Folder) Has(_ context.Context, file response.File) bool {
	info, err := os.Stat(f.pathOf(file))
	return err == nil && info.Mode().IsRegular() && info.Size() == file.Bytes
}

func (f Folder) pathOf(file response.File) string {
	return filepath.Join(string(f), filepath.FromSlash(file.Path))
}

// extensions are by media type. The mime package's differ from one machine to the next, and would let a
// site give its file the extension of a program. A type that is not here gets none.
var extensions = map[string]string{
	"application/pdf": ".pdf", "application/rtf": ".rtf", "text/rtf": ".rtf", "application/epub+zip": ".epub",
	"application/zip": ".zip", "application/x-zip-compressed": ".zip", "application/gzip": ".gz", "application/x-gzip": ".gz",
	"application/json": ".json", "application/xml": ".xml", "text/xml": ".xml", "text/plain": ".txt", "text/csv": ".csv",
	"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/tiff": ".tif", "image/webp": ".webp",
	"audio/mpeg": ".mp3", "video/mp4": ".mp4",

	"application/msword": ".doc", "application/vnd.ms-excel": ".xls", "application/vnd.ms-powerpoint": ".ppt",

	"application/vnd.oasis.opendocument.text":                                   ".odt",
	"application/vnd.oasis.opendocument.spreadsheet":                            ".ods",
	"application/vnd.openxmlformats-officedocument.wordprocessingml.document":   ".docx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":         ".xlsx",
	"application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
}
