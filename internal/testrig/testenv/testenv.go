// Package testenv finds what some tests need beyond Go itself, and skips them when it is missing.
package testenv

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing skips the test, saying why. With HIDDENWEB_NO_SKIP set, as in CI, it fails instead.
func Missing(tb testing.TB, why string) {
	tb.Helper()
	if os.Getenv("HIDDENWEB_NO_SKIP") != "" {
		tb.Fatal(why)
	}
	tb.Skip(why)
}

// Long skips a test in a short run, which is how the race detector gets through the rest in minutes.
func Long(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("too long for -short")
	}
}

// Slow skips a test that takes over some seconds, unless HIDDENWEB_SLOW is set, as it is in CI.
func Slow(tb testing.TB) {
	tb.Helper()
	Long(tb)
	if os.Getenv("HIDDENWEB_SLOW") == "" {
		tb.Skip("slow: set HIDDENWEB_SLOW=1 to run it")
	}
}

// Size is full if HIDDENWEB_SLOW is set, as it is in CI, and otherwise quick. It is for a number of
// records, seeds or rounds of which a few show the behaviour, and many make surer of it.
func Size(quick, full int) int {
	if os.Getenv("HIDDENWEB_SLOW") == "" {
		return quick
	}
	return full
}

// Repeats skips a test, or one of its cases, that takes a while to show again what a quicker one
// shows, unless HIDDENWEB_SLOW is set. The message names the quicker one.
func Repeats(tb testing.TB, quicker string) {
	tb.Helper()
	if os.Getenv("HIDDENWEB_SLOW") == "" {
		tb.Skip("slow, and much like " + quicker + ": set HIDDENWEB_SLOW=1 to run it")
	}
}

// missingShared is Missing, but skips even in CI if that has said that it runs without the folder.
func missingShared(tb testing.TB, why string) {
	tb.Helper()
	if os.Getenv("HIDDENWEB_NO_SHARED") != "" {
		tb.Skip(why)
	}
	Missing(tb, why)
}

// Shared is the path of a file in the folder of third-party data beside the checkout.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	Long(tb)
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "..", "..", "..", "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		missingShared(tb, "needs ../shared/"+name+", third-party data that is not part of the repository")
	}
	return path
}

// Lines reads a shared JSON Lines file.
func Lines[T any](tb testing.TB, name string) []T {
	tb.Helper()
	return readLines[T](tb, Shared(tb, name))
}

func readLines[T any](tb testing.TB, path string) []T {
	tb.Helper()
	file := open(tb, path)
	var rows []T
	for dec := json.NewDecoder(bufio.NewReader(file)); dec.More(); {
		var row T
		if err := dec.Decode(&row); err != nil {
			tb.Fatalf("%s: %v", path, err)
		}
		rows = append(rows, row)
	}
	return rows
}

// Gunzip reads a shared gzipped file.
func Gunzip(tb testing.TB, name string) []byte {
	tb.Helper()
	r, err := gzip.NewReader(open(tb, Shared(tb, name)))
	if err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	body, err := io.ReadAll(r)
	if err != nil {
		tb.Fatalf("%s: %v", name, err)
	}
	return body
}

func open(tb testing.TB, path string) *os.File {
	tb.Helper()
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = file.Close() })
	return file
}
