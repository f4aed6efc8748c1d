package robots_test

import (
	"slices"
	"testing"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
	"github.com/hiddenweb-go/hiddenweb/robots"
)

// Google's specification tests predate RFC 9309, which gives the opposite answer to these.
var beforeTheRFC = []string{
	"correctness/non-ascii-paths/1.1", "correctness/non-ascii-paths/2.1", "correctness/non-ascii-paths/3.0",
	"stress/327748/0.5", "stress/369883/0.5", "stress/369883/0.9", "stress/860237/0.9",
}

func TestSpecificationCases(t *testing.T) {
	type specCase struct {
		ID, Kind, Agent, URL string
		File                 []byte `json:"robots_base64"`
		Allowed              bool
	}
	standard := 0
	for _, c := range testenv.Lines[specCase](t, "corpora/robots/cases.jsonl") {
		if c.Kind != "standard" {
			continue
		}
		standard++
		want := c.Allowed || slices.Contains(beforeTheRFC, c.ID)
		if got := robots.Parse(c.File, c.Agent).Allowed(c.URL); got != want {
			t.Errorf("%s: Allowed(%q) for %q = %v, want %v", c.ID, c.URL, c.Agent, got, want)
		}
	}
	if want := 371 + len(beforeTheRFC); standard != want {
		t.Errorf("ran %d cases, want %d", standard, want)
	}
}
