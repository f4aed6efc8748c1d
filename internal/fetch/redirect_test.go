package fetch

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
)

func TestRedirectedPost(t *testing.T) {
	for _, c := range []struct {
		status   int
		to, want string // method, body, cookie, the caller's header, Origin
	}{
		{301, "/b", "GET||id=1|key|"},
		{302, "/b", "GET||id=1|key|"},
		{303, "/b", "GET||id=1|key|"},
		{307, "/b", "POST|q=x|id=1|key|http://a.test"},
		{308, "http://b.test/", "POST|q=x|||null"},
	} {
		s := &script{replies: map[string][]reply{home: {redirect(c.status, c.to, "Set-Cookie", "id=1")}}}
		r := request("POST", home)
		r.Body, r.Header = []byte("q=x"), http.Header{"x-key": {"key"}}
		if _, err := newClient(s).Do(t.Context(), r); err != nil {
			t.Fatal(err)
		}
		last, body := s.last(), []byte{}
		if last.Body != nil {
			body, _ = io.ReadAll(last.Body)
		}
		got := strings.Join([]string{last.Method, string(body), last.Header.Get("Cookie"), last.Header.Get("X-Key"), last.Header.Get("Origin")}, "|")
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestRedirectLimits(t *testing.T) {
	s := &script{replies: map[string][]reply{}}
	for i := range maxRedirects + 1 {
		s.replies[fmt.Sprint(home, i)] = []reply{redirect(302, fmt.Sprint(i+1))}
	}
	for start, want := range []error{ErrRedirects, nil} {
		if _, err := newClient(s).Do(t.Context(), request("GET", fmt.Sprint(home, start))); !errors.Is(err, want) {
			t.Errorf("from %d: got %v, want %v", start, err, want)
		}
	}
	r := request("GET", home+"0")
	r.NoRedirect = true
	if resp, err := newClient(s).Do(t.Context(), r); err != nil || resp.Status != http.StatusFound {
		t.Errorf("with NoRedirect: got %+v, %v", resp, err)
	}
}

func TestRefererAndOrigin(t *testing.T) {
	for _, c := range []struct{ from, to, referer, origin string }{
		{"", home, "", "http://a.test"},
		{"http://me:pw@a.test/f?x#y", home, "http://a.test/f?x", "http://a.test"},
		{"http://b.test/f?x", home, "http://b.test/", "http://b.test"},
		{"https://a.test/f", home, "", "null"},
		{home + strings.Repeat("x", 5000), home, home, "http://a.test"},
	} {
		s, r := &script{}, request("POST", c.to)
		r.Referer = c.from
		_, err := newClient(s).Do(t.Context(), r)
		if h := s.last().Header; err != nil || h.Get("Referer") != c.referer || h.Get("Origin") != c.origin {
			t.Errorf("from %.30s: got %v, %v", c.from, h, err)
		}
	}
}

func TestPasswordGoesOnlyToItsOrigin(t *testing.T) {
	s := &script{replies: map[string][]reply{home: {redirect(307, "http://b.test/")}, "http://b.test/": {{err: io.EOF}}}}
	_, err := newClient(s).Do(t.Context(), request("POST", "http://me:secret@a.test/"))
	if err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want an error without the password", err)
	}
	for _, r := range s.sent {
		if _, password, _ := r.BasicAuth(); r.URL.User != nil || (password == "secret") != (r.Host == "a.test") {
			t.Errorf("%s got the password %q", r.URL, password)
		}
	}
}

func TestOwnFetcherSeesTheWholeURL(t *testing.T) {
	for path, want := range map[string]string{"50%|x?q=|": "50%25%7Cx?q=|", "/a%2F|;b": "/a%2F%7C;b", "a%2fb": "a%2fb"} {
		s := &script{}
		if _, err := newClient(s).Do(t.Context(), request("GET", home+path)); err != nil || s.last().URL.String() != home+want {
			t.Errorf("%s: got %s, %v", path, s.last().URL, err)
		}
	}
}

func meta(content string) string { return `<meta http-equiv="refresh" content="` + content + `">` }

var refreshes = map[string]string{ // page: target
	meta("0;url=/b"):                              home + "b",
	meta(" 1.5 , URL = 'b?c=d' x"):                home + "b?c=d",
	meta("0; b?c=d&amp;e"):                        home + "b?c=d&e",
	`<base href="/d/">` + meta("0;url=b"):         home + "d/b",
	"<noscript>" + meta("0;b") + "</noscript>":    home + "b",
	"<noscript>" + meta("0;b") + "</noscript><a>": "",
	"<!--" + meta("0;b") + "-->":                  "",
	"<script>'" + meta("0;b") + "'</script>":      "",
	meta("600;url=/logout"):                       "",
	meta("0"):                                     "",
	meta("0;url=/#top"):                           "",
	meta("0;url=javascript:go()"):                 "",
}

func TestRefresh(t *testing.T) {
	for page, want := range refreshes {
		if got := refreshTarget(&Response{URL: home, Status: 200, Body: []byte(page)}, false); got != want {
			t.Errorf("%s: got %q, want %q", page, got, want)
		}
	}
}

func FuzzRefresh(f *testing.F) {
	for page := range refreshes {
		f.Add(page, "")
	}
	f.Add("", "0;url='")
	f.Fuzz(func(t *testing.T, page, header string) {
		target := refreshTarget(&Response{URL: home, Status: 200, Header: http.Header{"Refresh": {header}}, Body: []byte(page)}, false)
		if target != "" && (!strings.HasPrefix(target, "http") || weburl.WithoutFragment(target) == home) {
			t.Errorf("%q is not another web page", target)
		}
	})
}
