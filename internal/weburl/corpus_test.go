package weburl

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

func TestWebPlatformCases(t *testing.T) {
	type urlCase struct {
		ID, Input, Base, Href string
		Failure               bool
	}
	// The parser refuses these hosts, whose "xn--" labels are not valid Punycode.
	failing := words.Set("wpt-293 wpt-294 wpt-295 wpt-296 wpt-297 wpt-298 wpt-808")
	for _, c := range testenv.Lines[urlCase](t, "corpora/urls/cases.jsonl") {
		got, err := Resolve(c.Base, c.Input)
		if passes := got == c.Href && (err != nil) == c.Failure; passes == failing[c.ID] {
			t.Errorf("%s: Resolve(%q, %q) = %q, %v; the case wants %q, and is known to fail: %t", c.ID, c.Base, c.Input, got, err, c.Href, failing[c.ID])
		}
	}
}
