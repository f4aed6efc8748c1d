package fetch

import (
	"net/http"
	"strings"
	"testing"
)

func TestCookiesGoBackAsTheyCame(t *testing.T) {
	for set, want := range map[string]string{
		`state={"id":"a"}; Path=/`: `state={"id":"a"}`,
		`sess[id]=1`:               `sess[id]=1`,
		`app:sid = a\b ; HttpOnly`: `app:sid=a\b`,
		`a=4,17 b`:                 `a=4,17 b`,
		`a="quoted"`:               `a="quoted"`,
		"ort=Växjö\xe8":            "ort=Växjö\xe8",
		`bare`:                     `bare`,
		`a=`:                       `a=`,
		"a=b\x01":                  "",
		`a[b]=c; Path=/other`:      "",
		`a[b]=c; Max-Age=0`:        "",
	} {
		s := &script{replies: map[string][]reply{home: {redirect(302, "/b", "Set-Cookie", set)}}}
		if _, err := withoutRobots(s).Do(t.Context(), request("GET", home)); err != nil {
			t.Fatal(err)
		}
		if got := s.last().Header.Get("Cookie"); got != want {
			t.Errorf("%q came back as %q, want %q", set, got, want)
		}
	}
}

func TestFetchMetadata(t *testing.T) {
	const page = "https://www.a.test/"
	for _, c := range []struct{ method, referer, url, want string }{
		{"GET", "", page, "none"},
		{"POST", "", page, "same-origin"},
		{"POST", page, page + "find", "same-origin"},
		{"POST", page, "https://find.a.test/", "same-site"},
		{"GET", page, "http://www.a.test/", "cross-site"},
		{"GET", page, "https://b.test/back", "cross-site"},
	} {
		s := &script{replies: map[string][]reply{"https://b.test/back": {redirect(302, page)}}}
		r := request(c.method, c.url)
		r.Referer = c.referer
		if _, err := withoutRobots(s).Do(t.Context(), r); err != nil {
			t.Fatal(err)
		}
		if got := s.last().Header; got.Get("Sec-Fetch-Site") != c.want || got.Get("Sec-Fetch-Mode") != "navigate" {
			t.Errorf("%+v: sent %v", c, got)
		}
	}
}

func TestAnAddressInAHeaderKeepsItsBytes(t *testing.T) {
	for sent, want := range map[string]string{"/th\xe8que/?q=\xe9": "/th%E8que/?q=%E9", "/thèque": "/th%C3%A8que"} {
		for _, first := range []reply{redirect(302, sent), {status: 200, header: []string{"Refresh", "0; url=" + sent}}} {
			s := &script{replies: map[string][]reply{home: {first}}}
			if _, err := withoutRobots(s).Do(t.Context(), request("GET", home)); err != nil || s.last().URL.RequestURI() != want {
				t.Errorf("%q led to %s, %v", first.header, s.last().URL, err)
			}
		}
	}
}

func TestRobotsFileBehindAPassword(t *testing.T) {
	s := &script{replies: map[string][]reply{home + "robots.txt": {{status: 200, body: "User-agent: *\nDisallow: /a"}}}}
	client := newClient(transportFunc(func(r *http.Request) (*http.Response, error) {
		if _, password, _ := r.BasicAuth(); password != "sesame" {
			return &http.Response{StatusCode: http.StatusUnauthorized}, nil
		}
		return s.RoundTrip(r)
	}))
	stranger, member := request("GET", home), request("GET", home)
	member.Logins = Logins{}
	member.Logins.Take(strings.Replace(home, "//", "//me:sesame@", 1))
	for _, r := range []Request{stranger, member} {
		rules, err := client.Rules(t.Context(), r)
		if err != nil || rules.Allowed("/a") != (r.Logins == nil) {
			t.Errorf("with logins %v: got %+v, %v", r.Logins, rules, err)
		}
	}
}
