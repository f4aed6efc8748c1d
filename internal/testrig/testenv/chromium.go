package testenv

import (
	"os/exec"
	"testing"
)

// Chromium is the path of a Chromium or Chrome on PATH.
func Chromium(tb testing.TB) string {
	tb.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(tb, "needs Chromium or Chrome on PATH")
	return ""
}
