package weburl

import (
	"strings"
	"testing"
)

func TestQueriesAreInThePagesEncoding(t *testing.T) {
	for _, c := range []struct{ charset, ref, want string }{
		{"", "/é?é#é", "/%C3%A9?%C3%A9#%C3%A9"},
		{"windows-1252", "/é?é#é", "/%C3%A9?%E9#%C3%A9"},
		{"windows-1252", " ?q=\né 日 ", "/?q=%E9%20%26%2326085%3B"},
		{"windows-1252", "#é?é", "/#%C3%A9?%C3%A9"},
		{"shift_jis", "?日本", "/?%93%FA%96{"},
		{"utf-16le", "?é", "/?%C3%A9"},
		{"unheard-of", "?é", "/?%C3%A9"},
	} {
		if got, err := NewResolver("http://a.test/", c.charset).Resolve(c.ref); got != "http://a.test"+c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestErrorsHoldNoPassword(t *testing.T) {
	for _, ref := range []string{
		"ftp://me:secret@a.test/", "http://me:secret@a.test:x/", "me:secret@a.test/",
		"http://me:secret/1@a.test/", "http://me:secret#1@a.test/",
	} {
		if _, err := Resolve("", ref); err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "a.test") {
			t.Errorf("%s: got %v", ref, err)
		}
	}
}

func TestSiteAndRedact(t *testing.T) {
	for _, c := range []struct{ url, site, redacted string }{
		{"https://me:pw@www.example.co.uk:8443/a@b", "example.co.uk", "https://www.example.co.uk:8443/a@b"},
		{"http://www.example.com./?a@b", "example.com", "http://www.example.com./?a@b"},
		{"http://me@[::1]:81/", "[::1]", "http://[::1]:81/"},
		{"http://127.0.0.1/", "127.0.0.1", "http://127.0.0.1/"},
	} {
		if site, redacted := Site(c.url), Redact(c.url); site != c.site || redacted != c.redacted {
			t.Errorf("%+v: got %q, %q", c, site, redacted)
		}
	}
}

func FuzzResolve(f *testing.F) {
	for _, ref := range []string{"../a?b#c", "/50%|x?", "/a%2Fb", "http://u:p@[::1]:81//%", "\\\\É.test"} {
		f.Add("https://a.test/x/y?z", ref)
	}
	f.Fuzz(func(t *testing.T, base, ref string) {
		url, err := Resolve(base, ref)
		if err != nil {
			return
		}
		if want, err := resolveFully(base, ref); err == nil && url != want {
			t.Errorf("got %q, but the full parser has %q", url, want)
		}
		origin := Split(url).Origin()
		sent := origin + strings.TrimPrefix(NetURL(url).RequestURI(), origin)
		if want := Redact(WithoutFragment(url)); sent != want {
			t.Errorf("%q would be sent as %q", want, sent)
		}
	})
}

func BenchmarkResolve(b *testing.B) {
	const base = "https://example.com/catalogue/find?q=van"
	links := []string{"/item/1234", "?q=van&page=2", "../about.html", "https://www.example.org/a/b?c=d", "#top"}
	for name, resolve := range map[string]func(string) (string, error){
		"plain": NewResolver(base, "").Resolve,
		"full":  func(ref string) (string, error) { return resolveFully(base, ref) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, err := resolve(links[i%len(links)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
