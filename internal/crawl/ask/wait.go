package ask

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/internal/acting"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/client"
	"github.com/hiddenweb-go/hiddenweb/internal/fetch"
	"github.com/hiddenweb-go/hiddenweb/internal/html/script"
	"github.com/hiddenweb-go/hiddenweb/internal/weburl"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A slow search may first answer "please wait". Such a page is known by what it does, in any language:
// it has the status 202, or has the browser load something after a moment. We do as the browser would.

const (
	maxWait      = 3 * time.Minute  // for one page of an answer
	maxWaitAgain = 20 * time.Second // the same, on a form of which no wait has ever ended
	leastPause   = time.Second / 2
	// A page that says nothing may be waiting if it refreshes within slowRefresh. One that seems to be an
	// answer may still be filling up if it does so within quickRefresh. Later ones only keep a page current.
	slowRefresh, quickRefresh = time.Minute, 5 * time.Second
	// steadyLooks is how often a page that refreshes must list the same records to be taken for finished.
	steadyLooks = 3
)

var errEndlessWait = errors.New("the site kept saying to wait, and the answer never came")

// waiting is what a form's answers have shown of their waits.
type waiting struct {
	hasEnded        bool // some wait has ended with an answer
	hasTimedOut     bool // some wait has not
	alwaysRefreshes bool // finished answers seem to do so too, so on a page with records it is no sign of a wait
}

// withheld tells a person if answers have been taken for finished though they said to wait.
func (w *waiting) withheld() string {
	if !w.alwaysRefreshes {
		return ""
	}
	return "the answers keep refreshing themselves, so they may have been read before they were whole"
}

// await sends a request, and returns the first page that does not say to wait.
func (w *waiting) await(ctx context.Context, r *reader, q probe.Question, request client.Request) (*fetch.Response, error) {
	limit := maxWait
	if w.hasTimedOut && !w.hasEnded {
		limit = maxWaitAgain
	}
	var listed steadiness
	for waited := time.Duration(0); ; {
		request.Waits = true
		resp, err := r.send(ctx, request)
		if err != nil {
			return nil, err
		}
		next, isWait := w.sign(ctx, r, q, resp, &listed)
		if !isWait {
			w.hasEnded = w.hasEnded || waited > 0 && !w.alwaysRefreshes
			return resp, nil
		}
		if waited >= limit {
			w.hasTimedOut = true
			return nil, errEndlessWait
		}
		pause := max(next.After, leastPause, waited/4) // the longer it takes, the less often we ask
		if err := r.Pause(ctx, pause); err != nil {
			return nil, err
		}
		waited += pause
		if next.URL != "" {
			request = client.Request{Request: client.Get(next.URL), Purpose: client.Search, Referer: resp.URL}
		}
	}
}

// sign reports whether a page says to wait, and what to load then. No URL means the same request again.
func (w *waiting) sign(ctx context.Context, r *reader, q probe.Question, resp *fetch.Response, listed *steadiness) (next fetch.Refresh, isWait bool) {
	if !client.Successful(resp.Status) {
		return next, false
	}
	next, refreshes := fetch.RefreshOf(resp)
	if refreshes && next.IsRedirect(resp) {
		return next, !acting.Address(next.URL)
	}
	isAccepted, byScript := resp.Status == http.StatusAccepted, false
	switch {
	case refreshes:
	case isAccepted:
		next = pollOf(resp)
	default:
		if next, byScript = scriptedRefresh(resp); !byScript {
			return next, false
		}
	}
	leadsAway := next.URL != "" && next.URL != resp.URL
	if leadsAway && (next.URL == r.form.Model.Page || acting.Address(next.URL)) {
		return next, false // the page gives up, or ends the session
	}
	if next.After > slowRefresh {
		return next, false
	}
	switch seen := r.judgeWithoutLearning(ctx, q, resp); {
	case seen.Verdict == response.Blocked:
		return next, false
	case unrecognised(seen) || seen.Cause == response.Unavailable:
		return next, true
	case byScript || next.After > quickRefresh && !isAccepted:
		return next, false
	case w.alwaysRefreshes && !isAccepted && len(seen.Records) > 0:
		return next, false
	case len(seen.Records) > 1 && listed.isSteady(seen.Records):
		w.alwaysRefreshes = true
		return next, false
	}
	return next, true
}

// pollOf is where and when to ask about a request that the site has accepted and not yet answered.
func pollOf(resp *fetch.Response) (poll fetch.Refresh) {
	if after, err := time.ParseDuration(resp.Header.Get("Retry-After") + "s"); err == nil {
		poll.After = min(after, slowRefresh)
	}
	if location := cmp.Or(resp.Header.Get("Location"), resp.Header.Get("Content-Location")); location != "" {
		poll.URL, _ = weburl.Resolve(resp.URL, location) // one that is no address leaves the request itself
	}
	return poll
}

func scriptedRefresh(resp *fetch.Response) (_ fetch.Refresh, ok bool) {
	ref, after, ok := script.Refresh(resp.Body)
	if !ok {
		return fetch.Refresh{}, false
	}
	target, err := weburl.Resolve(resp.URL, cmp.Or(ref, resp.URL))
	return fetch.Refresh{URL: target, After: after}, err == nil
}

// steadiness counts the looks in a row that have shown the same records.
type steadiness struct {
	ids   []string
	looks int
}

func (s *steadiness) isSteady(records []response.Record) bool {
	ids := make([]string, len(records))
	for i, record := range records {
		ids[i] = record.ID
	}
	if !slices.Equal(ids, s.ids) {
		s.ids, s.looks = ids, 0
	}
	s.looks++
	return s.looks >= steadyLooks
}
