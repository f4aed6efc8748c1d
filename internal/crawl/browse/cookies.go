package browse

import (
	"maps"
	"net/http"
	"net/url"
	"path"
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
}

func newScriptJar(jar http.CookieJar) *scriptJar { return &scriptJar{jar, fetch.NewJar()} }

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
	if req.Kind == render.Document {
		for _, line := range j.lines.Cookies(weburl.NetURL(resp.URL)) {
			header.Add("Set-Cookie", line.Value)
		}
	}
	return header
}
