package sitemap

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// window is how much of a file is in memory at a time. No longer entry is read.
const window = 64 << 10

// stream is a sitemap's text, which may be a thousand times the size of its body.
type stream struct {
	*bufio.Reader
	source io.LimitedReader
	failed bool // the body is damaged from here on
}

// newStream unpacks a body and brings it to UTF-8.
func newStream(body []byte) (*stream, error) {
	var r io.Reader = bytes.NewReader(body)
	if bytes.HasPrefix(body, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(r)
		if err != nil {
			return nil, err
		}
		r = unpacked
	}
	s := &stream{source: io.LimitedReader{R: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), N: maxBytes}}
	s.Reader = bufio.NewReaderSize(&s.source, window)
	if _, err := s.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return s, nil
}

// ahead is the text that comes next: at least n bytes of it, unless it ends first.
func (s *stream) ahead(n int) []byte {
	text, err := s.Peek(max(n, s.Buffered()))
	s.failed = s.failed || err != nil && !errors.Is(err, io.EOF)
	return text
}

// whole reports whether the text ended where the file does.
func (s *stream) whole() bool { return !s.failed && s.source.N > 0 }

func (s *stream) skip(n int) { _, _ = s.Discard(n) } // they have been peeked at

// cut returns the text before the first place that find gives, and stops there. Text that is longer
// than the window comes back empty. overlap is the length of what find looks for.
func (s *stream) cut(overlap int, find func([]byte) int) (text []byte, found bool) {
	long := false
	for need := 1; ; {
		text = s.ahead(need)
		i := find(text)
		if found = i >= 0; found || len(text) < need {
			if found {
				text = text[:i]
			}
			if s.skip(len(text)); long {
				return nil, found
			}
			return text, found
		}
		if need = window; len(text) == window {
			long = true
			s.skip(window - overlap)
		}
	}
}

// before is cut at a mark. The text holds until the next call.
func (s *stream) before(mark string) (text []byte, found bool) {
	return s.cut(len(mark), func(text []byte) int { return bytes.Index(text, []byte(mark)) })
}

// take passes over a mark, if it comes next.
func (s *stream) take(mark string) bool {
	next := bytes.HasPrefix(s.ahead(len(mark)), []byte(mark))
	if next {
		s.skip(len(mark))
	}
	return next
}
