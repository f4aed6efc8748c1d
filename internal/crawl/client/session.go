package client

// With a Prepare function, the caller signs in before a site's first request, and again whenever the
// site shows that the session is lost. A page is then fetched again here. An answer is not, since its
// token or its paging may have gone with the session: see [Client.SessionLost].

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// maxFutileSignIns is how often in a visit a page may ask for a login and then stay closed. After that,
// such pages are taken to be closed to the account, which too many sign-ins could get locked.
const maxFutileSignIns = 3

var errClosedPage = errors.New("it asks for a login, though Config.Prepare has run")

// passwordBox matches as in <input type="password">.
var passwordBox = regexp.MustCompile(`(?i)type\s*=\s*["']?password`)

// session is the state of a visit's signing in.
type session struct {
	due       bool            // Prepare is to run before the next request
	onTrial   bool            // it ran again because of an answer, and no answer has got through since
	futile    int             // times that it ran again for a page in vain
	addresses map[string]bool // that it has asked for, without their queries
}

// SessionLost is shown each answer. It reports whether this one is a login wall that signing in again
// may open; if so, that is done before the next request. A second wall in a row stands.
func (c *Client) SessionLost(resp *fetch.Response, j response.Judgement) bool {
	s := c.session
	switch {
	case s == nil:
		return false
	case !isLoginWall(resp, j):
		s.onTrial = s.onTrial && j.Stale
		return false
	case s.onTrial:
		return false
	}
	s.due, s.onTrial = true, true
	return true
}

// isLoginWall tells a request to sign in from a ban or a CAPTCHA, which signing in must not be tried on.
func isLoginWall(resp *fetch.Response, j response.Judgement) bool {
	if j.Cause == response.LoginWall || resp.Status == http.StatusUnauthorized {
		return true
	}
	return (j.Stale || resp.Status == http.StatusForbidden) && passwordBox.Match(resp.Body)
}

// doInSession is Do, with a second try for a request that the site turned away for want of a login.
func (c *Client) doInSession(ctx context.Context, r Request) (*fetch.Response, error) {
	s := c.session
	resp, walled, err := c.tryInSession(ctx, r)
	if walled && s.futile < maxFutileSignIns {
		s.due = true
		if resp, walled, err = c.tryInSession(ctx, r); walled {
			s.futile++
		}
	}
	if walled && err == nil && resp.URL != r.URL {
		return nil, errClosedPage // so that the login page is not read in its place
	}
	return resp, err
}

// tryInSession signs in if that is due, and sends a request. walled says that it met a login wall
// that no judge will be shown.
func (c *Client) tryInSession(ctx context.Context, r Request) (resp *fetch.Response, walled bool, err error) {
	s := c.session
	if s.due {
		if err := c.prepare(ctx); err != nil {
			return nil, false, err
		}
		s.due = false
	}
	request, last := c.request(r), r.URL
	admit := request.Admit
	request.Admit = func(url string) error {
		last = url
		return admit(url)
	}
	if resp, err = c.terms.Fetcher.Do(ctx, request); err != nil {
		// A sign-in service is often out of scope, so the redirect to it is all that shows.
		return nil, last != r.URL && Refused(err) && s.addresses[weburl.WithoutQuery(last)], err
	}
	isPage := r.Purpose == Link || r.Purpose == Seed || r.FormPage
	isSignInPage := last == r.URL && s.addresses[weburl.WithoutQuery(last)]
	return resp, isPage && !isSignInPage && !r.NoRedirect && c.showsLoginWall(ctx, r, resp), nil
}

func (c *Client) showsLoginWall(ctx context.Context, r Request, resp *fetch.Response) bool {
	sentToSignIn := resp.URL != r.URL && c.session.addresses[weburl.WithoutQuery(resp.URL)]
	if resp.Streamed {
		return false
	}
	if resp.Status != http.StatusUnauthorized && !sentToSignIn && !passwordBox.Match(resp.Body) {
		return false
	}
	j, err := c.judgePage(ctx, r.Request, resp)
	return err == nil && isLoginWall(resp, j)
}

// BarsTheWay reports whether a page is a login wall, a CAPTCHA or a ban.
func (c *Client) BarsTheWay(ctx context.Context, resp *fetch.Response) bool {
	j, err := c.judgePage(ctx, Get(resp.URL), resp)
	return err == nil && j.Verdict == response.Blocked
}

func (c *Client) judgePage(ctx context.Context, request formmodel.Request, resp *fetch.Response) (response.Judgement, error) {
	defer c.terms.Parsing.Enter(ctx, resp.Body)()
	return response.Judge{}.Judge(ctx, &response.Exchange{URL: resp.URL, Status: resp.Status, Header: resp.Header, Body: resp.Body, Request: request})
}
