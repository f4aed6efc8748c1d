package weburl

import (
	"strings"
	"testing"
)

func FuzzWithoutSessions(f *testing.F) {
	f.Add("see https://a.test/x?id=7", "&page=2, or")
	f.Add(`{"url": "/x?id=7\u0026q=`, `\u0026page=2"}`)
	f.Add("/(S(abcdefghijklmnopqrstuvwx))/a;b=", "#top")
	f.Fuzz(func(t *testing.T, before, after string) {
		const session = "0f3a9c1d77e2b4a85c6d0e1f2a3b4c5d"
		text := before + "&PHPSESSID=" + session + "&" + after
		got := WithoutSessions(text, func(string) string { return "" })
		if strings.Count(got, session) > strings.Count(before+" "+after, session) || len(got) >= len(text) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
