package browser

import (
	"maps"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/target"
)

// maxStrays is how many requests of unknown frames are kept.
const maxStrays = 64

// router finds the window that an intercepted request belongs to. A request names only its frame or
// worker, so the router learns whose each of those is.
type router struct {
	mu        sync.Mutex
	byProfile map[cdp.BrowserContextID]*window
	byFrame   map[cdp.FrameID]*window
	// strays wait for their frame, since news of it comes by another way and can be later.
	strays []*fetch.EventRequestPaused
}

// route hands a request to its window, and reports false if it is to be refused.
func (r *router) route(request *fetch.EventRequestPaused) bool {
	if _, wanted := kindOf(request); !wanted {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.byFrame[request.FrameID]; w != nil {
		w.enqueue(request)
		return true
	}
	if request.FrameID == "" || len(r.strays) == maxStrays {
		return false
	}
	r.strays = append(r.strays, request)
	return true
}

// takeStrays gives up on the requests that no window has claimed.
func (r *router) takeStrays() []*fetch.EventRequestPaused {
	r.mu.Lock()
	defer r.mu.Unlock()
	strays := r.strays
	r.strays = nil
	return strays
}

func (r *router) add(profile cdp.BrowserContextID, w *window) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byProfile == nil {
		r.byProfile, r.byFrame = map[cdp.BrowserContextID]*window{}, map[cdp.FrameID]*window{}
	}
	r.byProfile[profile] = w
}

func (r *router) remove(w *window) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.byProfile, func(_ cdp.BrowserContextID, owner *window) bool { return owner == w })
	maps.DeleteFunc(r.byFrame, func(_ cdp.FrameID, owner *window) bool { return owner == w })
}

// adoptTarget learns of a page, a pop-up, a cross-site frame or a worker.
func (r *router) adoptTarget(info *target.Info) {
	r.adopt(info.BrowserContextID, cdp.FrameID(info.TargetID))
}

func (r *router) adopt(profile cdp.BrowserContextID, frame cdp.FrameID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := r.byProfile[profile]
	if w == nil {
		return
	}
	r.byFrame[frame] = w
	kept := r.strays[:0]
	for _, request := range r.strays {
		if request.FrameID == frame {
			w.enqueue(request)
		} else {
			kept = append(kept, request)
		}
	}
	r.strays = kept
}
