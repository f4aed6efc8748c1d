package weburl

import (
	"strings"
	"testing"
)

func TestWithoutSessions(t *testing.T) {
	const code, cookie = "a81f0c9e77b24d1ca81f0c9e", "c00k1ec00k1e"
	cookies := map[string]string{cookie: "board", "5e551on5e551on5e551on": "SITZUNG"}
	for _, test := range [][2]string{
		{"/a;jsessionid=CODE.node1/b?x=1", "/a/b?x=1"},
		{"/a;jsessionid=CODE?x=1#top", "/a?x=1#top"},
		{"/a?PHPSESSID=CODE", "/a"},
		{"/a?CFID=12&CFTOKEN=34&x=1", "/a?x=1"},
		{"/a?x=1&session_id=CODE&y=2", "/a?x=1&y=2"},
		{"/(S(CODE))/a", "/a"},
		{"/a?sid=" + cookie + "&id=" + cookie, "/a?id=" + cookie},
		{"/a?sitzung=5e551on5e551on5e551on&id=5e551on5e551on5e551on", "/a?id=5e551on5e551on5e551on"},
		{"GET /a?zenid=CODE: it failed", "GET /a: it failed"},
		{`["/a?zenid=CODE\u0026x=1","/a?x=1\u0026zenid=CODE"]`, `["/a?x=1","/a?x=1"]`},
		{"/a?session_id=12&session=2024-25&sid=CODE&token=CODE"},
		{"/a?sessionid=0b9f6a3e-1c2d-4e5f-8a7b-9c0d1e2f3a4b"},
		{"=x == y; a=b?="},
	} {
		text, want := strings.ReplaceAll(test[0], "CODE", code), test[1]
		if want == "" {
			want = text
		}
		if got := WithoutSessions(text, func(value string) string { return cookies[value] }); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
}
