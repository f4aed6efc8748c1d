package scan

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzText(f *testing.F) {
	f.Add("", " \tleading space, and seven  spaces\r\nat the end\u00a0of a 1234567  word ")
	f.Add("after a word", " £5 — 12345 \u00a0 six\x01seven\feight       ")
	f.Add("after a space ", " one two three four")
	runs := regexp.MustCompile("[ \t\n\f\r\u00a0]+")
	f.Fuzz(func(t *testing.T, first, second string) {
		first, second = strings.ToValidUTF8(first, "?"), strings.ToValidUTF8(second, "?")
		var got text
		got.add([]byte(first))
		got.add([]byte(second))
		if want := strings.TrimPrefix(runs.ReplaceAllString(first+second, " "), " "); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
