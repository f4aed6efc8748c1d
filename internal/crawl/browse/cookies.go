package browse

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// scriptJar is a client's jar that also notes the cookies which scripts may read. Most requests are
// made without the browser, which has to be told of the cookies that those were given.
//
// A jar does not say which of its cookies are HttpOnly, so those that a caller put in it beforehand
// are sent, but never shown to a script.
type scriptJar struct {
	http.CookieJar
	lines http.CookieJar // each cookie's value is a Set-Cookie line that sets it

	browser *browserCookies
	dropped []*http.Cookie // left out of the browser's request in hand
}

func newScriptJar(jar http.CookieJar) *scriptJar {
	return &scriptJar{CookieJar: jar, lines: fetch.NewJar(), browser: newBrowserCookies()}
}

func (j *scriptJar) Cookies(u *url.URL) []*http.Cookie {
	return slices.DeleteFunc(slices.Clone(j.CookieJar.Cookies(u)), j.isDropped)
}

func (j *scriptJar) isDropped(cookie *http.Cookie) bool {
	return slices.ContainsFunc(j.dropped, sameAs(cookie))
}

// readable returns the cookies of an address that scripts may read, with their attributes.
func (j *scriptJar) readable(u *url.URL) []*http.Cookie {
	header := http.Header{}
	for _, line := range j.lines.Cookies(u) {
		header.Add("Set-Cookie", line.Value)
	}
	return fetch.SetCookies(header)
}

// followScripts brings the jar in line with a request of the browser, until done is called. A value that a
// script has written is kept, for plain requests too. A cookie that the browser no longer sends is only
// left out, since a script may have deleted it, or may have asked for this one request to have none.
func (j *scriptJar) followScripts(req render.Request) (done func()) {
	u := weburl.NetURL(req.URL)
	written, dropped := j.browser.compare(u, fetch.SentCookies(req.Header))
	for _, cookie := range written {
		j.overwrite(u, cookie)
	}
	// A page that the crawl itself opens gets every cookie, as the browser may have started afresh.
	if req.Kind != render.Document || req.Header.Get("Referer") != "" {
		j.dropped = dropped
	}
	return func() { j.dropped = nil }
}

// overwrite gives a cookie of the site's a script's value. It keeps its attributes, which a request does not show.
func (j *scriptJar) overwrite(u *url.URL, cookie *http.Cookie) {
	readable := j.readable(u)
	i := slices.IndexFunc(readable, named(cookie.Name))
	if i < 0 { // it is HttpOnly, or the site has deleted it
		return
	}
	pair := http.Header{}
	fetch.AddCookies(pair, []*http.Cookie{cookie})
	_, attributes, _ := strings.Cut(readable[i].Raw, ";")
	cookies := fetch.SetCookies(http.Header{"Set-Cookie": {pair.Get("Cookie") + ";" + attributes}})
	j.SetCookies(u, cookies)
	j.browser.given.SetCookies(u, cookies)
}

func (j *scriptJar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	j.CookieJar.SetCookies(u, cookies)
	for _, cookie := range cookies {
		line := *cookie
		line.Value = cookie.Raw
		if !strings.HasPrefix(cookie.Path, "/") { // the default is that of u, and not of the page that is told
			line.Value += "; Path=" + path.Dir("/"+strings.TrimPrefix(u.EscapedPath(), "/"))
		}
		if cookie.HttpOnly {
			line.MaxAge = -1
		}
		j.lines.SetCookies(u, []*http.Cookie{&line})
	}
}

// headerFor is the header to give the browser with an answer. A page's sets all the cookies that its
// scripts may read. A cached answer's own are left out, as they may have been replaced since.
func (j *scriptJar) headerFor(req render.Request, resp *fetch.Response, cached bool) http.Header {
	header := http.Header{}
	maps.Copy(header, resp.Header.Clone())
	if cached {
		header.Del("Set-Cookie")
	}
	u := weburl.NetURL(resp.URL)
	if req.Kind == render.Document {
		for _, cookie := range slices.DeleteFunc(j.readable(u), j.isDropped) {
			header.Add("Set-Cookie", cookie.Raw)
		}
	}
	j.browser.give(u, fetch.SetCookies(header))
	return header
}
