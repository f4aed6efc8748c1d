package probe

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/pageturn"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// A page that fails is asked for again, and then by way of a fresh search, which renews a session
// that has ended. If that search fails too, the site is down, and is waited for. What is still
// missing when the strategy ends gets one more try.

const (
	firstPauseOneIn = 40 // the first pause is this fraction of the patience, and later ones double
	lastPauseOneIn  = 8  // and the pause before the final tries is this fraction
	// endsToLearn is how often a blank page must have been checked before a site is taken to end its answers with one.
	endsToLearn = 2
)

// recovery gets the first page of a query from a site that may be failing, and waits for a site that is down.
type recovery struct {
	sender    *sender
	submitter *submitter
	patience  time.Duration // how long to wait in all, each time that the site is down

	working   formmodel.Query // the latest query that had records
	hasPaused bool            // the pause before the last tries has been made
}

// firstPage submits a query, and tries again if the site fails.
func (r *recovery) firstPage(ctx context.Context, q formmodel.Query, purpose ledger.Purpose) (Answer, error) {
	a, err := r.submitter.submit(ctx, q)
	// An odd query may break a site that is well, so only a second failure in a row is looked into.
	failsAgain := r.sender.dead > 1 && r.working != nil
	isFirstQuery := len(r.sender.site.Ledger.Observations()) == 0
	isWorthAnother := purpose == ledger.Needed || isFirstQuery || failsAgain
	if err == nil && isDown(a) && isWorthAnother {
		r.sender.pause = r.patience / firstPauseOneIn
		if a, err = r.submitAfresh(ctx, q); err == nil && isDown(a) && r.working != nil {
			var wasDown bool
			if _, wasDown, err = r.awaitSite(ctx, r.working); err == nil && wasDown {
				a, err = r.submitter.submit(ctx, q)
			}
		}
	}
	if err == nil && a.Verdict == response.Results {
		r.working = merged(q)
	}
	return a, err
}

// submitAfresh loads the form again first, if its page may have begun a session.
func (r *recovery) submitAfresh(ctx context.Context, q formmodel.Query) (Answer, error) {
	if r.submitter.form.Method == http.MethodPost {
		return r.submitter.reloadAndSend(ctx, q)
	}
	return r.submitter.submit(ctx, q)
}

// awaitSite repeats a query that has worked until it does so again. If the patience runs out first,
// it ends the session.
func (r *recovery) awaitSite(ctx context.Context, q formmodel.Query) (a Answer, wasDown bool, err error) {
	a, err = r.submitAfresh(ctx, q)
	for waited, pause := time.Duration(0), r.patience/firstPauseOneIn; err == nil && isDown(a); pause *= 2 {
		if pause == 0 || waited >= r.patience {
			r.sender.giveUp(Failing, a.Reason)
			return a, true, r.sender.end
		}
		r.sender.pause = min(pause, r.patience-waited)
		waited, wasDown = waited+r.sender.pause, true
		a, err = r.submitter.submit(ctx, q)
	}
	return a, wasDown, err
}

// pauseBeforeLastTries gives the site some time before the first of the failed queries is asked again.
func (r *recovery) pauseBeforeLastTries() {
	if !r.hasPaused {
		r.sender.pause, r.hasPaused = r.patience/lastPauseOneIn, true
	}
}

// isLost reports whether a later page lacks the records that it should have.
func (p *pager) isLost(question Question, a Answer) bool {
	o := p.observed
	switch {
	case a.Forbidden || a.Verdict == response.Blocked || a.Verdict == response.Results:
		return false
	case p.hasMetTotal():
		return a.Verdict == response.Error && p.lastLen >= p.size
	case a.Verdict == response.Error || o.Exact:
		return true
	case question.Request.URL == "" && a.Cause == "":
		return false // no link had promised this page: a browser only looked for one
	}
	return p.lastLen >= p.size && (p.blankEnds < endsToLearn || a.Cause == response.Unrecognised)
}

