package probe

import (
	"context"
	"errors"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/added"
	"github.com/hiddenweb-go/hiddenweb/internal/private"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
	"github.com/hiddenweb-go/hiddenweb/response"
)

const (
	// maxFailures is the run of errors, or of forbidden requests, that ends a session. It leaves room
	// for a strategy to find out what a site refuses.
	maxFailures = 20
	// maxDead is the run of failed requests that ends the session of a form that has never answered.
	maxDead = 6
	// maxTooMany is the run of queries with too many matches that ends a session.
	maxTooMany = 60
)

// sender makes a session's requests. It keeps the budget, and ends the session when the site will not have more.
type sender struct {
	target Target
	site   *survey.Site
	fixed  formmodel.Query // the values that a recipe fixes, which every query has

	requests    int    // with redirects, retries and reloads of the form
	sent        int    // the questions that have reached the site
	fresh       int    // the records that no other form had given
	answered    bool   // some answer was neither an error nor forbidden
	errors      int    // the errors since the last such answer
	refusals    int    // the forbidden requests since then
	tooMany     int    // the queries since then that matched too much
	dead        int    // the requests in a row for which the site was down
	lastFailure string // the reason in the answer that ended the session

	tactic    string // names what chose the query that is being read
	lastAsked Question
	pause     time.Duration // how long to wait before the next request
	end       error         // why the session is over
}

// stop ends the session, unless it has ended, and returns the reason that came first.
func (s *sender) stop(err error) error {
	if s.end == nil {
		s.end = err
	}
	return s.end
}

// mayAsk returns an error if no further request may be sent.
func (s *sender) mayAsk(ctx context.Context) error {
	switch {
	case ctx.Err() != nil:
		return s.stop(ctx.Err())
	case s.covered():
		return s.stop(stopped(Covered))
	case s.target.MaxRequests > 0 && s.requests >= s.target.MaxRequests:
		return s.stop(stopped(BudgetSpent))
	}
	return s.end
}

// covered reports whether the target coverage is reached. It goes by the estimate's upper end, so that a
// caller gets the share they asked for.
func (s *sender) covered() bool {
	goal, most := s.target.Coverage, s.site.Estimate().High
	hasGoal := goal > 0 && goal < 1
	return hasGoal && most > 0 && float64(s.site.Found()) >= goal*float64(most)
}

// ask sends one request, and ends the session if the site will not have more.
func (s *sender) ask(ctx context.Context, q Question) (Answer, error) {
	if err := s.mayAsk(ctx); err != nil {
		return Answer{}, err
	}
	s.lastAsked = q
	if len(s.fixed) > 0 {
		q.Query = merged(q.Query, s.fixed)
	}
	q.Tactic, private.Of(&q).Pause, s.pause = s.tactic, s.pause, 0
	a, err := s.target.Ask(ctx, q)
	if err != nil {
		return Answer{}, s.stop(err)
	}
	if !a.Forbidden {
		a.Requests = max(a.Requests, 1)
		s.sent++
	}
	s.requests += a.Requests
	s.fresh += a.Fresh
	a.Records, a.added = added.Split(a.Judgement)
	s.site.Space.Withhold(private.Of(&a).Withheld)
	switch {
	case a.Forbidden:
		a.Verdict = response.Error
		s.refusals++
	case a.Verdict == response.Blocked:
		s.giveUp(Blocked, a.Reason)
	case a.TooMany:
		s.tooMany++
	case a.Verdict == response.Error:
		s.errors++
	default:
		s.answered, s.errors, s.refusals, s.tooMany = true, 0, 0, 0
	}
	s.dead++
	if !isDown(a) {
		s.dead = 0
	}
	neverWorked := s.dead >= maxDead && !s.answered
	if s.errors+s.refusals >= maxFailures || s.tooMany >= maxTooMany || neverWorked {
		s.giveUp(s.failure(), a.Reason)
	}
	return a, nil
}

func (s *sender) giveUp(stop Stop, reason string) {
	if reason != "" {
		s.site.Note("the last answer: %s", reason)
		s.lastFailure = reason
	}
	s.end = stopped(stop)
}

// failure names a run of bad answers by its commoner kind.
func (s *sender) failure() Stop {
	if s.refusals > s.errors {
		return Forbidden
	}
	return Failing
}

// finish settles why the session ended, given what the strategy returned, and returns Run's error.
func (s *sender) finish(err error) error {
	_, isStop := errors.AsType[stopped](err)
	switch {
	case err != nil && !isStop:
		s.end = err
	case s.end != nil: // it holds even if the strategy dropped it
	case isStop:
		s.end = err
	case !s.answered && s.errors+s.refusals+s.tooMany > 0:
		s.end = stopped(s.failure())
	default:
		s.end = stopped(Exhausted)
	}
	if _, isStop = errors.AsType[stopped](s.end); isStop {
		return nil
	}
	return s.end
}
