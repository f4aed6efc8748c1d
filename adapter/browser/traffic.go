package browser

import (
	"maps"
	"sync"

	"github.com/chromedp/cdproto/network"
)

// loadingPage stands among a window's open requests while its page loads.
const loadingPage network.RequestID = "page"

// traffic knows whether a window is waiting for anything. The page tells of a request before it is
// intercepted and after it is answered, which leaves no gap for a slow machine to widen.
type traffic struct {
	mu       sync.Mutex
	open     map[network.RequestID]bool // as the page tells
	ignored  map[network.RequestID]bool // not to be awaited, though the page has yet to tell of them
	queued   int                        // intercepted and not yet answered, workers' and frames' too
	answered int
}

func newTraffic() *traffic {
	return &traffic{open: map[network.RequestID]bool{}, ignored: map[network.RequestID]bool{}}
}

func (t *traffic) begin(id network.RequestID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.ignored[id] {
		t.open[id] = true
	}
	delete(t.ignored, id)
}

// ignore stops waiting for a request that is left unanswered.
func (t *traffic) ignore(id network.RequestID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.open[id] {
		t.ignored[id] = true
	}
	delete(t.open, id)
}

func (t *traffic) end(id network.RequestID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.open, id)
}

// forgetRequests drops those of a page that has been left, whose ends are never told.
func (t *traffic) forgetRequests() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.ignored)
	maps.DeleteFunc(t.open, func(id network.RequestID, _ bool) bool { return id != loadingPage })
}

func (t *traffic) queue(change int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queued += change
}

func (t *traffic) noteAnswer() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.answered++
}

// state says whether nothing is awaited, and how many answers there have been.
func (t *traffic) state() (idle bool, answered int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) == 0 && t.queued == 0, t.answered
}
