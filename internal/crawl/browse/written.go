package browse

import (
	"net/http"
	"net/url"
	"slices"
	"unicode/utf8"

	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
)

// browserCookies finds what scripts have done to the cookies that a site set. The browser's Cookie
// header may differ from the jar for two reasons: a plain request has brought a newer value, which the
// browser has yet to hear of, or a script has written one. What the browser was given tells them apart.
type browserCookies struct {
	given http.CookieJar // what the browser holds, if no script has changed it since its last request
	// earlier has, by name, the values that were given or replaced during the action in hand. A request
	// that was already waiting its turn may still carry one.
	earlier map[string][]string
	// shown has, by name, the value that the browser last sent. One that it has never sent, it may have
	// rejected, so its absence is no script's doing.
	shown map[string]string
}

func newBrowserCookies() *browserCookies {
	return &browserCookies{given: fetch.NewJar(), earlier: map[string][]string{}, shown: map[string]string{}}
}

// beginAction is due when the page has settled, so that no request is waiting.
func (b *browserCookies) beginAction() { clear(b.earlier) }

// give notes the cookies of an answer that the browser gets.
func (b *browserCookies) give(u *url.URL, cookies []*http.Cookie) {
	for _, cookie := range slices.Concat(b.given.Cookies(u), cookies) {
		if !slices.Contains(b.earlier[cookie.Name], cookie.Value) {
			b.earlier[cookie.Name] = append(b.earlier[cookie.Name], cookie.Value)
		}
	}
	b.given.SetCookies(u, cookies)
}

// compare takes the cookies that the browser sends to an address. It returns those that a script has
// overwritten, as they now are, and those that are no longer sent, as they were.
func (b *browserCookies) compare(u *url.URL, sent []*http.Cookie) (written, dropped []*http.Cookie) {
	given := b.given.Cookies(u)
	for _, cookie := range given {
		if !slices.ContainsFunc(sent, named(cookie.Name)) && b.shown[cookie.Name] == cookie.Value {
			dropped = append(dropped, cookie)
		}
	}
	for _, cookie := range sent {
		i := slices.IndexFunc(given, named(cookie.Name))
		if i < 0 || !utf8.ValidString(given[i].Value) { // the browser is given such a value with its bytes replaced
			continue
		}
		b.shown[cookie.Name] = cookie.Value
		if !slices.ContainsFunc(given, sameAs(cookie)) && !slices.Contains(b.earlier[cookie.Name], cookie.Value) {
			written = append(written, cookie)
			delete(b.earlier, cookie.Name)
		}
	}
	return written, dropped
}

func named(name string) func(*http.Cookie) bool {
	return func(c *http.Cookie) bool { return c.Name == name }
}

func sameAs(cookie *http.Cookie) func(*http.Cookie) bool {
	return func(c *http.Cookie) bool { return c.Name == cookie.Name && c.Value == cookie.Value }
}
