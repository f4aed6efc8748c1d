package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/hiddenweb-go/hiddenweb/internal/render"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

func (v *visit) limit(d time.Duration) { v.tab.(*tab).pageTimeout = d }

func (v *visit) recovers() {
	v.Helper()
	v.limit(shared.pageTimeout)
	v.before = func(render.Request) error { return nil }
	v.open("well again")
	v.want("well again")
}

func TestHungScriptCostsOnePage(t *testing.T) {
	testenv.Slow(t)
	v := newVisit(t)
	v.open(`<script>document.cookie = 'kept=1'</script>`)
	v.limit(2 * time.Second)
	if _, err := v.tab.Load(t.Context(), v.serve("/hang", `<script>for (;;);</script>`)); !errors.Is(err, errHung) {
		t.Errorf("got %v", err)
	}
	v.recovers()
	if got := v.asked[len(v.asked)-1].Header.Get("Cookie"); got != "kept=1" {
		t.Errorf("cookies %q", got)
	}
}

func TestPageThatHangsLaterCostsNoOther(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	v := newVisit(t)
	v.open(`<script>onpagehide = onbeforeunload = () => { for (;;); }</script>`)
	v.limit(8 * time.Second)
	v.open("the next page")
	v.want("the next page")
}

func TestCrashCostsOnePage(t *testing.T) {
	v := newVisit(t)
	v.before = func(r render.Request) error {
		if w := v.tab.(*tab).window; r.Kind == render.Data {
			_ = send(w.ctx, w.target, page.Crash, cdp.Empty{}) // it is never answered
		}
		return nil
	}
	if _, err := v.tab.Load(t.Context(), v.serve("/crash", `<script>onload = () => fetch('/now')</script>`)); !errors.Is(err, errCrashed) {
		t.Errorf("got %v", err)
	}
	v.recovers()
}

func TestCancel(t *testing.T) {
	v := newVisit(t)
	ctx, cancel := context.WithCancel(t.Context())
	v.before = func(render.Request) error { cancel(); return nil }
	if _, err := v.tab.Load(ctx, v.serve("/slow", `<script src=/more.js></script>`)); !errors.Is(err, context.Canceled) || len(v.asked) != 1 {
		t.Errorf("got %v after %d requests", err, len(v.asked))
	}
	v.recovers()
}

func TestWaitingForFetchIsNotThePagesTime(t *testing.T) {
	testenv.Slow(t)
	const limit = 8 * time.Second
	t.Parallel()
	v := newVisit(t)
	v.open("warm")
	v.limit(limit)
	v.before = func(r render.Request) error {
		if r.Kind == render.Data {
			time.Sleep(limit)
		}
		return nil
	}
	v.serveEcho()
	v.open(finder + `<script>onload = () => ask('late')</script>`)
	v.want("found late.")
}

func TestProcess(t *testing.T) {
	path, temp := testenv.Chromium(t), t.TempDir()
	t.Setenv("TMPDIR", temp)
	handle, err := New(Config{Path: path, PageTimeout: shared.pageTimeout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = handle.Close() })
	b := render.Unwrap(handle).(*chromium)
	if b.process != nil {
		t.Error("it started before a tab was opened")
	}

	v := visitIn(t, b)
	v.before = func(render.Request) error { return b.process.browser.Process().Kill() }
	if _, err := v.tab.Load(t.Context(), v.serve("/last", "")); err == nil {
		t.Error("a dead browser loaded a page")
	}
	v.recovers()

	if err := handle.Close(); err != nil {
		t.Error(err)
	}
	if left, _ := filepath.Glob(filepath.Join(temp, "*")); len(left) > 0 {
		t.Errorf("files are left: %q", left)
	}
	wantNoTrace(t, temp)
	if _, err := b.NewTab(t.Context(), v.fetch); !errors.Is(err, errClosed) {
		t.Errorf("a tab after Close: %v", err)
	}
}

// wantNoTrace waits until dir is empty and, where /proc tells, no process names it.
func wantNoTrace(t *testing.T, dir string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		left, _ := filepath.Glob(filepath.Join(dir, "*"))
		commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, name := range commands {
			if command, _ := os.ReadFile(name); strings.Contains(string(command), dir) && !strings.HasPrefix(string(command), "/bin/sh") {
				left = append(left, string(command))
			}
		}
		if len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("left behind: %.200q", left)
		}
	}
}

func TestKilledCallerLeavesNothing(t *testing.T) {
	if os.Getenv("BROWSER_TEST_KILL") != "" {
		newVisit(t).open("a page")
		fmt.Println("open")
		self, _ := os.FindProcess(os.Getpid())
		t.Fatal(self.Kill())
	}
	testenv.Chromium(t)
	if runtime.GOOS == "windows" {
		t.Skip("Windows keeps the profile")
	}
	temp := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "BROWSER_TEST_KILL=1", "TMPDIR="+temp)
	if out, err := child.Output(); err == nil || string(out) != "open\n" {
		t.Fatalf("the child said %q: %v", out, err)
	}
	wantNoTrace(t, temp)
}

func TestNewSaysWhatIsWrong(t *testing.T) {
	for want, options := range map[string]Config{
		"apt install chromium": {Path: filepath.Join(t.TempDir(), "chrome")},
		"must not be negative": {PageTimeout: -1},
	} {
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New(%+v): %v, want %q", options, err, want)
		}
	}
}
