package postgres

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzEscape(f *testing.F) {
	for _, s := range []string{"", "plain é", "a\x00b", "\xff\xc3", "\uFFFD", "\U0010FE00\U0010FEFF", "\xf4\x8f\xb8"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		escaped := escape(s)
		if !utf8.ValidString(escaped) || strings.Contains(escaped, "\x00") || unescape(escaped) != s {
			t.Errorf("%q became %q, and then %q", s, escaped, unescape(escaped))
		}
	})
}

func TestSpillsPassword(t *testing.T) {
	for address, want := range map[string]bool{
		"postgres://me:secret@db/crawls":           false,
		"postgres://db/crawls?user=me@example.org": false,
		"host=db password=a/b@c":                   false,
		"postgres://me:12/secret@db/crawls":        true,
		"postgresql://me:12?secret@db/crawls":      true,
		"postgres://me:a@b/secret@db/crawls":       true,
		"postgres://me:12/c2VjcmV0==@db/crawls":    true,
	} {
		if got := spillsPassword(address); got != want {
			t.Errorf("%s: got %v, want %v", address, got, want)
		}
	}
}
