package probe

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/paging"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/census"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/planner"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/query"
	"github.com/hiddenweb-go/hiddenweb/recipe"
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

// ErrImpossible is wrapped by the error for a query that the form cannot send, such as one with an
// unknown field or option. Unlike other errors, it does not end the session.
var ErrImpossible = planner.ErrImpossible

// Session is a strategy's hold on one form. It is not safe for concurrent use.
type Session struct {
	target Target
	form   *formmodel.Form // as last loaded
	guide  guide
	tokens tokens
	size   pageSize
	census census.Census
	ledger ledger
	claims claims
	plan   *planner.Splitter // made when it is first needed

	finished    map[uint64]Outcome // by queryKey, without records or costs
	queries     int
	requests    int
	fresh       int
	answered    bool   // some answer was neither an error nor forbidden
	errors      int    // since the last such answer
	refusals    int    // forbidden requests since then
	tooMany     int    // queries since then that matched too much
	dead        int    // failed requests in a row
	lastFailure string // that ended the session

	onPage    func(Outcome) // is shown the pages that the planner reads; may be nil
	lastAsked Question
	pause     time.Duration   // before the next request
	working   formmodel.Query // the latest query that had records
	depth     int             // the records of a query past which the site refuses to page; 0 if none is known
	blankEnds int             // answers that were checked to end with a blank page
	pinned    map[uint64]bool // records that every page of an answer had, so that their return is no sign of a shift
	inVain    int             // steps back that found nothing

	learned *recipe.Recipe
	notes   []string
	curve   curve
	best    []Gain
	tactic  string // that chose the query being read
	latest  Gain   // of the query being read, which is not yet in best
	end     error  // why the session is over
}

// Outcome is what a query, or one page of it, brought.
type Outcome struct {
	Verdict   response.Verdict
	Reason    string // why there are no results, for a person
	Field     string // the field that the site complained of, if it named one
	Forbidden bool   // robots.txt or the crawl's scope did not allow the request
	TooMany   bool   // the site shows nothing because too much matches: ask for less

	Records []response.Record // without those that earlier pages of the query had
	New     int               // how many of Records this form had not given before

	Total       int  // the matches that the site states; 0 if it states none
	Approximate bool // Total is the site's guess, or a lower bound
	Cap         int  // the most matches that the site says it will show; 0 if it does not say

	More     bool  // a further page has not been read
	Gap      Cause // on the last page, why the answer was not read whole; empty if it was
	Requests int
}

// add extends o by a further page.
func (o *Outcome) add(page Outcome) {
	if o.Verdict == "" {
		*o = page
		return
	}
	o.Records = append(o.Records, page.Records...)
	o.New += page.New
	o.Requests += page.Requests
	o.Cap = max(o.Cap, page.Cap)
	o.More, o.Gap = page.More, page.Gap
	if page.Total > 0 { // guesses get better towards the end
		o.Total, o.Approximate = page.Total, page.Approximate
	}
}

func newSession(target Target, guide guide) *Session {
	return &Session{
		target:   target,
		form:     target.Form,
		guide:    guide,
		size:     pageSize{choice: paging.LargestChoice(target.Form)},
		finished: map[uint64]Outcome{},
		pinned:   map[uint64]bool{},
		ledger:   ledger{byKey: map[uint64]*entry{}},
	}
}

// Form is the form being asked. The fields that a recipe fixes are hidden ones in it.
func (s *Session) Form() *formmodel.Form { return s.guide.form }

// Text is the site's own words, from the pages that the crawl saw before it came to the form.
func (s *Session) Text() string { return s.target.Text }

// Values yields what the crawl's value source has for a field, best first.
func (s *Session) Values(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
	if s.target.Values == nil {
		return func(func(matcher.Value, error) bool) {}
	}
	return s.target.Values(ctx, field)
}

// Assignments yields the ways in which the crawl's value source fills the whole form, best first.
func (s *Session) Assignments(ctx context.Context) iter.Seq2[matcher.Assignment, error] {
	if s.target.Assignments == nil {
		return func(func(matcher.Assignment, error) bool) {}
	}
	return s.target.Assignments(ctx)
}

// Submit sends a query and reads every page of its answer. A query that was read to its end before
// is not sent again: its outcome has the same verdict and total, but no records.
//
// An error, other than [ErrImpossible], means that the session is over: return it.
func (s *Session) Submit(ctx context.Context, q formmodel.Query) (Outcome, error) {
	var all Outcome
	for page, err := range s.Pages(ctx, q) {
		if err != nil {
			return all, err
		}
		all.add(page)
	}
	return all, nil
}

