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
	firstPauseOneIn = 40 // of the target's patience; later pauses double
	lastPauseOneIn  = 8  // the same, before the final tries
	// endsToLearn is how often a blank page must have been checked before a site is taken to end its answers with one.
	endsToLearn = 2
)

// isDown reports whether an answer is the site's own failure, and says nothing of the query.
func isDown(a Answer) bool {
	return a.Verdict == response.Error && !a.Forbidden && !a.Stale && !a.TooMany && (a.Failed || a.Cause == response.Unavailable)
}

// firstPage submits a query, and tries again if the site fails.
func (s *sender) firstPage(ctx context.Context, q formmodel.Query, purpose ledger.Purpose) (Answer, error) {
	a, err := s.submit(ctx, q)
	// An odd query may break a site that is well, so only a second failure in a row is looked into.
	isWorthAnother := purpose == ledger.Needed || len(s.site.Ledger.Observations()) == 0 || s.dead > 1 && s.working != nil
	if err == nil && isDown(a) && isWorthAnother {
		s.pause = s.patience / firstPauseOneIn
		if a, err = s.submitAfresh(ctx, q); err == nil && isDown(a) && s.working != nil {
			var wasDown bool
			if _, wasDown, err = s.awaitSite(ctx, s.working); err == nil && wasDown {
				a, err = s.submit(ctx, q)
			}
		}
	}
	if err == nil && a.Verdict == response.Results {
		s.working = merged(q)
	}
	return a, err
}

// submitAfresh loads the form again first, if its page may have begun a session.
func (s *sender) submitAfresh(ctx context.Context, q formmodel.Query) (Answer, error) {
	if s.form.Method == http.MethodPost {
		return s.reloadAndSend(ctx, q)
	}
	return s.submit(ctx, q)
}

// awaitSite repeats a query that has worked until it does so again. If the patience runs out first,
// it ends the session.
func (s *sender) awaitSite(ctx context.Context, q formmodel.Query) (a Answer, wasDown bool, err error) {
	a, err = s.submitAfresh(ctx, q)
	for waited, pause := time.Duration(0), s.patience/firstPauseOneIn; err == nil && isDown(a); pause *= 2 {
		if pause == 0 || waited >= s.patience {
			s.giveUp(Failing, a.Reason)
			return a, true, s.end
		}
		s.pause = min(pause, s.patience-waited)
		waited, wasDown = waited+s.pause, true
		a, err = s.submit(ctx, q)
	}
	return a, wasDown, err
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

// regain tries again for a page that was lost. If it stays so, it enters why in the ledger.
func (p *pager) regain(ctx context.Context, question Question, a Answer) (_ Answer, err error) {
	s, o := p.sender, p.observed
	if !a.Stale && question.Request.Method != http.MethodPost {
		if a.Verdict == response.Error || a.Cause == response.Unrecognised || o.Exact {
			s.pause = s.patience / firstPauseOneIn
		}
		if a, err = s.ask(ctx, question); err != nil || !p.isLost(question, a) {
			return a, err
		}
	}
	saysNoMore := a.Verdict == response.Empty && a.Cause == ""
	if !saysNoMore || s.form.Method == http.MethodPost {
		if a, err = p.searchAgain(ctx, question); err != nil || !p.isLost(question, a) {
			return a, err
		}
	}
	switch {
	case a.Verdict == response.Empty && (a.Cause == "" || p.hasMetTotal()):
		p.blankEnds++ // if a total says otherwise, the ledger will see that
	case p.hasMetTotal():
		a.Judgement = response.Judgement{Verdict: response.Empty, Reason: "there is no further page"}
	case a.Verdict == response.Error && !a.Stale && !isDown(a) && p.pass.pages > 1:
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
	a, _, err := s.awaitSite(ctx, p.query)
	if err == nil && p.enlarged && a.Larger != nil && len(a.Records) < p.size {
		a, err = s.ask(ctx, Question{Query: p.query, Page: 1, Request: *a.Larger})
	}
	if err != nil {
		return a, err
	}
	if o := p.observed; o.PagedBy != "" && a.Verdict == response.Results {
		a.Next = p.second // the judge does not know this way on
	}
	last, passed, err := pageturn.To(wanted.Page, pageToTurn(1, a), func(number int, request formmodel.Request) (_ pageturn.Page, err error) {
		question := Question{Query: p.query, Page: number, Request: request}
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

// pauseBeforeLastTries gives the site some time before the first of the failed queries is asked again.
func (s *sender) pauseBeforeLastTries() {
	if !s.hasPaused {
		s.pause, s.hasPaused = s.patience/lastPauseOneIn, true
	}
}
