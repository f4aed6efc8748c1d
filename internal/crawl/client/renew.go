package client

import (
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// Renew begins a fresh HTTP session: the site's cookies are dropped, unless the jar is the caller's,
// and Prepare runs before the next request.
func (c *Client) Renew() {
	c.copies.areSought = false // the point is to see what the site shows now
	if c.ownJar != nil {
		c.ownJar.empty()
	}
	if c.session != nil {
		c.session.due = true
	}
}

// renewableJar can be emptied while others, such as the browser, hold it.
type renewableJar struct {
	jar atomic.Pointer[http.CookieJar]
}

func newRenewableJar() *renewableJar {
	j := &renewableJar{}
	j.empty()
	return j
}

func (j *renewableJar) empty() { j.jar.Store(new(fetch.NewJar())) }

func (j *renewableJar) Cookies(u *url.URL) []*http.Cookie { return (*j.jar.Load()).Cookies(u) }

func (j *renewableJar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	(*j.jar.Load()).SetCookies(u, cookies)
}
