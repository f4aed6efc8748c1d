// Package fetch makes requests as a polite browser would, over any http.RoundTripper. It owns
// redirects, cookies, retries and limits, so that robots.txt, scope and pace hold on every hop.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/polite"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// Options configure a Client. Every one but Robots must be set.
type Options struct {
	Transport http.RoundTripper
	UserAgent string
	Delay     time.Duration // the least gap between requests to a host; 0 for none
	Robots    robots.Policy // nil reads each origin's robots.txt
	Timeout   time.Duration // for one request, body included
	MaxBytes  int64         // of one body, unpacked
	Logger    *slog.Logger
}

// Client keeps what all of an engine's crawls share: robots.txt files and each host's pace. It is
// safe for concurrent use.
type Client struct {
	opts    Options
	pacer   *polite.Pacer
	origins *origins
	// longerDelay is this client's own gap, where the pacer is that of a quicker one.
	longerDelay time.Duration
}

// New returns a client. It starts no goroutine.
func New(opts Options) *Client {
	return &Client{opts: opts, pacer: &polite.Pacer{Delay: opts.Delay}, origins: &origins{byName: map[string]*origin{}}}
}

// With returns a client with other options, which shares c's pace and robots.txt files. Its Delay
// holds only if it is the longer.
func (c *Client) With(opts Options) *Client {
	derived := *c
	if derived.opts = opts; opts.Delay > c.opts.Delay {
		derived.longerDelay = opts.Delay
	}
	return &derived
}

// Request is one thing to fetch, and the terms on which its crawl allows it. Only URL must be set.
type Request struct {
	formmodel.Request
	Referer string // the page that leads here; as much of it is sent as a browser would
	Jar     http.CookieJar
	// Header is sent too, until a redirect leaves the origin. It cannot replace the user agent.
	Header http.Header
	// NoRedirect returns a redirect or a refreshing page as it is.
	NoRedirect bool
	// Waits has a page that refreshes after a while returned as it is, so that the caller can wait for that.
	Waits bool
	// Binary has the body read even if it is an image, a PDF, an archive or the like.
	Binary bool
	// FirstBytes, if not 0, replaces the client's limit on the body. A longer one is no error: it
	// is cut one byte past this, by which a reader can tell.
	FirstBytes int64
	// Download, if not nil, may take the body as a stream.
	Download *Download
	// Validators, if not nil, gives those of the caller's copy of the page at one hop's address, or none.
	Validators func(url string) Validators
	// Patient waits a while for a robots.txt that is failing, and asks for it again.
	Patient bool
	// Secret keeps the URL out of the log.
	Secret bool

	// Logins are sent to their origins, by basic authentication.
	Logins Logins
	// Own is sent to its origins, in place of any other header of the same name.
	Own OwnHeader
	// Admit is asked about every hop's URL before anything else, but not about robots.txt. Its
	// error is returned, wrapped.
	Admit func(url string) error
	// Turn is awaited before every request that is sent, after this client's own pace, with the gap
	// that the host is due. Its error is returned, wrapped, unless it is [Paused].
	Turn func(ctx context.Context, host string, gap time.Duration) error
	// Pause is told of a Retry-After as soon as it arrives, even if the context has ended. Its error
	// is returned, wrapped.
	Pause func(ctx context.Context, host string, d time.Duration) error
	// Spend is called before every request that is sent, robots.txt and retries too. Its error is
	// returned, wrapped.
	Spend func(ctx context.Context, url string) error
}

// Paused is how a Turn says that the host has a Retry-After with this long to go. The client treats
// it as one that it met itself.
type Paused time.Duration

func (p Paused) Error() string { return fmt.Sprint("the host is paused for ", time.Duration(p)) }

// Response is the end of a chain of redirects.
type Response struct {
	URL    string // without a fragment
	Status int
	Header http.Header
	Body   []byte    // unpacked; nil if it is plainly binary and was not asked for
	Time   time.Time // when it was requested, on the fetcher's clock
	// Streamed says that the body went to the request's Download, and is not here.
	Streamed bool
}

// Errors that Do wraps, besides [robots.ErrLongWait].
var (
	ErrDisallowed = errors.New("robots.txt disallows it")
	// ErrRobotsUnavailable closes an origin for now. Its file is asked for again after a while.
	ErrRobotsUnavailable = errors.New("robots.txt could not be read, so nothing there may be fetched for now")
	ErrPrivate           = errors.New("it is a private address")
	ErrTooLarge          = errors.New("the body is too large")
	ErrRedirects         = errors.New("too many redirects")
)

// Do fetches r. Any final status is a Response. A body that is cut short or too large is an error.
func (c *Client) Do(ctx context.Context, r Request) (*Response, error) {
	first, err := firstHop(r)
	if err != nil {
		return nil, err
	}
	resp, err := follow(first, func(h hop) (*Response, error) {
		if h.Admit != nil {
			if err := h.Admit(h.URL); err != nil {
				return nil, err
			}
		}
		rules, err := c.rules(ctx, h)
		if err != nil {
			return nil, err
		}
		if !rules.Allowed(h.URL) {
			return nil, ErrDisallowed
		}
		h.crawlDelay = rules.CrawlDelay()
		return c.sendWithRetries(ctx, h)
	})
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", first.Method, weburl.Redact(first.URL), err)
	}
	return resp, nil
}

// Rules returns the robots.txt rules for r's URL, fetching them on r's terms if need be.
func (c *Client) Rules(ctx context.Context, r Request) (*robots.Rules, error) {
	h, err := firstHop(r)
	if err != nil {
		return nil, err
	}
	rules, err := c.rules(ctx, h)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", h.origin(), err)
	}
	return rules, nil
}
