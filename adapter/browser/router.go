package browser

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
)

// strayWait is how long a request of an unknown frame is kept.
const strayWait = 2 * time.Second

// router finds the window that an intercepted request belongs to. A request names only its frame or
// worker, so the router learns whose each of those is.
type router struct {
	mu        sync.Mutex
	byProfile map[cdp.BrowserContextID]*window
	byFrame   map[cdp.FrameID]*window
	// strays wait for their frame, since news of it comes by another way and can be later.
	strays []*fetch.EventRequestPaused
}

// route hands a request to its window, or else to refuse.
func (r *router) route(request *fetch.EventRequestPaused, refuse func(...*fetch.EventRequestPaused)) {
	if _, wanted := kindOf(request); !wanted || request.FrameID == "" {
		go refuse(request)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.byFrame[request.FrameID]; w != nil {
		w.enqueue(request)
		return
	}
	r.strays = append(r.strays, request)
	time.AfterFunc(strayWait, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if i := slices.Index(r.strays, request); i >= 0 {
			r.strays = slices.Delete(r.strays, i, i+1)
			go refuse(request)
		}
	})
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

// forget drops a frame or worker that has ended, and returns its window or nil.
func (r *router) forget(frame cdp.FrameID) *window {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer delete(r.byFrame, frame)
	return r.byFrame[frame]
}

// adopt learns of a page, a pop-up, a frame or a worker, and returns its window or nil.
func (r *router) adopt(profile cdp.BrowserContextID, frame cdp.FrameID) *window {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := r.byProfile[profile]
	if w == nil {
		return nil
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
	return w
}
