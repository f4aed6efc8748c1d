package browser

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// workers are a window's web workers. A page that has handed its search to one looks still, so we
// ask each to evaluate something, which it does only between tasks.
type workers struct {
	mu   sync.Mutex
	byID map[target.ID]*worker
}

type worker struct {
	pings chan chan struct{} // each is closed when the worker has answered
	gone  <-chan struct{}
	leave func()
}

// add starts to watch a worker, until it or ctx ends.
func (ws *workers) add(ctx context.Context, id target.ID) {
	ctx, leave := context.WithCancel(ctx)
	watched := &worker{pings: make(chan chan struct{}), gone: ctx.Done(), leave: leave}
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.byID == nil {
		ws.byID = map[target.ID]*worker{}
	}
	ws.byID[id] = watched
	go func() {
		defer ws.remove(id)
		watched.answer(ctx, id)
	}()
}

func (w *worker) answer(ctx context.Context, id target.ID) {
	session, detach := chromedp.NewContext(ctx, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(), chromedp.WithRuntimeDisabled())
	defer detach()
	for {
		select {
		case <-ctx.Done():
			return
		case answered := <-w.pings:
			if _, err := chromedp.Call(session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}); err != nil {
				return
			}
			close(answered)
		}
	}
}

func (ws *workers) remove(id target.ID) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if w := ws.byID[id]; w != nil {
		w.leave()
		delete(ws.byID, id)
	}
}

// rest waits a moment for the workers to be between tasks. It returns how many there are, and whether they were.
func (ws *workers) rest() (count int, resting bool) {
	ws.mu.Lock()
	all := slices.Collect(maps.Values(ws.byID))
	ws.mu.Unlock()
	for _, w := range all {
		if !w.ping() {
			return len(all), false
		}
	}
	return len(all), true
}

func (w *worker) ping() bool {
	answered, late := make(chan struct{}), time.After(time.Second)
	for pings := w.pings; ; pings = nil {
		select {
		case pings <- answered:
		case <-answered:
			return true
		case <-w.gone:
			return true
		case <-late:
			return false
		}
	}
}
