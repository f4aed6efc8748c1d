package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/hiddenweb-go/hiddenweb/robots"
)

const (
	sniffBytes = 512       // what http.DetectContentType looks at
	drainBytes = 8 << 10   // an unwanted body up to this size is read, to keep its connection
	pieceBytes = 500 << 10 // a body is read in pieces of this size, of which the first is reused
)

var errCoding = errors.New("the body is in a Content-Encoding that was not asked for")

// unpacker holds what reading a body needs, so that a page costs one allocation of its own size.
type unpacker struct {
	raw  bufio.Reader
	gzip gzip.Reader
	body bytes.Buffer
	// more is what follows a full body. Pieces spare a large page the copies of a growing buffer.
	more [][]byte
	size int64 // of both
}

var unpackers = sync.Pool{New: func() any { return new(unpacker) }}

// readBody returns the unpacked body, or nil if the hop has no use for it.
func (c *Client) readBody(resp *http.Response, h hop) ([]byte, error) {
	if !h.NoRedirect && isRedirect(resp.StatusCode, resp.Header) || h.robotsFile && !successful(resp.StatusCode) {
		if 0 < resp.ContentLength && resp.ContentLength <= drainBytes {
			_, _ = io.CopyN(io.Discard, resp.Body, drainBytes)
		}
		return nil, nil
	}
	u := unpackers.Get().(*unpacker)
	defer u.release()
	source, err := u.open(resp)
	if err != nil {
		return nil, err
	}
	limit := c.opts.MaxBytes
	if h.robotsFile {
		limit = robots.MaxBytes
	}
	ended, err := u.readTo(source, min(sniffBytes, limit))
	if err == nil && !h.Binary && plainlyBinary(resp.Header.Get("Content-Type"), u.body.Bytes()) {
		return nil, nil
	}
	if !ended && resp.ContentLength > limit && !h.robotsFile {
		return nil, tooLarge(limit)
	}
	if err == nil && !ended {
		ended, err = u.readTo(source, limit)
	}
	if err != nil {
		return nil, fmt.Errorf("the body was cut short after %d bytes: %w", u.size, err)
	}
	if !ended && !h.robotsFile { // the start of a robots.txt holds, however long the rest
		return nil, tooLarge(limit)
	}
	if len(u.more) > 0 {
		return bytes.Join(slices.Insert(u.more, 0, u.body.Bytes()), nil), nil
	}
	return bytes.Clone(u.body.Bytes()), nil
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: over the limit of %d bytes", ErrTooLarge, limit)
}

// open undoes the content coding. Like browsers, it passes over a name that is no coding at all.
func (u *unpacker) open(resp *http.Response) (io.Reader, error) {
	switch coding := strings.ToLower(strings.TrimSpace(resp.Header.Get("Content-Encoding"))); coding {
	case "br", "compress", "deflate", "zstd":
		return nil, fmt.Errorf("%w: %s", errCoding, coding)
	case "gzip", "x-gzip":
		resp.Header = resp.Header.Clone()
		resp.Header.Del("Content-Encoding")
		resp.Header.Del("Content-Length")
		u.raw.Reset(resp.Body)
		switch err := u.nextMember(); {
		case err == nil:
			return u, nil
		case errors.Is(err, io.EOF):
			return &u.raw, nil // it is empty, or a fetcher has unpacked it already
		default:
			return nil, fmt.Errorf("the body was cut short or is not gzip: %w", err)
		}
	}
	return resp.Body, nil
}

// nextMember starts on the gzip member that comes next. It returns io.EOF if none does.
func (u *unpacker) nextMember() error {
	if magic, err := u.raw.Peek(2); string(magic) != "\x1f\x8b" {
		return cmp.Or(err, io.EOF)
	}
	err := u.gzip.Reset(&u.raw)
	u.gzip.Multistream(false)
	return err
}

// Read unpacks gzip. Unlike gzip.Reader, it passes over stray bytes after the last member.
func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.gzip.Read(p)
	if errors.Is(err, io.EOF) {
		err = u.nextMember()
	}
	return n, err
}

// readTo reads until the body ends or is longer than size.
func (u *unpacker) readTo(source io.Reader, size int64) (ended bool, err error) {
	rest := &io.LimitedReader{R: source, N: max(size, size+1) - u.size}
	n, err := u.body.ReadFrom(io.LimitReader(rest, pieceBytes-u.size))
	for u.size += n; err == nil && rest.N > 0 && u.size == pieceBytes*int64(1+len(u.more)); u.size += n {
		piece := bytes.NewBuffer(make([]byte, 0, pieceBytes+bytes.MinRead))
		n, err = piece.ReadFrom(io.LimitReader(rest, pieceBytes))
		u.more = append(u.more, piece.Bytes())
	}
	return u.size <= size, err
}

func (u *unpacker) release() {
	u.body.Reset()
	u.raw.Reset(nil)
	u.more, u.size = nil, 0
	unpackers.Put(u)
}

// plainlyBinary needs the header and the first bytes to agree, as either alone can be wrong.
func plainlyBinary(contentType string, start []byte) bool {
	contentType = strings.ToLower(contentType)
	textual := slices.ContainsFunc([]string{"text/", "html", "/xml", "+xml", "json", "javascript"},
		func(mark string) bool { return strings.Contains(contentType, mark) })
	return !textual && !strings.HasPrefix(http.DetectContentType(start), "text/")
}

func successful(status int) bool { return status/100 == 2 }
