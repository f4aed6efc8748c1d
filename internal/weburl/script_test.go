package weburl

import (
	"net/url"
	"testing"
)

func TestScriptCode(t *testing.T) {
	for _, tt := range []struct {
		href, code string
		isScript   bool
	}{
		{"javascript:go(2)", "go(2)", true},
		{" \n JavaScript:go(2) ", "go(2)", true},
		{"javascript:__doPostBack(%27grid%27,%27Page%242%27)", "__doPostBack('grid','Page$2')", true},
		{"javascript:go(1+1)", "go(1+1)", true},
		{"javascript:go('%2527')", "go('%27')", true},
		{"javascript:go(n % 2, '%41')", "go(n % 2, '%41')", true},
		{"javascript:", "", true},
		{"javascript", "", false},
		{"javascript%3Ago(2)", "", false},
		{"/help/javascript:basics", "", false},
		{"#go(2)", "", false},
		{"", "", false},
	} {
		code, ok := ScriptCode(tt.href)
		if code != tt.code || ok != tt.isScript {
			t.Errorf("ScriptCode(%q) = %q, %t; want %q, %t", tt.href, code, ok, tt.code, tt.isScript)
		}
		if got := IsScript(tt.href); got != tt.isScript {
			t.Errorf("IsScript(%q) = %t", tt.href, got)
		}
	}
}

// FuzzScriptCode requires that any code survives being escaped in a link, and that a script is never a web address.
func FuzzScriptCode(f *testing.F) {
	f.Add(`__doPostBack('grid', "Page$2") % 100 + 'é'`)
	f.Add("//site.test/%zz\n")
	f.Fuzz(func(t *testing.T, code string) {
		if got, ok := ScriptCode(" JavaScript:" + url.PathEscape(code)); !ok || got != code {
			t.Errorf("%q came back as %q, %t", code, got, ok)
		}
		got, ok := ScriptCode("javascript:" + code)
		if !ok || len(got) > len(code) {
			t.Errorf("%q, not escaped, came back as %q, %t", code, got, ok)
		}
		if address, err := Resolve("http://site.test/", "javascript:"+code); err == nil {
			t.Errorf("the script %q resolves to %q", code, address)
		}
	})
}
