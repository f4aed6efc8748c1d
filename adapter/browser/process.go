package browser

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// commandTimeout limits what Chromium does for us that no page has a part in, such as starting.
const commandTimeout = 2 * time.Minute

// switches are Chromium's. Those of the first group shut the ways out that interception does not
// see: whatever is not intercepted finds no name server, and a proxy that hangs up.
const switches = `
	proxy-bypass-list=<-loopback>
	host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1
	webrtc-ip-handling-policy=disable_non_proxied_udp
	force-webrtc-ip-handling-policy=disable_non_proxied_udp
	disable-quic
	no-pings
	deny-permission-prompts
	disable-background-networking
	disable-component-update
	disable-domain-reliability
	disable-sync
	disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,Prerender2,BackForwardCache,SpareRendererForSitePerProcess,PaintHolding,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI

	headless
	window-size=1280,1024
	blink-settings=imagesEnabled=false
	mute-audio
	disable-gpu
	disable-dev-shm-usage
	disable-background-timer-throttling
	disable-backgrounding-occluded-windows
	disable-renderer-backgrounding

	no-first-run
	no-default-browser-check
	disable-default-apps
	disable-extensions
	disable-component-extensions-with-background-pages
	disable-breakpad
	password-store=basic
	use-mock-keychain`

// process is one run of Chromium. It is driven over a pipe, so it listens on no port, and exits if we do.
type process struct {
	ctx     context.Context // chromedp's; it ends when the process does
	kill    func()
	browser *chromedp.Browser
	dir     string // holds all that it writes
	release func() // calls off dir's removal by another process
	proxy   net.Listener
	router  router
	tasks   sync.WaitGroup
}

func start(ctx context.Context, path string) (*process, error) {
	p := &process{kill: func() {}, release: func() {}}
	if err := p.launch(ctx, path); err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", path, err), p.stop())
	}
	return p, nil
}

func (p *process) launch(ctx context.Context, path string) error {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	if p.dir, err = os.MkdirTemp(temp, "hiddenweb-browser-"); err != nil {
		return err
	}
	p.release = removeIfKilled(p.dir)
	if p.proxy, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"); err != nil {
		return err
	}
	p.tasks.Go(func() { hangUp(p.proxy) })

	allocator, kill := chromedp.NewExecAllocator(context.Background(), p.options(path)...)
	p.kill = kill
	p.ctx, _ = chromedp.NewContext(allocator, chromedp.WithLogf(func(string, ...any) {}))
	return within(ctx, kill, func() error {
		if err := chromedp.ListenBrowser(p.ctx, p.onEvent); err != nil {
			return err
		}
		p.browser = chromedp.FromContext(p.ctx).Browser
		// On the browser, not the tab, where it would miss pop-ups, cross-site frames and workers.
		return errors.Join(
			send(p.ctx, p.browser, fetch.Enable, fetch.EnableParams{}),
			send(p.ctx, p.browser, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true}))
	})
}

func (p *process) options(path string) []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path),
		chromedp.UserDataDir(p.dir),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			cmd.Dir = p.dir
			killTogether(cmd)
		}),
		// TMPDIR is relative because Chromium makes a socket there, whose path must be short.
		chromedp.Env("TMPDIR=.", "XDG_CONFIG_HOME="+p.dir, "XDG_CACHE_HOME="+p.dir),
		chromedp.Flag("proxy-server", "http://"+p.proxy.Addr().String()),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	}
	for line := range strings.Lines(switches) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), "="); ok {
			options = append(options, chromedp.Flag(name, value))
		} else if name != "" {
			options = append(options, chromedp.Flag(name, true))
		}
	}
	return options
}

// hangUp is the whole of Chromium's proxy.
func hangUp(proxy net.Listener) {
	for {
		conn, err := proxy.Accept()
		if err != nil {
			return
		}
		_ = conn.Close()
	}
}

// onEvent runs in the loop that reads Chromium's messages, so it must not wait for an answer.
func (p *process) onEvent(event any) {
	switch e := event.(type) {
	case *fetch.EventRequestPaused:
		p.router.route(e, p.refuse)
	case *target.EventTargetCreated:
		w := p.router.adopt(e.TargetInfo.BrowserContextID, cdp.FrameID(e.TargetInfo.TargetID))
		if w != nil && e.TargetInfo.Type == "worker" {
			w.workers.add(w.ctx, e.TargetInfo.TargetID)
		}
		if e.TargetInfo.Type == "page" && e.TargetInfo.OpenerID != "" {
			// A pop-up's dialog or endless loop would stop the page that opened it.
			go p.tell(func(ctx context.Context) error {
				return send(ctx, p.browser, target.CloseTarget, target.CloseTargetParams{TargetID: e.TargetInfo.TargetID})
			})
		}
	case *target.EventTargetDestroyed:
		if w := p.router.forget(cdp.FrameID(e.TargetID)); w != nil {
			w.workers.remove(e.TargetID)
		}
	}
}

// tell sends a command whose failure means only that its subject, or Chromium, has gone.
func (p *process) tell(command func(context.Context) error) {
	ctx, cancel := context.WithTimeout(p.ctx, commandTimeout)
	defer cancel()
	_ = command(ctx)
}

func (p *process) responds() bool {
	ctx, cancel := context.WithTimeout(p.ctx, commandTimeout)
	defer cancel()
	return send(ctx, p.browser, browser.GetVersion, cdp.Empty{}) == nil
}

func (p *process) stop() error {
	p.kill()
	if p.proxy != nil {
		_ = p.proxy.Close()
	}
	p.tasks.Wait()
	defer p.release()
	err := os.RemoveAll(p.dir)
	for try := 0; err != nil && try < 50; try++ { // a helper may be writing its last
		time.Sleep(100 * time.Millisecond)
		err = os.RemoveAll(p.dir)
	}
	return err
}

// within does work that cannot take ctx, because what it makes outlives ctx. It calls abort if ctx
// ends first, or the work takes too long.
func within(ctx context.Context, abort func(), work func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, errors.New("the browser does not answer"))
	defer cancel()
	stop := context.AfterFunc(ctx, abort)
	err := work()
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}

// send runs a command whose result is of no use.
func send[P, R any](ctx context.Context, to cdp.Session, command cdp.Command[P, R], params P) error {
	return to.Call(ctx, command.Method, params, nil)
}
