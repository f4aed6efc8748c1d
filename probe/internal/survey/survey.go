// Package survey is a search as the default strategies see it: its space, its ledger, and a way to
// read a region. Packages cover and sample both work through a [Site], so whatever one of them has
// read, the other need not ask for.
//
//	answer, err := site.Read(ctx, ledger.Trial, region, survey.AfterOnePage)
//	if answer.HasMatches() { ... }
package survey

import (
	"context"
	"iter"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// Site is one search. It is not safe for concurrent use.
type Site struct {
	Session
	Space  *space.Space
	Ledger *ledger.Ledger
	Text   string // the site's own words
	Today  int64

	Tactic string // names the part of the strategy that is choosing the queries, for a person
	// Size is the number of records, where the site's totals have shown it, or 0. It only guides the
	// work, and is no part of a proof.
	Size int
	// OwnRecordsOnly has an answer left once it has shown that another form has given its records.
	OwnRecordsOnly bool
	// OnRefusal, if not nil, may mend the space after a refusal. It reports whether to ask again.
	OnRefusal func(context.Context, Answer) (again bool, err error)

	listeners []func(space.Region, Page)
	pageSize  int
	fruitful  int // the answers that have brought a new record
	samples   samples
}

// Session is what a survey needs of a form's session.
type Session interface {
	// Pages asks for a region, and yields the pages of its answer as it enters them in the ledger.
	Pages(ctx context.Context, tactic string, purpose ledger.Purpose, region space.Region) iter.Seq2[Page, error]
	// Values yields the caller's values for a field, and then those that were learned.
	Values(ctx context.Context, field string) iter.Seq2[Value, error]
	// Assignments yields the caller's ways to fill the whole form.
	Assignments(context.Context) iter.Seq2[space.Query, error]
	Status() Status
	Note(format string, args ...any)
}

// Page is one page of an answer.
type Page struct {
	Observation *ledger.Observation
	Records     []space.Record // that earlier pages did not have
	New         int            // how many of them no other answer has had either
	Requests    int
	More        bool
}

// Value is something to type into a box.
type Value struct {
	Text    string
	Learned bool // from records, and not the caller's own
}

// Status is how a session stands.
type Status struct {
	Requests int
	Fresh    int     // records that no other form had given
	Answered bool    // some answer was no error
	Errors   int     // since the last such answer
	Coverage float64 // at which it will stop; 0 for none
}

// Stop is the error by which a strategy ends for a reason. Its values are those of probe.Stop.
type Stop string

func (s Stop) Error() string { return "probe: the session is over: " + string(s) }

// The reasons that a strategy can give.
const (
	NoValue   Stop = "no-value"
	Static    Stop = "static"
	Duplicate Stop = "duplicate"
)

// Listen has a function shown every page from now on.
func (s *Site) Listen(listener func(space.Region, Page)) { s.listeners = append(s.listeners, listener) }

// Found is the number of different records so far.
func (s *Site) Found() int { return s.Ledger.Found() }

// PageSize is the most rows that a page has had.
func (s *Site) PageSize() int { return max(s.pageSize, 1) }

// Estimate is how many records there seem to be. Its zero value means unknown.
func (s *Site) Estimate() ledger.Estimate {
	if s.Size > 0 && s.Size >= s.Found() && !s.Ledger.TotalsAreGuesses() {
		return ledger.Estimate{Total: s.Size, Low: s.Size, High: s.Size}
	}
	return s.Ledger.Census.Estimate()
}

// RepeatsOtherForms reports whether nearly all the records so far had come from other forms already.
func (s *Site) RepeatsOtherForms() bool {
	const (
		minRecords  = 30   // before that can be told
		minRequests = 6    // or requests, if it has few records
		ownShare    = 0.02 // of them, that may be its own all the same
	)
	status := s.Status()
	isTelling := s.Found() >= minRecords || status.Requests >= minRequests
	return s.OwnRecordsOnly && isTelling && float64(status.Fresh) < ownShare*float64(s.Found())
}

// IsCopy reports whether the search has repeated other forms for long enough to be left. One with
// many records gets a few queries to show that it has some of its own.
func (s *Site) IsCopy() bool {
	const queriesToShow, fewRecords = 4, 30
	return s.RepeatsOtherForms() && (s.fruitful >= queriesToShow || s.Found() < fewRecords)
}

// IsStatic reports whether at least n queries were answered, and all with the same records.
func (s *Site) IsStatic(n int) bool {
	var first *ledger.Observation
	for _, o := range s.Ledger.Observations() {
		switch {
		case o.Rows == 0 && o.End >= ledger.Failed:
		case first == nil:
			first, n = o, n-1
		case o.Fingerprint != first.Fingerprint:
			return false
		case o.Attempt == 1:
			n--
		}
	}
	return n <= 0 && first != nil && first.Rows > 0
}
