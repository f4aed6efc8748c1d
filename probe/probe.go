// Package probe decides which queries to send to one form, and when to stop.
package probe

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Strategy chooses the queries for a form.
//
// Probe is called once a form, for several forms at a time. After a restart it is called again and
// its finished queries are answered from the store, so it should make the same choices when it is
// given the same answers.
type Strategy interface {
	Probe(context.Context, *Session) error
}

// StrategyFunc makes a function a Strategy.
type StrategyFunc func(context.Context, *Session) error

// Probe calls f.
func (f StrategyFunc) Probe(ctx context.Context, s *Session) error { return f(ctx, s) }

// Adaptive is the default strategy.
type Adaptive struct{}

// Probe asks until little is left to find.
func (Adaptive) Probe(ctx context.Context, s *Session) error { panic("unbuilt") }

// Session is a strategy's hold on one form.
type Session struct{}

// Form is the form being asked.
func (s *Session) Form() *formmodel.Form { panic("unbuilt") }

// Values yields what the crawl's value source has for a field, best first.
func (s *Session) Values(ctx context.Context, field *formmodel.Field) iter.Seq2[matcher.Value, error] {
	panic("unbuilt")
}

// Submit sends a query and reads every page of its answer. An error means that the session is
// over: return it.
func (s *Session) Submit(ctx context.Context, q formmodel.Query) (Outcome, error) { panic("unbuilt") }

// Pages is Submit a page at a time. Leaving the loop stops the paging.
func (s *Session) Pages(ctx context.Context, q formmodel.Query) iter.Seq2[Outcome, error] {
	panic("unbuilt")
}

// Outcome is what a query, or one page of it, brought.
type Outcome struct {
	Verdict  response.Verdict
	Records  []response.Record
	New      int // how many of Records this form had not given before
	Total    int // the matches that the site states; 0 if it states none
	Requests int
}

// Site is the form's side of a session. A crawl provides it.
type Site interface {
	// Ask sends one request, judges the answer and delivers its records. A request that fails
	// is an Answer with the verdict Error. An error ends the session.
	Ask(context.Context, Question) (Answer, error)
	// Reload fetches the form afresh, for new tokens. An error ends the session.
	Reload(context.Context) (*formmodel.Form, error)
	// Values yields the caller's values for a field, best first.
	Values(context.Context, *formmodel.Field) iter.Seq2[matcher.Value, error]
	// Assignments yields the caller's ways to fill the whole form, best first.
	Assignments(context.Context) iter.Seq2[matcher.Assignment, error]
	// Note is told how the session stands, after every answer.
	Note(Report)
}

// Question is one page of one query.
type Question struct {
	Query   formmodel.Query
	Page    int // from 1
	Request formmodel.Request
}

// Answer is a judged page.
type Answer struct {
	response.Judgement
	URL       string // where it came from, after redirects
	Fresh     int    // how many of its records no form of the crawl had given before
	Requests  int    // what it cost, with redirects and retries
	Forbidden bool   // robots.txt or the crawl's scope does not allow this request
}

// Target is a form to be asked, and how far to go.
type Target struct {
	Form        *formmodel.Form
	Site        Site
	Text        string  // the site's own words, from the pages seen so far
	MaxRequests int     // 0 means no limit
	Coverage    float64 // the estimated share of the records to stop at; 0 means all
}

// Run has a strategy ask a form. The report holds even when there is an error, which is the
// strategy's own or the Site's.
func Run(ctx context.Context, strategy Strategy, target Target) (Report, error) { panic("unbuilt") }

// Report is how a form's session went.
type Report struct {
	Queries  int
	Requests int
	Records  int // distinct ones
	Estimate Estimate
	Stop     Stop     // empty while the session runs, or if an error ended it
	Notes    []string // what a person should know: a cap, a required field with no value
	Curve    []Point  // thinned to at most 200 points
	Best     []Gain   // the ten queries that brought most
}

// Estimate is how many records are behind a form. Its zero value means unknown.
type Estimate struct {
	Total     int
	Low, High int
}

// Point is the number of records that were found after some requests.
type Point struct{ Requests, Records int }

// Gain is what a query brought.
type Gain struct {
	Query    formmodel.Query
	Requests int
	New      int
}

// Stop is why a session ended.
type Stop string

// The reasons to stop.
const (
	Complete  Stop = "complete"  // every record was found, as far as can be told
	Exhausted Stop = "exhausted" // further queries would bring little, or the strategy had no more
	Covered   Stop = "covered"   // the target coverage was reached
	Budget    Stop = "budget"    // the requests were spent
	Blocked   Stop = "blocked"   // by a login wall, a CAPTCHA or a ban
	Forbidden Stop = "forbidden" // by robots.txt or the crawl's scope
	Failing   Stop = "failing"   // the site answers only with errors
	NoValue   Stop = "no-value"  // a required field has no value
	Static    Stop = "static"    // the answer is the same whatever is asked
	Duplicate Stop = "duplicate" // another form has given these records
)
