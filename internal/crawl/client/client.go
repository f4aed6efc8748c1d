// Package client is a crawl's only way to a site. It decides whether a request may be sent, charges
// it to the budget, keeps the site's cookies, and notes the pages that failed.
package client

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// Terms are what a job allows. All of its sites' clients share them.
type Terms struct {
	Job       string  // its name
	Prepare   Prepare // may be nil
	Fetcher   *fetch.Client
	UserAgent string
	Jar       http.CookieJar // nil gives each site an empty one
	Logins    fetch.Logins
	Header    fetch.OwnHeader
	Secrets   secret.Keys
	Scope     func(url string) bool
	Allow     func(url string) bool // the caller's own filter; may be nil
	AllowPOST bool
	Spend     func(context.Context) error // takes one request from the budget
	Logger    *slog.Logger
	Parsing   Parsing

	blocked sync.Map // origins that have turned the crawl away
}

// Client makes the requests of one visit to a site. It is not safe for concurrent use.
type Client struct {
	Log *slog.Logger
	Jar http.CookieJar

	terms   *Terms
	site    string
	seed    bool              // the caller chose the site, so it is worth waiting for
	durable store.DurableSite // nil if nothing is kept
	step    *store.Step

	ownJar  *renewableJar // nil if the jar is the caller's
	session *session      // nil unless the caller prepares this site

	acting map[string]bool // addresses that pages have shown to act
	stated statedRequests
	copies copies

	requests, problems, deadLinks int
	fetched                       time.Time
	lastPage                      string // the address that was then fetched
}

// New returns a site's client, which adds problems to step.
func New(terms *Terms, site string, seed bool, step *store.Step) *Client {
	c := &Client{Log: terms.Logger.With("site", site), Jar: terms.Jar, terms: terms, site: site, seed: seed, step: step}
	if c.Jar == nil {
		c.ownJar = newRenewableJar()
		c.Jar = c.ownJar
	}
	if terms.Prepare != nil && seed { // the caller's password is not for sites that links lead to
		c.session = &session{due: true, addresses: map[string]bool{}}
	}
	return c
}

// Hold tells the client of the visit's current hold on its site, by which a Retry-After outlasts
// the process, and a cluster keeps one pace.
func (c *Client) Hold(site store.Site) { c.durable, _ = site.(store.DurableSite) }

// InCluster reports whether other processes may work on the job.
func (c *Client) InCluster() bool {
	_, shared := c.durable.(store.SharedSite)
	return shared
}

// Resume counts the problems of an earlier visit against the site's limit.
func (c *Client) Resume(problems int) { c.problems = problems }

// Requests is how many requests the client has sent, with redirects and retries.
func (c *Client) Requests() int { return c.requests }

// Request is something to fetch, and why.
type Request struct {
	formmodel.Request
	Purpose Purpose
	Referer string
	Header  http.Header // of a page's script
	// Admit, if not nil, may object to the address and to each that it redirects to.
	Admit func(url string) error

	FormPage   bool  // the request loads a search form, and is no answer
	Waits      bool  // return a page that refreshes after a while, so that the caller can wait for that
	NoRedirect bool  // return a redirect as it is
	Binary     bool  // read the body even if it is no text
	FirstBytes int64 // if not 0, read this much of the body, whatever the job's limit

	Download *fetch.Download // if not nil, it may take the body as a stream

	validators func(url string) fetch.Validators
}

// Get is the request for an address.
func Get(url string) formmodel.Request {
	return formmodel.Request{Method: http.MethodGet, URL: weburl.WithoutFragment(url)}
}

// Do sends a request, if the gate lets it and each of its redirects through. Any status is an answer.
// [EndsVisit] and [Refused] tell what an error means.
func (c *Client) Do(ctx context.Context, r Request) (resp *fetch.Response, err error) {
	r.URL = c.terms.Secrets.Reveal(r.URL) // it may have come from the store
	ctx = secret.NewContext(ctx, c.terms.Secrets)
	if announced, ok := r.announced(); ok {
		return c.preflight(ctx, announced)
	}
	if err := c.checkMethod(r); err != nil {
		return nil, err
	}
	resp, err = c.sendUnlessSame(ctx, r)
	if err == nil && r.Purpose != Asset {
		c.fetched, c.lastPage = resp.Time, resp.URL
	}
	return resp, err
}

func (c *Client) send(ctx context.Context, r Request) (*fetch.Response, error) {
	if c.session != nil {
		return c.doInSession(ctx, r)
	}
	return c.terms.Fetcher.Do(ctx, c.request(r))
}

// Fetched is when the latest page was fetched. Scripts and style sheets, which come in any order, do not count.
func (c *Client) Fetched() time.Time { return c.fetched }

// Read is Do for a page that is of no use unless the site served it.
func (c *Client) Read(ctx context.Context, r Request) (*fetch.Response, error) {
	resp, err := c.Do(ctx, r)
	if err == nil && !Successful(resp.Status) {
		return nil, StatusError(resp.Status)
	}
	return resp, err
}

// Rules are the robots.txt rules for an address.
func (c *Client) Rules(ctx context.Context, url string) (*robots.Rules, error) {
	return c.terms.Fetcher.Rules(ctx, c.request(Request{Request: Get(url)}))
}

func (c *Client) request(r Request) fetch.Request {
	request := fetch.Request{
		Request: r.Request, Referer: r.Referer, Header: r.Header, NoRedirect: r.NoRedirect, Waits: r.Waits, Binary: r.Binary, FirstBytes: r.FirstBytes,
		Jar: c.Jar, Logins: c.terms.Logins, Own: c.terms.Header, Spend: c.spend, Patient: c.seed && !c.isForeignAsset(r),
		Admit: func(url string) error { return c.check(r, url) }, Download: r.Download, Validators: r.validators,
	}
	if c.durable != nil {
		request.Turn, request.Pause = c.turn, c.pause
	}
	return request
}

func (c *Client) turn(ctx context.Context, host string, gap time.Duration) error {
	err := c.durable.Turn(ctx, host, gap)
	if paused, ok := errors.AsType[store.Paused](err); ok {
		return fetch.Paused(paused.Left)
	}
	return fatalIfAny(err)
}

func (c *Client) pause(ctx context.Context, host string, d time.Duration) error {
	return fatalIfAny(c.durable.Pause(ctx, host, d))
}

func (c *Client) spend(ctx context.Context, _ string) error {
	if err := c.terms.Spend(ctx); err != nil {
		return fatal{err}
	}
	c.requests++
	return nil
}

// Problem notes a page that could not be read.
func (c *Client) Problem(ctx context.Context, url string, cause error) {
	url = weburl.Redact(url)
	c.Log.WarnContext(ctx, "page failed", "url", url, "cause", cause)
	if status, _ := errors.AsType[StatusError](cause); status == http.StatusNotFound || status == http.StatusGone {
		c.deadLinks++
		if c.deadLinks > store.MaxDeadLinks {
			return
		}
	}
	c.problems++
	if c.problems <= store.MaxProblems {
		c.step.Problems = append(c.step.Problems, store.Problem{Site: c.site, URL: url, Cause: cause.Error()})
	}
}

// Survive notes an error as a problem of the page at url, unless it ends the visit: then it returns it.
func (c *Client) Survive(ctx context.Context, url string, err error) error {
	end := EndsVisit(ctx, err)
	if err != nil && end == nil {
		c.Problem(ctx, url, err)
	}
	return end
}
