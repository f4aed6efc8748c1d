package fetch

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"golang.org/x/net/http/httpguts"
)

func TestCookieLimits(t *testing.T) {
	for name, c := range map[string]struct {
		rest      string // of each Set-Cookie header, after the name
		set, want int
	}{
		"many":            {"=v", 500, maxSiteCookies},
		"many, by domain": {"=v; Domain=.example.com; Path=/", 500, maxSiteCookies},
		"large":           {"=" + strings.Repeat("v", 4000), 20, 8},
		"too large":       {"=" + strings.Repeat("v", maxCookieBytes), 1, 0},
		"huge attribute":  {"=v; x=" + strings.Repeat("v", 1<<20), 1, 0},
		"expired":         {"=v; Max-Age=0", 500, 0},
		"public suffix":   {"=v; Domain=com", 1, 0},
	} {
		for _, url := range []string{"https://www.example.com/a/b", "http://example.com:81/"} {
			jar, u := NewJar(), weburl.NetURL(url)
			jar.SetCookies(u, []*http.Cookie{{Name: "session", Value: "1"}})
			for i := range c.set {
				cookie, err := http.ParseSetCookie(fmt.Sprint("c", i, c.rest))
				if err != nil {
					t.Fatal(err)
				}
				jar.SetCookies(u, []*http.Cookie{cookie})
			}
			got := jar.Cookies(u)
			if len(got) != min(c.want+1, maxSiteCookies) || got[0].Name != "session" {
				t.Errorf("%s at %s: kept %d cookies, want the session's and %d", name, url, len(got), c.want)
			}
		}
	}
}

// A cookie that a site sets goes back in a valid header, as one cookie.
func FuzzCookies(f *testing.F) {
	for _, line := range []string{`a={"b": [1, 2]}; Path=/`, `sess[id]="x y"; Max-Age=9`, "é", "=;="} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		set, header := SetCookies(http.Header{"Set-Cookie": {line}}), http.Header{}
		AddCookies(header, set)
		if sent := header.Get("Cookie"); !httpguts.ValidHeaderFieldValue(sent) || len(SentCookies(header)) > len(set) {
			t.Errorf("%q went back as %q", line, sent)
		}
	})
}
