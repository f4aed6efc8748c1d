//go:build unix

package browser

import (
	"os/exec"
	"syscall"
)

// killTogether makes the end of cmd's context kill Chromium's helpers with it.
func killTogether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// removeIfKilled leaves a shell waiting on a pipe, to remove dir should our process end without
// calling release. It tries again while Chromium, which is ending too, may still write there.
func removeIfKilled(dir string) (release func()) {
	const script = `read -r released || for wait in 1 2 7; do sleep $wait; rm -rf -- "$0"; done`
	cmd := exec.Command("/bin/sh", "-c", script, dir)     //nolint:noctx // it has to outlive us
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of Ctrl-C's reach
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return func() {}
	}
	return func() {
		_, _ = pipe.Write([]byte("\n"))
		_ = cmd.Wait()
	}
}
