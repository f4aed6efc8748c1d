package weburl

import (
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func TestWebPlatformCases(t *testing.T) {
	type urlCase struct {
		ID, Input, Base, Href string
		Failure               bool
	}
	cases := testenv.Lines[urlCase](t, "corpora/urls/cases.jsonl")
	passed := 0
	for _, c := range cases {
		if got, err := Resolve(c.Base, c.Input); got == c.Href && (err != nil) == c.Failure {
			passed++
		} else {
			t.Logf("%s: Resolve(%q, %q) = %q, %v; want %q", c.ID, c.Base, c.Input, got, err, c.Href)
		}
	}
	t.Logf("%d of %d pass", passed, len(cases))
	if passed < 438 {
		t.Error("want at least 438")
	}
}
