// Package client is a crawl's only way to a site. It decides whether a request may be sent, charges
// it to the budget, keeps the site's cookies, and notes the pages that failed.
package client

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/secret"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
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
//
// A request goes through its parts in this order: copies may make it conditional, the session signs in first if
// that is due, and the sender has the gate approve each hop. Each part has a file of its own.
type Client struct {
	Log *slog.Logger

	*gate       // what may be sent
	*cookies    // the jar, and what in a request belongs to this visitor alone
	*sender     // the budget and the pace
	*copies     // pages that have not changed since the last run
	*pageReader // a page's links and forms
	*problemLog // the pages that failed

	session *session // nil unless the caller prepares this site
	secrets secret.Keys
	fetched time.Time
}

// New returns a site's client, which adds problems to step.
func New(terms *Terms, site string, seed bool, step *store.Step) *Client {
	c := &Client{Log: terms.Logger.With("site", site), gate: &gate{terms: terms}, cookies: newCookies(terms.Jar), secrets: terms.Secrets}
	c.problemLog = &problemLog{log: c.Log, site: site, step: step}
	c.sender = &sender{terms: terms, gate: c.gate, cookies: c.cookies, seed: seed}
	c.pageReader = &pageReader{terms: terms, gate: c.gate, problems: c.problemLog}
	send := c.send
	if terms.Prepare != nil && seed { // the caller's password is not for sites that links lead to
		c.session = &session{terms: terms, site: site, log: c.Log, sender: c.sender, pages: c.pageReader, due: true, addresses: map[string]bool{}}
		send = c.session.send
	}
	c.copies = &copies{next: send, cookies: c.cookies, secrets: terms.Secrets, step: step}
	return c
}

// Hold tells the client of the visit's current hold on its site, by which a Retry-After outlasts
// the process, and a cluster keeps one pace.
func (c *Client) Hold(site store.Site) {
	durable, _ := site.(store.DurableSite)
	c.sender.durable, c.copies.durable = durable, durable
}

// Renew begins a fresh HTTP session: the site's cookies are dropped, unless the jar is the caller's,
// and Prepare runs before the next request.
func (c *Client) Renew() {
	c.stopSeekingCopies() // the point is to see what the site shows now
	c.dropCookies()
	if c.session != nil {
		c.session.due = true
	}
}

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
	r.URL = c.secrets.Reveal(r.URL) // it may have come from the store
	ctx = secret.NewContext(ctx, c.secrets)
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
