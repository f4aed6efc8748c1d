package client

// With a Prepare function, the caller signs in before a site's first request, and again whenever the
// site shows that the session is lost. A page is then fetched again here. An answer is not, since its
// token or its paging may have gone with the session: see [Client.SessionLost].

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"regexp"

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

// session keeps a visit signed in.
type session struct {
	terms  *Terms
	site   string
	log    *slog.Logger
	sender *sender
	pages  *pageReader

	due       bool            // Prepare is to run before the next request
	onTrial   bool            // it ran again because of an answer, and no answer has got through since
	futile    int             // how often it ran again for a page that then stayed closed
	addresses map[string]bool // those that Prepare has asked for, without their queries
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

// send sends a request, with a second try for a request that the site turned away for want of a login.
func (s *session) send(ctx context.Context, r Request) (*fetch.Response, error) {
	resp, metWall, err := s.try(ctx, r)
	if metWall && s.futile < maxFutileSignIns {
		s.due = true
		if resp, metWall, err = s.try(ctx, r); metWall {
			s.futile++
		}
	}
	if metWall && err == nil && resp.URL != r.URL {
		return nil, errClosedPage // so that the login page is not read in its place
	}
	return resp, err
}

// try signs in if that is due, and sends a request. metWall says that it met a login wall
// that no judge will be shown.
func (s *session) try(ctx context.Context, r Request) (resp *fetch.Response, metWall bool, err error) {
	if s.due {
		if err := s.prepare(ctx); err != nil {
			return nil, false, err
		}
		s.due = false
	}
	request, last := s.sender.request(r), r.URL
	admit := request.Admit
	request.Admit = func(url string) error {
		last = url
		return admit(url)
	}
	if resp, err = s.terms.Fetcher.Do(ctx, request); err != nil {
		// A sign-in service is often out of scope, so the redirect to it is all that shows.
		return nil, last != r.URL && Refused(err) && s.addresses[weburl.WithoutQuery(last)], err
	}
	isPage := r.Purpose == Link || r.Purpose == Seed || r.FormPage
	isSignInPage := last == r.URL && s.addresses[weburl.WithoutQuery(last)]
	if !isPage || isSignInPage || r.NoRedirect {
		return resp, false, nil // an answer goes to its judge, and a sign-in page is meant to ask for a password
	}
	return resp, s.showsLoginWall(ctx, r, resp), nil
}

func (s *session) showsLoginWall(ctx context.Context, r Request, resp *fetch.Response) bool {
	sentToSignIn := resp.URL != r.URL && s.addresses[weburl.WithoutQuery(resp.URL)]
	if resp.Streamed {
		return false
	}
	if resp.Status != http.StatusUnauthorized && !sentToSignIn && !passwordBox.Match(resp.Body) {
		return false
	}
	j, err := s.pages.judgePage(ctx, r.Request, resp)
	return err == nil && isLoginWall(resp, j)
}
