package client

import (
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// cookies are a visit's. They also tell which parts of a request stand for its session: see tokens.go.
type cookies struct {
	Jar http.CookieJar

	own      *renewableJar // nil if the jar is the caller's
	lastPage string        // the address that was fetched last
}

// newCookies uses the caller's jar, or an empty one if that is nil.
func newCookies(jar http.CookieJar) *cookies {
	if jar != nil {
		return &cookies{Jar: jar}
	}
	own := newRenewableJar()
	return &cookies{Jar: own, own: own}
}

// dropCookies empties the jar, unless it is the caller's.
func (c *cookies) dropCookies() {
	if c.own != nil {
		c.own.empty()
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
