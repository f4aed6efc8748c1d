//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// cost is what a crawler's process used, and what the site served it.
type cost struct {
	cpu          time.Duration // user and system
	peakBytes    float64       // resident
	pages, bytes int
}

func (c cost) cpuPerPage() float64 { return c.cpu.Seconds() / float64(c.pages) }

// build makes each program on its own, so that none carries another's packages.
func (b bench) build(crawlers []string) error {
	builds := [][]string{{"build", "-o", b.programs, "./site", "./colly", "./locate"}}
	if slices.Contains(crawlers, "command") || slices.Contains(crawlers, "table") {
		builds = append(builds, []string{"build", "-C", "..", "-o", b.programs, "./cmd/hiddenweb"})
	}
	for _, args := range builds {
		cmd := exec.Command("go", args...)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", cmd, err, out)
		}
	}
	return nil
}

func (b bench) program(name string, args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(b.programs, name), args...)
}

// crawler is a command that lacks only its URL.
func (b bench) crawler(name string, pages int) (*exec.Cmd, error) {
	limit := strconv.Itoa(pages)
	command := []string{"locate", "--delay", "0", "--allow-private", "--site-pages", limit, "--max-requests", strconv.Itoa(2 * pages)}
	switch name {
	case "colly":
		return b.program("colly", "-pages", limit), nil
	case "locate":
		return b.program("locate", "-pages", limit, "-cpuprofile", b.profile), nil
	case "command":
		return b.program("hiddenweb", command...), nil
	case "table":
		return b.program("hiddenweb", append(command, "--table", "../examples/tables/cars.csv")...), nil
	}
	return nil, errors.New("there is no such crawler")
}

// measure runs a crawler on a site of its own, and checks that it did the whole job. The site is not
// in this process, whose peak memory a child would inherit.
func (b bench) measure(t trial, name string) (cost, error) {
	crawler, err := b.crawler(name, t.pages)
	if err != nil {
		return cost{}, err
	}
	var c cost
	var forms, complaints bytes.Buffer
	c.pages, c.bytes, err = b.serve(t, func(url string) error {
		crawler.Args, crawler.Stdout, crawler.Stderr = append(crawler.Args, url), &forms, &complaints
		return crawler.Run()
	})
	switch {
	case err != nil:
		return cost{}, fmt.Errorf("%w\n%s", err, &complaints)
	case c.pages != t.pages:
		return cost{}, fmt.Errorf("it fetched %d pages\n%s", c.pages, &complaints)
	case forms.Len() == 0:
		return cost{}, fmt.Errorf("it found no form\n%s", &complaints)
	}
	state := crawler.ProcessState
	c.cpu, c.peakBytes = state.UserTime()+state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		c.peakBytes *= 1024
	}
	return c, nil
}

// serve runs a site for as long as crawl takes, and returns its own count of what it served.
func (b bench) serve(t trial, crawl func(url string) error) (pages, size int, err error) {
	site := b.program("site", "-kind", t.kind, "-pages", strconv.Itoa(t.pages), "-corpora", b.corpora)
	site.Stderr = os.Stderr
	in, err := site.StdinPipe()
	if err != nil {
		return 0, 0, err
	}
	out, err := site.StdoutPipe()
	if err != nil {
		return 0, 0, err
	}
	if err := site.Start(); err != nil {
		return 0, 0, err
	}
	var url string
	if _, err := fmt.Fscanln(out, &url); err != nil {
		return 0, 0, fmt.Errorf("the site did not start: %w", site.Wait())
	}
	crawlErr := crawl(url)
	closeErr := in.Close()
	_, err = fmt.Fscanln(out, &pages, &size)
	return pages, size, errors.Join(crawlErr, closeErr, err, site.Wait())
}
