package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/fetch"

	"github.com/hiddenweb-go/hiddenweb/internal/render"
)

// step is one call of a tab's method. Its action drives the page on a goroutine of its own, since a
// page that waits for a request may answer nothing else. The caller's goroutine fetches meanwhile.
type step struct {
	*window
	tab      *tab
	held     []*fetch.EventRequestPaused // left unanswered until the step ends
	began    time.Time
	turn     sync.Mutex    // held while a request is fetched
	fetching time.Duration // spent on requests
	refusal  error         // why the main document was not fetched
}

// run does an action on the tab's window. A window that does not finish it is closed.
func (t *tab) run(ctx context.Context, action func(context.Context, *step) error) error {
	w := t.window
	if w == nil {
		return errors.New("the tab shows no page")
	}
	t.quota = t.quota.next()
	s := &step{window: w, tab: t, began: time.Now()}
	defer func() { w.process.refuse(s.held...) }()
	done := make(chan error, 1)
	go func() { done <- action(w.ctx, s) }()

	limit := time.NewTimer(t.pageTimeout)
	defer limit.Stop()
	for {
		select {
		case request := <-w.queue:
			s.serve(ctx, request)
			limit.Reset(t.pageTimeout - s.elapsed())
			continue
		case err := <-done:
			if w.ctx.Err() == nil {
				return cmp.Or(ctx.Err(), s.refusal, err)
			}
		case <-limit.C:
			w.fail(fmt.Errorf("%w: it did not answer within %v", errHung, t.pageTimeout))
			<-done
		case <-ctx.Done():
			w.fail(ctx.Err())
			<-done
		}
		t.closeWindow()
		if w.process.ctx.Err() != nil {
			return cmp.Or(ctx.Err(), errors.New("the browser's process ended"))
		}
		return context.Cause(w.ctx)
	}
}

// elapsed is the time that the page has had.
func (s *step) elapsed() time.Duration { return time.Since(s.began) - s.fetching }

func (s *step) serve(ctx context.Context, paused *fetch.EventRequestPaused) {
	defer s.traffic.queue(-1)
	request := requestOf(paused)
	var response *render.Response
	err := cmp.Or(ctx.Err(), s.ctx.Err())
	if err == nil && !s.tab.quota.allows(request) {
		if request.Kind == render.Data && s.tab.quota.refused > maxRefusals {
			s.held = append(s.held, paused)
			s.traffic.ignore(paused.NetworkID)
			return
		}
		err = errors.New("the page asks for too much, or for the same again and again")
	}
	if err == nil {
		s.turn.Lock()
		began := time.Now()
		response, err = s.tab.fetch(ctx, request)
		s.fetching += time.Since(began)
		s.turn.Unlock()
		s.traffic.noteAnswer()
	}
	isMain := request.Kind == render.Document && paused.FrameID == s.mainFrame()
	if isMain {
		s.refusal = err
	}
	if err != nil {
		s.process.refuse(paused)
		return
	}
	if isMain {
		s.tab.status = response.Status
	}
	s.process.fulfill(paused, response)
}

// outOfPatience reports whether the page has had half its time. It waits for a request that is being fetched.
func (s *step) outOfPatience() bool {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.elapsed() > s.tab.pageTimeout/2
}

// act calls a function of the page script, and lets the page settle unless that returns false.
func (s *step) act(ctx context.Context, function string, args ...any) error {
	wait, err := call[*bool](ctx, s.window, function, args...)
	if err != nil || wait != nil && !*wait {
		return err
	}
	return s.settle(ctx)
}

// settle waits until the page has been still for a moment in which nothing was fetched or awaited.
// With workers it takes two such moments, as we do not see an answer on its way to or from one.
func (s *step) settle(ctx context.Context) error {
	const pollInterval = 15 * time.Millisecond
	for wasStill := false; !s.outOfPatience(); {
		idle, answered := s.traffic.state()
		if !idle {
			wasStill = false
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(pollInterval):
				continue
			}
		}
		workers, resting := s.workers.rest()
		still, err := call[bool](ctx, s.window, "isStill")
		if _, left := errors.AsType[*cdproto.Error](err); err != nil && !left { // the page may go to another as we ask
			return err
		}
		idle, now := s.traffic.state()
		still = still && resting && idle && now == answered
		if still && (wasStill || workers == 0) {
			break
		}
		wasStill = still
	}
	return nil
}

// snapshot is what the page script makes of a page.
type snapshot struct {
	URL, HTML string
	HasMore   bool
}

func (s *step) read(ctx context.Context) (snapshot, error) {
	shown, err := call[snapshot](ctx, s.window, "view")
	if err == nil && !isWeb(shown.URL) {
		err = fmt.Errorf("the browser shows %.40s, and not a page of the site", shown.URL)
	}
	return shown, err
}
