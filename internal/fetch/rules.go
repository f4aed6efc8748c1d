package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/polite"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

const (
	rulesLife = 24 * time.Hour

	// An unavailable robots.txt is left alone for a while, which doubles each time.
	firstClosure = 5 * time.Second
	maxClosure   = 10 * time.Minute
	patience     = 10 * time.Second // the longest closure that is sat out
)

var errRobotsStatus = errors.New("the server answered")

// rules returns the rules for the hop's origin: the policy's, the cached ones, or fresh ones.
func (c *Client) rules(ctx context.Context, h hop) (*robots.Rules, error) {
	if c.opts.Robots != nil {
		rules, err := c.opts.Robots(ctx, h.origin())
		if err != nil {
			return nil, fmt.Errorf("robots policy: %w", err)
		}
		if rules != nil {
			return rules, nil
		}
	}
	o := c.origins.get(c.rulesKey(h))
	select {
	case o.lock <- struct{}{}:
		defer func() { <-o.lock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for due := !c.Now().Before(o.expires) || o.failedForAnother(c); ; due = true {
		if due {
			rules, err := c.fetchRules(ctx, h)
			if _, byHook := errors.AsType[hookError](err); byHook || err != nil && ctx.Err() != nil {
				return nil, err // this caller's own trouble: the next one asks for itself
			}
			o.store(rules, err, c.Now())
			o.askedBy = c
		}
		if !h.Patient || !o.mayReopen() {
			return o.rules, o.err
		}
		if err := c.sleep(ctx, time.Until(o.expires)); err != nil {
			return nil, err
		}
	}
}

// rulesKey names the hop's robots.txt in the cache. A site may show the file only to those who log
// in, so what one crawl got without a login says nothing to another that has one. And the rules
// are those for one user agent.
func (c *Client) rulesKey(h hop) string {
	key := h.origin() + " " + c.opts.UserAgent
	if user := h.login(); user != nil {
		return user.String() + "@" + key
	}
	return key
}

// failedForAnother reports whether the file never reached some other client, whose own transport
// may be to blame.
func (o *origin) failedForAnother(c *Client) bool {
	return o.err != nil && o.askedBy != c && !errors.Is(o.err, errRobotsStatus)
}

// mayReopen reports whether a closed origin is worth waiting for: its server is there, and has not
// been failing for long.
func (o *origin) mayReopen() bool {
	return errors.Is(o.err, errRobotsStatus) && o.closure <= patience
}

func (o *origin) store(rules *robots.Rules, err error, now time.Time) {
	o.rules, o.err = rules, err
	if err == nil {
		o.closure, o.expires = 0, now.Add(rulesLife)
		return
	}
	if !errors.Is(err, ErrPrivate) {
		o.err = fmt.Errorf("%w: %w", ErrRobotsUnavailable, err)
	}
	o.closure = min(max(2*o.closure, firstClosure), maxClosure)
	o.expires = now.Add(o.closure)
}

// fetchRules reads the robots.txt of the page's origin, wherever it redirects, as RFC 9309 says.
func (c *Client) fetchRules(ctx context.Context, page hop) (*robots.Rules, error) {
	url, err := weburl.Resolve(page.URL, "/robots.txt")
	if err != nil {
		return nil, err
	}
	// All crawls share the file, so it is fetched with none's cookies.
	file := hop{robotsFile: true, Request: Request{
		Jar: NewJar(), Logins: page.Logins, Own: page.Own, Binary: true, FirstBytes: polite.MaxRobotsBytes,
		Turn: page.Turn, Pause: page.Pause, Spend: page.Spend,
	}}
	file.Method, file.URL = http.MethodGet, url
	resp, err := follow(file, func(h hop) (*Response, error) { return c.sendWithRetries(ctx, h) })
	fileBytes := 0
	if err == nil {
		fileBytes = len(resp.Body)
	}
	c.origins.weigh(c.rulesKey(page), fileBytes)
	switch {
	case errors.Is(err, ErrRedirects):
		return &robots.Rules{}, nil // counts as no file
	case err != nil:
		return nil, err
	case successful(resp.Status):
		return robots.Parse(resp.Body, c.opts.UserAgent), nil
	case resp.Status == http.StatusTooManyRequests, resp.Status >= http.StatusInternalServerError:
		return nil, fmt.Errorf("%w %d %s", errRobotsStatus, resp.Status, http.StatusText(resp.Status))
	}
	return &robots.Rules{}, nil
}
