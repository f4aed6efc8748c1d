package fetch

import (
	"net/http"
	"net/http/cookiejar"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

// sentAfter is the Cookie header of a request for a path, once the site's home page has set some cookies.
func sentAfter(jar http.CookieJar, path string, lines ...string) string {
	jar.SetCookies(weburl.NetURL("http://a.test/home/"), SetCookies(http.Header{"Set-Cookie": lines}))
	header := http.Header{}
	AddCookies(header, jar.Cookies(weburl.NetURL("http://a.test"+path)))
	return header.Get("Cookie")
}

func TestCookiePaths(t *testing.T) {
	for _, c := range []struct{ attributes, path, want string }{
		{"Path=/my%20app", "/my%20app/find", "a=1"},
		{"Path=/my app", "/my%20app/find", "a=1"},
		{"Path=/caf%C3%A9", "/caf%c3%a9", "a=1"},
		{"Path=/café", "/caf%C3%A9/find", "a=1"},
		{"Path=/caf%E9/", "/caf%E9/find", "a=1"},
		{"Path=/100%", "/100%/find", "a=1"},
		{"Path=/a%2520b", "/a%2520b/find", "a=1"},
		{"path = /app ", "/app/find", "a=1"},
		{"Path=/old; Path=/app", "/app/find", "a=1"},
		{"Path=/app; Path=", "/home/find", "a=1"},
		{"Path=/my%20app", "/my%20apple", ""},
		{"Path=/a%2520b", "/a%20b/find", ""},
		{"Path=/café", "/home/find", ""},
	} {
		callers, _ := cookiejar.New(nil)
		for _, jar := range []http.CookieJar{NewJar(), callers} {
			if got := sentAfter(jar, c.path, "a=1; "+c.attributes); got != c.want {
				t.Errorf("%s, in a %T: sent %q to %s, want %q", c.attributes, jar, got, c.path, c.want)
			}
		}
	}
}

func TestCookieDeletions(t *testing.T) {
	for attributes, deletes := range map[string]bool{
		"Expires=Thu, 01 Jan 1970 00:00:00 GMT":      true,
		"Expires=Thu, 01-Jan-70 00:00:01 GMT":        true,
		"expires=Thursday, 01-Jan-1970 00:00:00 GMT": true,
		"Expires=Thu, 1 Jan 1970 00:00:00 GMT":       true,
		"Expires=Thu Jan  1 00:00:00 1970":           true,
		"Expires = Mon, 01 Jan 0001 00:00:00 GMT":    true,
		"Expires=1 Jan 1970 0:0:0; Expires=never":    true,
		"Max-Age=00":                      true,
		"Max-Age = -99999999999999999999": true,
		"Max-Age=060; Expires=Thu, 01 Jan 1970 00:00:00 GMT": false,
		"Max-Age=9999999999":                    false,
		"Max-Age=soon":                          false,
		"Expires=Fri, 31-Dec-9999 23:59:59 GMT": false,
		"Expires=0":                             false,
	} {
		if got := sentAfter(NewJar(), "/home/", "a=1", "a=2; "+attributes); (got == "") != deletes {
			t.Errorf("after %s: sent %q", attributes, got)
		}
	}
}

func TestCookieDates(t *testing.T) {
	const none = "0001-01-01 00:00:00"
	for text, want := range map[string]string{
		"Sunday, 06-Nov-94 08:49:37 GMT":          "1994-11-06 08:49:37",
		"Sun Nov  6 08:49:37 1994":                "1994-11-06 08:49:37",
		`"6th NOVEMBER 69 8:9:7"`:                 "2069-11-06 08:09:07",
		"Tue Mar 05 2024 10:00:00 GMT+0100 (CET)": "2024-03-05 10:00:00",
		"30 Feb 2024 00:00:00":                    none,
		"1 Jan 1600 00:00:00":                     none,
		"1 Jan 2024 10:60:00":                     none,
		"1 Jan 2024":                              none,
	} {
		cookie := SetCookies(http.Header{"Set-Cookie": {"a=1; Expires=" + text}})[0]
		if got := cookie.Expires.Format(time.DateTime); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}
