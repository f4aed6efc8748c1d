package robots

import (
	"context"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/polite"
)

// ErrLongWait is wrapped by [Pacer.Wait] when a host asks for more than ten minutes' wait.
var ErrLongWait = polite.ErrLongWait

// Pacer keeps a least gap between the starts of requests to each host, and widens it while the
// host struggles. Call Wait before each request, and Observe after it. It is safe for concurrent
// use, starts no goroutine and forgets idle hosts.
type Pacer struct{ pacer polite.Pacer }

// NewPacer returns a pacer whose least gap is delay. With 0, a healthy host gets no gap.
func NewPacer(delay time.Duration) *Pacer { return &Pacer{pacer: polite.Pacer{Delay: delay}} }

// Wait returns when a request to the host may start. host is a name without a port, and crawlDelay
// is what its robots.txt asks for: see [Rules.CrawlDelay].
//
// ready, if not nil, is called last, with the gap in force, and may call the request off with an
// error. The gap to the next request counts from its return, so however long it takes, requests
// do not bunch up.
func (p *Pacer) Wait(ctx context.Context, host string, crawlDelay time.Duration, ready func(gap time.Duration) error) error {
	return p.pacer.Wait(ctx, host, crawlDelay, ready)
}

// Observe learns from what a RoundTripper returned for a request to the host, and how long that
// took. A 429, a 503, a timeout or an unusually slow answer slows the pace, other answers restore
// it, and Retry-After holds back every request to the host.
func (p *Pacer) Observe(host string, took time.Duration, resp *http.Response, err error) {
	p.pacer.Observe(host, took, resp, err)
}
