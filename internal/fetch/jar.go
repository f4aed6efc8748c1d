package fetch

import (
	"cmp"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// Limits on cookies. The first two are those of browsers.
const (
	maxCookieBytes     = 4096
	maxSiteCookies     = 180
	maxSiteCookieBytes = 32 << 10
)

// NewJar returns a cookie jar that knows the public suffixes and limits what each site can store.
func NewJar() http.CookieJar {
	jar, _ := cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	return &boundedJar{Jar: jar, sites: map[string][]heldCookie{}}
}

// boundedJar keeps a list of what each site has stored, which cookiejar.Jar does not tell.
type boundedJar struct {
	*cookiejar.Jar
	mu    sync.Mutex
	sites map[string][]heldCookie // oldest first
}

type heldCookie struct {
	id   cookieID
	from *url.URL
	size int
}

type cookieID struct{ name, domain, path string }

func (j *boundedJar) SetCookies(u *url.URL, cookies []*http.Cookie) {
	site := weburl.Site(u.Scheme + "://" + u.Host)
	from := &url.URL{Scheme: u.Scheme, Host: u.Host}
	j.mu.Lock()
	defer j.mu.Unlock()
	held := j.sites[site]
	for _, c := range cookies {
		cookie := heldCookie{identify(u, c), from, len(c.Name) + len(c.Value)}
		if cookie.size > maxCookieBytes || len(c.Raw) > 2*maxCookieBytes { // its attributes are kept too
			continue
		}
		j.Jar.SetCookies(u, []*http.Cookie{c})
		i := slices.IndexFunc(held, func(h heldCookie) bool { return h.id == cookie.id })
		switch gone := c.MaxAge < 0 || c.MaxAge == 0 && !c.Expires.IsZero() && c.Expires.Before(time.Now()); {
		case gone && i >= 0:
			held = slices.Delete(held, i, i+1)
		case i >= 0:
			held[i].size = cookie.size
		case !gone:
			held = append(held, cookie)
		}
		held = j.trim(held)
	}
	j.sites[site] = held
}

// trim evicts from the middle: a session's cookie tends to be among the first, a token's among the last.
func (j *boundedJar) trim(held []heldCookie) []heldCookie {
	size := 0
	for _, h := range held {
		size += h.size
	}
	for len(held) > maxSiteCookies || size > maxSiteCookieBytes {
		i := len(held) / 2
		h := held[i]
		j.Jar.SetCookies(h.from, []*http.Cookie{{Name: h.id.name, Domain: h.id.domain, Path: h.id.path, MaxAge: -1}})
		size -= h.size
		held = slices.Delete(held, i, i+1)
	}
	return held
}

// identify fills in the domain and path that a cookie has by default.
func identify(u *url.URL, c *http.Cookie) cookieID {
	id := cookieID{c.Name, strings.ToLower(cmp.Or(strings.TrimPrefix(c.Domain, "."), u.Hostname())), c.Path}
	if !strings.HasPrefix(id.path, "/") {
		dir, _ := path.Split(u.Path)
		id.path = cmp.Or(strings.TrimSuffix(dir, "/"), "/")
	}
	return id
}
