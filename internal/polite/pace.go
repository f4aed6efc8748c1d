package polite

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	maxWait     = 10 * time.Minute // the longest Crawl-delay or Retry-After that is sat out
	maxPause    = 24 * time.Hour   // the longest that a Retry-After is remembered
	forgetAfter = 2 * maxWait      // how long an idle host is remembered

	// A struggling host gets a penalty on top of its gap, doubled by each failure and halved by
	// each good answer.
	minPenalty = 100 * time.Millisecond
	maxPenalty = 30 * time.Second

	// An answer is a sign of strain if it is slow both outright and for that host.
	slowAnswer     = time.Second
	slowFactor     = 4
	maxSlowPenalty = 5 * time.Second
)

// ErrLongWait is wrapped by [Pacer.Wait] when a host asks for more than ten minutes' wait.
var ErrLongWait = errors.New("more than the 10 minutes that a crawl will wait")

// Pacer keeps a least gap between the starts of requests to each host, and widens it while the
// host struggles. It is safe for concurrent use, starts no goroutine and forgets idle hosts.
type Pacer struct {
	Delay time.Duration // the least gap; with 0, a healthy host gets none

	mu    sync.Mutex // guards the hosts' fields too
	hosts map[string]*host
	swept time.Time
}

type host struct {
	turn       chan struct{} // held by the request that is next
	limiter    *rate.Limiter // of one token, spent at each start
	used       time.Time
	started    time.Time     // of the last request
	crawlDelay time.Duration // of the last request's origin
	notBefore  time.Time     // by Retry-After
	penalty    time.Duration
	penalized  time.Time
	latency    time.Duration // a moving average
}

// Wait returns when a request to the host may start. host is a name without a port, and crawlDelay
// is what the origin's robots.txt asks for.
//
// ready, if not nil, is called last, with the gap in force, and may call the request off with an
// error. The gap to the next request counts from its return, so however long it takes, requests
// do not bunch up.
func (p *Pacer) Wait(ctx context.Context, host string, crawlDelay time.Duration, ready func(gap time.Duration) error) error {
	if crawlDelay > maxWait {
		return fmt.Errorf("%s has a Crawl-delay of %v: %w", host, crawlDelay, ErrLongWait)
	}
	h := p.host(host)
	select {
	case h.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	release := sync.OnceFunc(func() { <-h.turn })
	defer release()

	// The wait is worked out again after each sleep, as answers that came meanwhile may extend it.
	gap, wait := p.due(h, crawlDelay)
	for ; wait > 0; gap, wait = p.due(h, crawlDelay) {
		if wait > max(maxWait, gap+time.Second) {
			return fmt.Errorf("%s sent a Retry-After with %v still to go: %w", host, wait.Round(time.Second), ErrLongWait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if gap == 0 {
		release() // with no gap to keep, requests need not get ready one by one
	}
	if ready != nil {
		if err := ready(gap); err != nil {
			return err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	h.started, h.crawlDelay = time.Now(), crawlDelay
	h.limiter.AllowN(h.started, 1)
	return nil
}

// due returns the gap in force for the host, and how much longer its next request has to wait.
func (p *Pacer) due(h *host, crawlDelay time.Duration) (gap, wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	h.used = now
	gap = max(p.Delay, crawlDelay, h.crawlDelay) + h.penalty
	// The rate is backdated, so that a gap learned since the last start already holds. It is kept
	// finite, because an unlimited limiter would not record that start.
	h.limiter.SetLimitAt(h.started, rate.Every(max(gap, time.Nanosecond)))
	refill := time.Duration(math.Ceil((1 - h.limiter.TokensAt(now)) * float64(gap)))
	return gap, max(refill, h.notBefore.Sub(now))
}

// Observe learns from what a RoundTripper returned for a request to the host, and how long that
// took. A 429, a 503, a timeout or an unusually slow answer slows the pace, other answers restore
// it, and Retry-After holds back every request to the host.
func (p *Pacer) Observe(host string, took time.Duration, resp *http.Response, err error) {
	var netErr net.Error
	if err != nil && (!errors.As(err, &netErr) || !netErr.Timeout()) {
		return // says nothing of the host's load
	}
	h := p.host(host)
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if err == nil {
		h.pause(RetryAfter(resp))
	}
	if now.Add(-took).Before(h.penalized) {
		return // it was sent at the old pace, which has been answered for
	}
	if err != nil || resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable {
		h.penalty, h.penalized = min(max(2*h.penalty, p.Delay, minPenalty), maxPenalty), now
		return
	}
	h.answered(took)
}

// Pause holds back every request to the host for d, as a Retry-After does. It is for one that
// another process met, or an earlier run.
func (p *Pacer) Pause(host string, d time.Duration) {
	h := p.host(host)
	p.mu.Lock()
	defer p.mu.Unlock()
	h.pause(d)
}

func (h *host) pause(d time.Duration) {
	if until := time.Now().Add(d); until.After(h.notBefore) {
		h.notBefore = until
	}
}

// RetryAfter is how long an answer asks that its host be left alone, up to a day, or 0.
func RetryAfter(resp *http.Response) time.Duration {
	if resp.StatusCode < http.StatusMultipleChoices {
		return 0
	}
	return min(max(retryAfter(resp.Header, time.Now()), 0), maxPause)
}

// answered eases the penalty, unless the answer shows strain. A host that is always slow shows none.
func (h *host) answered(took time.Duration) {
	if h.latency == 0 {
		h.latency = took
	}
	if h.penalty /= 2; h.penalty < minPenalty/4 {
		h.penalty = 0
	}
	if took > slowAnswer && took > slowFactor*h.latency {
		h.penalty = max(h.penalty, min(took/2, maxSlowPenalty))
	}
	h.latency += (took - h.latency) / 4
}

// retryAfter reads the header as seconds, or as a date on the server's own clock.
func retryAfter(header http.Header, now time.Time) time.Duration {
	value := strings.TrimSpace(header.Get("Retry-After"))
	if value == "" {
		return 0
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return Seconds(value)
	}
	if date, err := http.ParseTime(header.Get("Date")); err == nil {
		now = date
	}
	return until.Sub(now)
}

// host finds or makes a host's state, and now and then drops that of idle hosts.
func (p *Pacer) host(name string) *host {
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Sub(p.swept) > time.Minute {
		p.swept = now
		maps.DeleteFunc(p.hosts, func(_ string, h *host) bool {
			return now.Sub(h.used) > forgetAfter+p.Delay && now.After(h.notBefore) && len(h.turn) == 0
		})
	}
	h := p.hosts[name]
	if h == nil {
		h = &host{turn: make(chan struct{}, 1), limiter: rate.NewLimiter(rate.Inf, 1)}
		if p.hosts == nil {
			p.hosts = map[string]*host{}
		}
		p.hosts[strings.Clone(name)] = h
	}
	h.used = now
	return h
}
