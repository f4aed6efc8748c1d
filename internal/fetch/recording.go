package fetch

// What a fetcher that records exchanges, or replays them, has to tell the client: when an exchange
// took place, and how one failed. With those, a replay takes the same course as its recording.

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// Recording is a fetcher that answers from the past. No site is behind it, so nothing waits for one.
type Recording interface {
	http.RoundTripper
	// ReplayTime is how far the replay has come, on the clock of the crawl that was recorded.
	ReplayTime() time.Time
}

// Replays reports whether the client's fetcher is a [Recording].
func (c *Client) Replays() bool {
	_, ok := c.opts.Transport.(Recording)
	return ok
}

// Now is the time on the fetcher's clock.
func (c *Client) Now() time.Time {
	if recording, ok := c.opts.Transport.(Recording); ok {
		return recording.ReplayTime()
	}
	return time.Now()
}

// sleep waits, unless this is a replay.
func (c *Client) sleep(ctx context.Context, d time.Duration) error {
	if c.Replays() {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type timeKey struct{}

// SetTime lets a RoundTrip say when its exchange took place, which becomes [Response.Time]. It goes
// by the request's context, and so passes through any fetcher that wraps this one.
func SetTime(req *http.Request, at time.Time) {
	if slot, ok := req.Context().Value(timeKey{}).(*time.Time); ok {
		*slot = at
	}
}

// Failure is an error of a fetcher that says itself whether to try again.
type Failure struct {
	Cause error
	Tries int // how often in all a GET that fails so is sent
}

func (f Failure) Error() string { return f.Cause.Error() }
func (f Failure) Unwrap() error { return f.Cause }

// AsFailure is what the client makes of an error of a request, or of its body if it was answered.
// ctx is the request's. ok is false if the crawl itself called the request off.
func AsFailure(ctx context.Context, err error, answered bool) (_ Failure, ok bool) {
	timedOut := errors.Is(ctx.Err(), context.DeadlineExceeded) || errors.Is(context.Cause(ctx), context.DeadlineExceeded)
	switch {
	case timedOut && answered:
		err = errSlowBody
	case timedOut:
		err = errNoAnswer
	case errors.Is(context.Cause(ctx), errDropped):
		err = errDropped
	case ctx.Err() != nil:
		return Failure{}, false
	}
	return Failure{Cause: err, Tries: triesAfterError(err)}, true
}
