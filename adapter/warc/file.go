package warc

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/nlnwa/gowarc/v3"
)

// bufferBytes lets most exchanges reach the file in one write, which a kill does not tear.
const bufferBytes = 1 << 20

// file is a WARC file that is being appended to. It is safe for concurrent use.
type file struct {
	mu     sync.Mutex
	disk   *os.File
	buffer *bufio.Writer
	packer *gzip.Writer // nil for a plain file
	err    error        // the first failure; nothing is written after it
}

// openFile creates a file, or checks one and drops the half record that a kill may have left at its end.
func openFile(path string) (*file, error) {
	disk, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	whole, torn, err := scanFile(disk, func(gowarc.WarcRecord, int64) error { return nil })
	if err == nil && torn {
		err = os.Truncate(path, whole) // by name, as Windows does not cut a file that is open for appending
	}
	if err != nil {
		return nil, errors.Join(err, disk.Close())
	}
	f := &file{disk: disk, buffer: bufio.NewWriterSize(disk, bufferBytes)}
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		f.packer = gzip.NewWriter(nil)
	}
	return f, nil
}

// draft is a record that is being written. gowarc keeps what is past a megabyte in a temporary file.
type draft struct {
	gowarc.WarcRecordBuilder
	id string
}

func newDraft(kind gowarc.RecordType, contentType string, at time.Time) draft {
	id, _ := uuid.NewRandomFromReader(rand.Reader) // that reader never fails
	d := draft{newBuilder(kind), "<" + id.URN() + ">"}
	d.AddWarcHeader(gowarc.WarcRecordID, d.id)
	d.AddWarcHeaderTime(gowarc.WarcDate, at.UTC())
	d.AddWarcHeader(gowarc.ContentType, contentType)
	return d
}

// write adds records to the file, next to each other, and releases them.
func (f *file) write(drafts ...draft) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, d := range drafts {
		if f.err == nil {
			f.err = f.put(d)
		}
		_ = d.Close() // it only removes a temporary file
	}
	if f.err == nil {
		f.err = f.buffer.Flush()
	}
	return f.err
}

// put gives each record a gzip member of its own, so that a reader can begin at any.
func (f *file) put(d draft) error {
	record, _, err := d.Build()
	if err != nil {
		return err
	}
	var out io.Writer = f.buffer
	if f.packer != nil {
		f.packer.Reset(f.buffer)
		out = f.packer
	}
	if _, _, err := gowarc.NewMarshaler().Marshal(out, record, 0); err != nil || f.packer == nil {
		return err
	}
	return f.packer.Close()
}

// fail stops the writing, if err is not nil, and returns why it has stopped, if it has.
func (f *file) fail(err error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.err = cmp.Or(f.err, err)
	return f.err
}

func (f *file) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := cmp.Or(f.err, f.disk.Close())
	f.err = cmp.Or(err, os.ErrClosed)
	return err
}
