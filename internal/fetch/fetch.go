// Package fetch makes requests as a polite browser would, over any http.RoundTripper. It owns
// redirects, cookies, retries and limits, so that robots.txt, scope and pace hold on every hop.
package fetch

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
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

// Client keeps what all of an engine's crawls share: robots.txt files and each host's pace.
type Client struct{}

// New returns a client. It starts no goroutine.
func New(Options) *Client { panic("unbuilt") }

// NewTransport returns the default transport, which refuses to dial private addresses unless
// they are allowed.
func NewTransport(allowPrivate bool) *http.Transport { panic("unbuilt") }

// Request is one thing to fetch, and the terms on which its crawl allows it.
type Request struct {
	formmodel.Request
	Referer string
	Jar     http.CookieJar
	// Admit is asked about every hop's URL before anything else. Its error is returned, wrapped.
	Admit func(url string) error
	// Spend is called before every request that is sent, robots.txt and retries too. Its error is
	// returned, wrapped.
	Spend func(ctx context.Context, url string) error
}

// Response is the end of a chain of redirects.
type Response struct {
	URL    string
	Status int
	Header http.Header
	Body   []byte
}

// Errors that Do wraps.
var (
	ErrDisallowed = errors.New("robots.txt disallows it")
	ErrPrivate    = errors.New("it is a private address")
)

// Do fetches r. Any final status is a Response. A body that is cut short or too large is an error.
func (c *Client) Do(ctx context.Context, r Request) (*Response, error) { panic("unbuilt") }

// Rules returns the robots.txt rules for r's URL, fetching them on r's terms if need be.
func (c *Client) Rules(ctx context.Context, r Request) (*robots.Rules, error) { panic("unbuilt") }
