package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/polite"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// firstBackoff doubles with each try. The host's pace, and so its Retry-After, holds as well.
const firstBackoff = 250 * time.Millisecond

// How often a GET is tried in all, by what went wrong.
const (
	triesWhenBusy    = 5 // the host said to come back
	triesWhenBroken  = 3
	triesWhenTimeout = 2 // each one costs the whole time limit
)

// sendWithRetries sends one hop, and again while that may help. Only a GET or a preflight is repeated.
func (c *Client) sendWithRetries(ctx context.Context, h hop) (*Response, error) {
	for try := 1; ; try++ {
		if err := c.awaitTurn(ctx, h); err != nil {
			return nil, err
		}
		resp, err := c.send(ctx, h)
		if err != nil && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if h.Method != http.MethodGet && h.Method != http.MethodOptions || try >= tries(resp, err) {
			return resp, err
		}
		if !h.Secret {
			c.opts.Logger.DebugContext(ctx, "trying again", "url", weburl.Split(h.URL).Origin()+weburl.Split(h.URL).Path, "tries", try, "error", err)
		}
		if err := c.sleep(ctx, firstBackoff<<(try-1)); err != nil {
			return nil, err
		}
	}
}

// hookError comes from a caller's Turn, Pause, Spend or Take, and so says nothing about the site.
type hookError struct{ error }

func (e hookError) Unwrap() error { return e.error }

// awaitTurn returns when the host's pace and the caller's hooks let the hop be sent.
func (c *Client) awaitTurn(ctx context.Context, h hop) error {
	host := weburl.Split(h.URL).Host
	ready := func(gap time.Duration) error {
		if h.Turn != nil && !c.Replays() {
			if err := h.Turn(ctx, host, gap); err != nil {
				return hookError{err}
			}
		}
		if h.Spend != nil {
			if err := h.Spend(ctx, h.URL); err != nil {
				return hookError{err}
			}
		}
		return nil
	}
	if c.Replays() {
		return cmp.Or(ctx.Err(), ready(0))
	}
	for {
		err := c.pacer.Wait(ctx, host, max(h.crawlDelay, c.longerDelay), ready)
		left, paused := errors.AsType[Paused](err)
		if !paused {
			return err
		}
		c.pacer.Pause(host, time.Duration(left))
	}
}

// passOnPause tells the caller of an answer's Retry-After.
func (c *Client) passOnPause(ctx context.Context, h hop, resp *http.Response) error {
	if d := polite.RetryAfter(resp); d > 0 && h.Pause != nil && !c.Replays() {
		if err := h.Pause(context.WithoutCancel(ctx), weburl.Split(h.URL).Host, d); err != nil {
			return hookError{err}
		}
	}
	return nil
}

// tries is how often in all a GET with this outcome is worth sending.
func tries(resp *Response, err error) int {
	if err != nil {
		return triesAfterError(err)
	}
	switch resp.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return triesWhenBusy
	case http.StatusNotImplemented, http.StatusHTTPVersionNotSupported:
		return 1
	}
	if resp.Status >= http.StatusInternalServerError {
		return triesWhenBroken
	}
	return 1
}

func triesAfterError(err error) int {
	if _, byHook := errors.AsType[hookError](err); byHook {
		return 1
	}
	if failure, ok := errors.AsType[Failure](err); ok {
		return failure.Tries
	}
	for _, lasting := range []error{ErrPrivate, ErrTooLarge, errSlowBody, errCoding} {
		if errors.Is(err, lasting) {
			return 1
		}
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return 1
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return 1
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() || errors.Is(err, errNoAnswer) {
		return triesWhenTimeout
	}
	return triesWhenBroken
}
