// Package browser lets a crawl run pages' scripts, in a Chromium or Chrome that is installed on the
// machine. It is for sites whose forms or results only a script makes.
//
//	chromium, err := browser.New(browser.Config{})
//	if err != nil {
//		return err
//	}
//	defer chromium.Close()
//	engine, err := hiddenweb.New(hiddenweb.Config{Browser: chromium})
//
// The browser has no network of its own. The crawl fetches for it, under the same robots rules, pace,
// budget and address guard as any other request. Images, media and fonts are not loaded, and
// WebSockets, WebRTC, service workers, beacons, prefetching and downloads are off.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hiddenweb-go/hiddenweb"
	"github.com/hiddenweb-go/hiddenweb/internal/render"
)

// Config is how a browser behaves. The zero value is every default.
type Config struct {
	// Path is the program to run. By default Chromium or Chrome is looked for on PATH, and where
	// macOS and Windows install them.
	Path string
	// PageTimeout limits one step on a page, such as loading it or submitting its form. The time
	// that its requests take, and wait for their turn, is not counted. A page that is still changing
	// after half of it is read as it stands. The default is 30 seconds.
	PageTimeout time.Duration
}

const defaultPageTimeout = 30 * time.Second

// New finds the browser. Its process starts when a page first needs it, and again if it dies. Close
// ends it and removes its profile. Chromium's sandbox is on, except for root, for whom it cannot be.
func New(config Config) (*hiddenweb.Browser, error) {
	if config.PageTimeout < 0 {
		return nil, fmt.Errorf("browser: PageTimeout is %v; it must not be negative", config.PageTimeout)
	}
	path, err := find(config.Path)
	if err != nil {
		return nil, err
	}
	return render.Wrap(&chromium{path: path, pageTimeout: cmp.Or(config.PageTimeout, defaultPageTimeout)}), nil
}

var errClosed = errors.New("the browser is closed")

// chromium keeps one process running for all tabs.
type chromium struct {
	path        string
	pageTimeout time.Duration

	mu      sync.Mutex
	process *process
	closed  bool
}

func (c *chromium) NewTab(ctx context.Context, fetch render.Fetch) (render.Tab, error) {
	t := &tab{browser: c, fetch: fetch, quota: newQuota(), pageTimeout: c.pageTimeout}
	if err := t.open(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// running returns a live process.
func (c *chromium) running(ctx context.Context) (*process, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errClosed
	}
	if c.process != nil && c.process.responds() {
		return c.process, nil
	}
	_ = c.stop() // files that a dead process left are no reason to go without a browser
	var err error
	c.process, err = start(ctx, c.path)
	return c.process, err
}

func (c *chromium) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	return c.stop()
}

func (c *chromium) stop() error {
	p := c.process
	if p == nil {
		return nil
	}
	c.process = nil
	return p.stop()
}
