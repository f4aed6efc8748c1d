package client

import (
	"context"
	"errors"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// sender hands requests to the job's fetcher, with all that the fetcher needs of this visit: its cookies, its gate,
// its budget, and the store through which its pace is kept.
type sender struct {
	terms   *Terms
	gate    *gate
	cookies *cookies
	seed    bool              // the caller chose the site, so it is worth waiting for
	durable store.DurableSite // nil if nothing is kept

	requests int
}

// InCluster reports whether other processes may work on the job.
func (s *sender) InCluster() bool {
	_, shared := s.durable.(store.SharedSite)
	return shared
}

// Requests is how many requests the client has sent, with redirects and retries.
func (s *sender) Requests() int { return s.requests }

func (s *sender) send(ctx context.Context, r Request) (*fetch.Response, error) {
	return s.terms.Fetcher.Do(ctx, s.request(r))
}

// Rules are the robots.txt rules for an address.
func (s *sender) Rules(ctx context.Context, url string) (*robots.Rules, error) {
	return s.terms.Fetcher.Rules(ctx, s.request(Request{Request: Get(url)}))
}

func (s *sender) request(r Request) fetch.Request {
	request := fetch.Request{
		Request: r.Request, Referer: r.Referer, Header: r.Header, NoRedirect: r.NoRedirect, Waits: r.Waits, Binary: r.Binary, FirstBytes: r.FirstBytes,
		Jar: s.cookies.Jar, Logins: s.terms.Logins, Own: s.terms.Header, Spend: s.spend, Patient: s.seed && !s.gate.isForeignAsset(r),
		Admit: func(url string) error { return s.gate.check(r, url) }, Download: r.Download, Validators: r.validators,
	}
	if s.durable != nil {
		request.Turn, request.Pause = s.turn, s.pause
	}
	return request
}

func (s *sender) turn(ctx context.Context, host string, gap time.Duration) error {
	err := s.durable.Turn(ctx, host, gap)
	if paused, ok := errors.AsType[store.Paused](err); ok {
		return fetch.Paused(paused.Left)
	}
	return fatalIfAny(err)
}

func (s *sender) pause(ctx context.Context, host string, d time.Duration) error {
	return fatalIfAny(s.durable.Pause(ctx, host, d))
}

func (s *sender) spend(ctx context.Context, _ string) error {
	if err := s.terms.Spend(ctx); err != nil {
		return fatal{err}
	}
	s.requests++
	return nil
}