// regain tries again for a page that was lost. If it stays lost, it enters why in the ledger.
func (p *pager) regain(ctx context.Context, question Question, a Answer) (_ Answer, err error) {
	s, o := p.sender, p.observed
	if !a.Stale && question.Request.Method != http.MethodPost {
		if a.Verdict == response.Error || a.Cause == response.Unrecognised || o.Exact {
			s.pause = p.recovery.patience / firstPauseOneIn
		}
		if a, err = s.ask(ctx, question); err != nil || !p.isLost(question, a) {
			return a, err
		}
	}
	saysNoMore := a.Verdict == response.Empty && a.Cause == ""
	if !saysNoMore || p.submitter.form.Method == http.MethodPost {
		if a, err = p.searchAgain(ctx, question); err != nil || !p.isLost(question, a) {
			return a, err
		}
	}
	refusesDeeperPage := a.Verdict == response.Error && !a.Stale && !isDown(a)
	switch {
	case a.Verdict == response.Empty && (a.Cause == "" || p.hasMetTotal()):
		p.blankEnds++ // if a total says otherwise, the ledger will see that
	case p.hasMetTotal():
		a.Judgement = response.Judgement{Verdict: response.Empty, Reason: "there is no further page"}
	case refusesDeeperPage && p.pass.pages > 1:
		// The site is well, and refuses a page after some that it gave. So it pages only that deep.
		p.depth, o.End, o.Detail = p.pass.rows, ledger.Capped, a.Reason
	default:
		o.End, o.Detail = ledger.Failed, a.Reason
	}
	return a, nil
}

// searchAgain repeats the search, and goes on to a page: straight, if its address does not depend on
// the search, and otherwise through those before it. Any new records on those are kept.
func (p *pager) searchAgain(ctx context.Context, wanted Question) (Answer, error) {
	s := p.sender
	a, _, err := p.recovery.awaitSite(ctx, p.query)
	// The wanted page was counted at the larger size, which a fresh search has lost.
	hasLostSize := p.enlarged && a.Larger != nil && len(a.Records) < p.size
	if err == nil && hasLostSize {
		a, err = s.ask(ctx, Question{Query: p.query, Page: 1, Request: *a.Larger})
	}
	if err != nil {
		return a, err
	}
	if o := p.observed; o.PagedBy != "" && a.Verdict == response.Results {
		a.Next = p.second // the judge does not know this way on
	}
	last, passed, err := pageturn.To(wanted.Page, pageToTurn(1, a), func(number int, request formmodel.Request) (_ pageturn.Page, err error) {
		question := p.laterPage(number, request)
		if number == 2 && p.mayGoStraightTo(wanted, request) {
			question = wanted
		}
		a, err = s.ask(ctx, question)
		return pageToTurn(question.Page, a), err
	})
	if last.Number < wanted.Page && a.Verdict != response.Error && a.Verdict != response.Blocked {
		a.Judgement = response.Judgement{Verdict: response.Error, Stale: true, Reason: "the same search no longer leads to this page"}
	}
	if a.Verdict == response.Results {
		p.slipped = append(p.slipped, slices.DeleteFunc(passed, p.hasListed)...)
	}
	return a, err
}

// mayGoStraightTo reports whether a page's old address still holds. It does if the new search gives its second
// page the same address as the old one did.
func (p *pager) mayGoStraightTo(wanted Question, second formmodel.Request) bool {
	hasOwnAddress := wanted.Request.URL != "" && wanted.Request.Method == http.MethodGet
	return hasOwnAddress && p.second != nil && second.URL == p.second.URL
}

// pageToTurn is an answer as [pageturn.To] takes it. A page without results leads nowhere.
func pageToTurn(number int, a Answer) pageturn.Page {
	if a.Verdict != response.Results {
		return pageturn.Page{Number: number}
	}
	return pageturn.Page{Number: number, Records: a.Records, Next: a.Next}
}
