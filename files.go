package hiddenweb

import (
	"context"
	"io"

	"github.com/hiddenweb-go/hiddenweb/internal/folder"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// FileStore receives the documents that records link to, each as a stream, before the [Handler] gets its
// record. [Folder] returns one that saves them in a directory.
//
// Put is told the file's URL, Name and Type, and the path that it returns becomes the file's Path. The body
// ends in io.EOF only if the document is whole. After any other error, Put must keep nothing: the document
// is then a gap, or comes again. An error of Put's own ends the crawl. It is called for several sites at a time.
//
// A store may also have the method Has(context.Context, response.File) bool. A document that it no longer
// has is then fetched again when a record next links to it, though the site has not changed it.
type FileStore interface {
	Put(ctx context.Context, file response.File, body io.Reader) (path string, err error)
}

// Folder returns a [FileStore] that saves documents below a directory, which it makes if need be. A file's
// path comes from the hash of its content, such as "9f/9f86d0….pdf", and is given to it only when it is whole.
// Jobs and processes may share a folder. Nothing in it is ever deleted.
func Folder(path string) FileStore { return folder.Folder(path) }
