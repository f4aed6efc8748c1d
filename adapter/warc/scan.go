package warc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/nlnwa/gowarc/v3"
)

// How a record begins, in a plain file and in a gzipped one as we write it.
const (
	plainStart  = "WARC/1."
	packedStart = "\x1f\x8b\x08\x00\x00\x00\x00\x00"
	recordEnd   = "\r\n\r\n"
)

func scanFile(f *os.File, visit func(gowarc.WarcRecord, int64) error) (whole int64, torn bool, err error) {
	info, err := f.Stat()
	if err != nil {
		return 0, false, err
	}
	if !info.Mode().IsRegular() {
		return 0, false, errors.New("it is not a regular file")
	}
	return scan(f, info.Size(), visit)
}

// scan checks every record's digests, and shows visit each with its offset. whole is where the last
// of them ends. If more follows, that is either the start of one record, as a killed writer leaves
// it, and then torn is set, or it is damage, which is an error.
func scan(source io.ReaderAt, size int64, visit func(gowarc.WarcRecord, int64) error) (whole int64, torn bool, _ error) {
	counted := &countingReader{Reader: io.NewSectionReader(source, 0, size)}
	in, reader := bufio.NewReader(counted), newUnmarshaler()
	for whole < size {
		record, _, _, err := reader.Unmarshal(in)
		if err == nil {
			err = errors.Join(visit(record, whole), record.Close())
		}
		switch {
		case err == nil:
			whole = counted.bytes - int64(in.Buffered())
		case counted.ended && isOneRecord(io.NewSectionReader(source, whole, size-whole)):
			return whole, true, nil
		case whole == 0:
			return 0, false, fmt.Errorf("it is not a WARC file, or is damaged at its start: %w", err)
		default:
			return 0, false, fmt.Errorf("it is damaged in the record at byte %d: %w", whole, err)
		}
	}
	return whole, false, nil
}

// isOneRecord reports whether a file's tail begins as a record does, and holds no other. A record
// whose length is damaged also runs into the end of the file, but over those that follow it.
func isOneRecord(tail *io.SectionReader) bool {
	head := make([]byte, len(packedStart))
	n, _ := tail.ReadAt(head, 0) // a short tail is judged by what there is of it
	begins := func(start string) bool { return bytes.HasPrefix([]byte(start), head[:min(n, len(start))]) }
	rest := bufio.NewReader(io.NewSectionReader(tail, 1, tail.Size()))
	switch {
	case n == 0:
		return false
	case begins(plainStart):
		return !contains(rest, recordEnd+plainStart)
	case begins(packedStart):
		return !contains(rest, packedStart)
	}
	return false
}

func contains(in *bufio.Reader, text string) bool {
	for {
		window, err := in.Peek(in.Size())
		if found := bytes.Contains(window, []byte(text)); found || err != nil {
			return found
		}
		_, _ = in.Discard(len(window) - len(text)) // those bytes are in the buffer
	}
}

type countingReader struct {
	io.Reader
	bytes int64
	ended bool // more was asked for than there is
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	c.ended = c.ended || n == 0 && errors.Is(err, io.EOF)
	return n, err
}
