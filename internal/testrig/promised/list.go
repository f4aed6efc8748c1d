package promised

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var add = flag.Bool("promise", false, "add what is new to the lists in api/")

// Check fails if the list at path has a line that today lacks, or lacks one that today has. With
// -promise it adds the new lines. It never takes one out.
func Check(tb testing.TB, path string, today []string) {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
	for _, line := range without(listed, today) {
		tb.Errorf("incompatible change: this was promised, and is gone or different:\n\t%s", line)
	}
	added := without(today, listed)
	if !*add {
		for _, line := range added {
			tb.Errorf("not in %s; to keep it for good, run this test with -promise:\n\t%s", path, line)
		}
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(listed, added...))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o600); err != nil {
		tb.Fatal(err)
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
