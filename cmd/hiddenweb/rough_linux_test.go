package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/testrig/roughsite"
	"github.com/hiddenweb-go/hiddenweb/internal/testrig/testenv"
)

var drip = flag.Bool("drip", false, "give the rough site its slow drip, which costs the command a minute")

// peakMemory runs a process to its end, and returns the most kilobytes that it had resident. It
// watches the high-water mark in /proc, since the one from wait4 starts at the parent's.
func peakMemory(cmd *exec.Cmd) (kilobytes int, err error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for tick := time.Tick(5 * time.Millisecond); ; {
		select {
		case err := <-ended:
			return kilobytes, err
		case <-tick:
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if _, mark, ok := strings.Cut(string(status), "VmHWM:"); ok {
				_, _ = fmt.Sscan(mark, &kilobytes)
			}
		}
	}
}

func TestTheRoughSiteTakesUnder200MB(t *testing.T) {
	testenv.Long(t)
	hazards := roughsite.Hazards()
	if !*drip {
		hazards = slices.DeleteFunc(hazards, func(h roughsite.Hazard) bool { return h.Path == "/drip" })
	}
	for name, flags := range map[string][]string{"memory": nil, "sqlite": {"--store", filepath.Join(t.TempDir(), "crawl.db")}} {
		t.Run(name, func(t *testing.T) {
			if name == "memory" {
				testenv.Repeats(t, "the same crawl into SQLite")
			}
			t.Parallel()
			site := roughsite.New(hazards)
			cmd := process(t, append(local("crawl", serve(t, site), "--details", "--site-pages", "100"), flags...)...)
			cmd.Env = append(cmd.Env, "GOGC=100") // the default, whatever the tests run with
			var stdout, stderr bytes.Buffer
			cmd.Stdout, cmd.Stderr = &stdout, &stderr
			peak, err := peakMemory(cmd)
			if records := len(countIDs(stdout.Bytes())); err != nil || records != roughsite.Records {
				t.Errorf("%d records of %d: %v\n%s", records, roughsite.Records, err, &stderr)
			}
			for _, fault := range site.Faults() {
				t.Error(fault)
			}
			if t.Logf("peak memory: %d MB", peak*1024/1e6); peak == 0 || peak*1024 >= 200e6 {
				t.Fail()
			}
		})
	}
}
