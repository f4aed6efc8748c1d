package main

import (
	"os"
	"strings"
	"testing"
)

func TestHugeRankerFilesAreRefused(t *testing.T) {
	site, huge := serve(t, page("")), file(t, "huge", "")
	if err := os.Truncate(huge, 33<<20); err != nil {
		t.Fatal(err)
	}
	for _, flags := range [][]string{{"--learned", huge}, {"--ranker", "distilled", "--example", huge}} {
		o := command(t.Context(), local(append([]string{"crawl", site}, flags...)...)...)
		if o.status == exitDone || !strings.Contains(o.stderr, "MiB, the limit for") {
			t.Errorf("%v: exit status %d: %s", flags, o.status, o.stderr)
		}
	}
}
