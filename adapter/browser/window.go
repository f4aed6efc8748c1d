package browser

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

var (
	errCrashed = errors.New("the page crashed")
	errHung    = errors.New("the page hung")
)

// window is Chromium's side of a tab. When one hangs or crashes, the tab opens another.
type window struct {
	process  *process
	profile  cdp.BrowserContextID
	target   *chromedp.Target
	ctx      context.Context // its cause says why the window is of no more use
	fail     context.CancelCauseFunc
	detach   func()
	queue    chan *fetch.EventRequestPaused // intercepted, and waiting for a step to fetch them
	traffic  *traffic
	workers  workers
	arrivals atomic.Int64 // how many documents it has shown
}

func openWindow(ctx context.Context, p *process, profile cdp.BrowserContextID) (*window, error) {
	w := &window{process: p, profile: profile, traffic: newTraffic(), queue: make(chan *fetch.EventRequestPaused, maxRequests)}
	session, detach := chromedp.NewContext(p.ctx, chromedp.WithExistingBrowserContext(profile), chromedp.WithRuntimeDisabled())
	w.detach = sync.OnceFunc(detach)
	w.ctx, w.fail = context.WithCancelCause(session)
	p.router.add(profile, w)
	err := within(ctx, w.detach, func() error {
		if err := chromedp.Do(session); err != nil {
			return err
		}
		w.target = chromedp.FromContext(session).Target
		return errors.Join(
			chromedp.Listen(session, w.onEvent),
			// chromedp would mirror every node and style sheet.
			send(session, w.target, css.Disable, cdp.Empty{}),
			send(session, w.target, dom.Disable, cdp.Empty{}),
			send(session, w.target, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
			send(session, w.target, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pageScript()}))
	})
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *window) close() {
	w.process.router.remove(w)
	w.fail(errClosed)
	w.detach()
	w.dropQueue()
}

func (w *window) mainFrame() cdp.FrameID { return cdp.FrameID(w.target.TargetID) }

func (w *window) enqueue(request *fetch.EventRequestPaused) {
	w.traffic.queue(1)
	select {
	case w.queue <- request:
	default:
		w.traffic.queue(-1)
		go w.process.refuse(request)
	}
}

// dropQueue refuses what a page that is being left has asked for.
func (w *window) dropQueue() {
	for len(w.queue) > 0 {
		w.process.refuse(<-w.queue)
		w.traffic.queue(-1)
	}
}

// onEvent runs in the loop that reads the window's messages, so it must not wait for an answer.
func (w *window) onEvent(event any) {
	switch e := event.(type) {
	case *inspector.EventTargetCrashed, *inspector.EventDetached:
		w.fail(errCrashed)
	case *page.EventJavascriptDialogOpening:
		// We agree to nothing but leaving.
		answer := page.HandleJavaScriptDialogParams{Accept: e.Type == page.DialogTypeBeforeunload}
		go w.process.tell(func(ctx context.Context) error { return send(ctx, w.target, page.HandleJavaScriptDialog, answer) })
	case *page.EventFrameAttached:
		w.process.router.adopt(w.profile, e.FrameID)
	case *page.EventFrameDetached:
		if e.Reason == page.FrameDetachedReasonRemove {
			w.process.router.forget(e.FrameID)
		}
	case *page.EventFrameStartedLoading:
		if e.FrameID == w.mainFrame() {
			w.traffic.begin(loadingPage)
		}
	case *page.EventFrameStoppedLoading:
		if e.FrameID == w.mainFrame() {
			w.traffic.end(loadingPage)
		}
	case *page.EventFrameNavigated:
		if e.Frame.ID == w.mainFrame() {
			w.arrivals.Add(1)
			w.traffic.forgetRequests()
		}
	case *network.EventRequestWillBeSent:
		// A worker's script has no loader, and its end is told to the worker alone.
		if e.FrameID == w.mainFrame() && e.LoaderID != "" && isAwaited(e.Type) {
			w.traffic.begin(e.RequestID)
		}
	case *network.EventResponseReceived:
		if e.Type == network.ResourceTypeFetch { // it never finishes if its body is not read
			w.traffic.end(e.RequestID)
		}
	case *network.EventLoadingFinished:
		w.traffic.end(e.RequestID)
	case *network.EventLoadingFailed:
		w.traffic.end(e.RequestID)
	}
}

func isAwaited(t network.ResourceType) bool {
	return t == network.ResourceTypeScript || t == network.ResourceTypeStylesheet || t == network.ResourceTypeXHR || t == network.ResourceTypeFetch
}