// SubmitAll is Submit for a query that the site may cap, or refuse for having too many matches. It is
// then split by the form's other fields, as [Adaptive] would do it. The outcome has all the parts' records.
func (s *Session) SubmitAll(ctx context.Context, q formmodel.Query) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, s.stop(err)
	}
	if _, err := s.request(q); err != nil {
		return Outcome{}, err
	}
	if s.plan == nil {
		s.plan = planner.NewSplitter(plannerView{s})
	}
	var all Outcome
	seen := map[uint64]bool{}
	s.onPage = func(page Outcome) {
		page.Records = slices.DeleteFunc(slices.Clone(page.Records), func(r response.Record) bool {
			key := query.RecordKey(r)
			had := seen[key]
			seen[key] = true
			return had
		})
		if all.Verdict != "" {
			page.Total = 0 // it is a part's
		}
		all.add(page)
	}
	defer func() { s.onPage = nil }()
	before := len(s.ledger.gaps(planner.Needed))
	err := s.plan.ReadAll(ctx, q)
	all.More, all.Gap = false, ""
	if gaps := s.ledger.gaps(planner.Needed); len(gaps) > before {
		all.Gap = gaps[len(gaps)-1].Cause
	}
	if len(all.Records) > 0 {
		all.Verdict, all.Reason, all.TooMany = response.Results, "", false
	}
	return all, err
}

// Report tells how the session stands.
func (s *Session) Report() Report {
	stop, _ := errors.AsType[stopped](s.end)
	r := Report{
		Queries:  s.queries,
		Requests: s.requests,
		Records:  s.census.Found(),
		Estimate: Estimate(s.census.Estimate()),
		Stop:     Stop(stop),
		Notes:    slices.Clone(s.notes),
		Curve:    slices.Clone(s.curve.points),
		Best:     withGain(s.best, s.latest),
		Recipe:   s.learned,
	}
	if s.end != nil {
		s.assess(&r)
	}
	return r
}

// Note tells the person who reads the report something, as [fmt.Sprintf] writes it. A report keeps
// the first twenty different notes.
func (s *Session) Note(format string, args ...any) {
	const maxNotes = 20
	if text := fmt.Sprintf(format, args...); len(s.notes) < maxNotes && !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// stop ends the session, unless it has ended, and returns the reason that came first.
func (s *Session) stop(err error) error {
	if s.end == nil {
		s.end = err
	}
	return s.end
}

// mayAsk returns an error if no further request may be sent.
func (s *Session) mayAsk(ctx context.Context) error {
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

// covered goes by the estimate's upper end, so that a caller gets the share they asked for.
func (s *Session) covered() bool {
	goal, most := s.target.Coverage, s.census.Estimate().High
	return goal > 0 && goal < 1 && most > 0 && float64(s.census.Found()) >= goal*float64(most)
}

// ask sends one request, and ends the session if the site will not have more.
func (s *Session) ask(ctx context.Context, q Question) (Answer, error) {
	if err := s.mayAsk(ctx); err != nil {
		return Answer{}, err
	}
	s.lastAsked = q
	if len(s.guide.fixed) > 0 {
		q.Query = query.Merged(q.Query, s.guide.fixed)
	}
	q.Tactic, q.Pause, s.pause = s.tactic, s.pause, 0
	a, err := s.target.Ask(ctx, q)
	if err != nil {
		return Answer{}, s.stop(err)
	}
	if !a.Forbidden {
		a.Requests = max(a.Requests, 1)
	}
	s.requests += a.Requests
	s.fresh += a.Fresh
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
	if s.errors+s.refusals >= maxFailures || s.tooMany >= maxTooMany || s.dead >= maxDead && !s.answered {
		s.giveUp(s.failure(), a.Reason)
	}
	return a, nil
}

func (s *Session) giveUp(stop Stop, reason string) {
	if reason != "" {
		s.Note("the last answer: %s", reason)
		s.lastFailure = reason
	}
	s.end = stopped(stop)
}

// failure names a run of bad answers by its commoner kind.
func (s *Session) failure() Stop {
	if s.refusals > s.errors {
		return Forbidden
	}
	return Failing
}

// finish settles why the session ended, given what the strategy returned, and returns Run's error.
func (s *Session) finish(err error) error {
	s.census.EndQuery()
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
