//go:build !unix

package browser

import "os/exec"

// killTogether leaves Chromium's helpers to end with it, as on Windows they do.
func killTogether(*exec.Cmd) {}

// removeIfKilled leaves dir to the system's own sweep of temporary files.
func removeIfKilled(string) (release func()) { return func() {} }
