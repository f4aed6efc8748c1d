package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// bytesPerTimeout is how much of a download must come within each Timeout. So a long body may take as
// long as it needs, while a site that sends a byte now and then cannot hold the crawl for ever.
const bytesPerTimeout = 256 << 10

// Download has a request's body passed on as a stream, so that it is never in memory. The site's answer
// decides that: one that is not wanted, or whose status is not 200, is read as any page is.
type Download struct {
	// MaxBytes replaces the client's limit on the body.
	MaxBytes int64
	// Conditions returns the headers, such as If-None-Match, to add for one address in a chain of redirects.
	Conditions func(url string) http.Header
	// Wants is shown an answer whose Body is only its first bytes.
	Wants func(head *Response) bool
	// Take reads the body of an answer that is wanted. If that is cut short, too slow or too large, a read
	// fails and so does the try, whatever Take returns. It is called again if the request is tried again.
	// Any other error of Take's ends the request, and is returned, wrapped.
	Take func(head *Response, body io.Reader) error
}

// timeLimit ends a request's context. That of a download can be paused and renewed.
type timeLimit struct {
	whole   time.Duration
	timer   *time.Timer // nil unless the request is for a download
	release func()
}

func (c *Client) withTimeLimit(ctx context.Context, h hop) (context.Context, *timeLimit) {
	if h.Download == nil {
		ctx, cancel := context.WithTimeout(ctx, c.opts.Timeout)
		return ctx, &timeLimit{release: cancel}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	timer := time.AfterFunc(c.opts.Timeout, func() { cancel(context.DeadlineExceeded) })
	return ctx, &timeLimit{whole: c.opts.Timeout, timer: timer, release: func() {
		timer.Stop()
		cancel(nil)
	}}
}

// stream passes a body to the download, and returns once it has ended. stated is its length, or not above 0.
func (d *Download) stream(ctx context.Context, head *Response, source io.Reader, stated int64, limit *timeLimit) error {
	if stated > d.MaxBytes {
		return tooLarge(d.MaxBytes)
	}
	limit.timer.Stop()
	body := &streamedBody{ended: ctx.Err, source: source, stated: stated, maxBytes: d.MaxBytes, limit: limit, timeLeft: limit.whole}
	err := d.Take(head, body)
	if body.err != nil && !errors.Is(body.err, io.EOF) {
		return body.err
	}
	if err != nil {
		return hookError{err}
	}
	return nil
}

// streamedBody gives io.EOF only at the end of a whole body. The time limit runs only during its reads,
// so a slow disk is not held against the site.
type streamedBody struct {
	ended            func() error // the request's context
	source           io.Reader
	stated, maxBytes int64
	limit            *timeLimit

	read     int64
	timeLeft time.Duration // for the rest of these bytesPerTimeout
	err      error         // of the last read; no other follows it
}

func (b *streamedBody) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	began := time.Now()
	b.limit.timer.Reset(b.timeLeft)
	n, err := b.source.Read(p)
	b.limit.timer.Stop()
	b.timeLeft -= time.Since(began)
	if (b.read+int64(n))/bytesPerTimeout > b.read/bytesPerTimeout {
		b.timeLeft = b.limit.whole
	}
	b.read += int64(n)
	b.err = b.explain(err)
	return n, b.err
}

func (b *streamedBody) explain(err error) error {
	atEnd := errors.Is(err, io.EOF)
	switch {
	case b.ended() != nil: // even with no error: a body that was closed may seem to have ended
		return fmt.Errorf("%w of %v for each %d KiB", errSlowBody, b.limit.whole, bytesPerTimeout>>10)
	case b.read > b.maxBytes:
		return tooLarge(b.maxBytes)
	case atEnd && b.read < b.stated: // a caller's own fetcher may not check that
		return cutShort(b.read, io.ErrUnexpectedEOF)
	case err != nil && !atEnd:
		return cutShort(b.read, err)
	}
	return err
}
