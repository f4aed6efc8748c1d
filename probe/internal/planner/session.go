package planner

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// Session is what the planner needs of a form's session. Package probe's has more to say of each method.
type Session interface {
	Form() *formmodel.Form
	Text() string
	Values(context.Context, *formmodel.Field) iter.Seq2[matcher.Value, error]
	Assignments(context.Context) iter.Seq2[matcher.Assignment, error]
	Pages(ctx context.Context, tactic string, purpose Purpose, q formmodel.Query) iter.Seq2[Page, error]
	Note(format string, args ...any)

	Status() Status
	Today() time.Time
	Known() Known
	Confirm(Known)
	Found() int                  // distinct records
	TimesSeen(record uint64) int // by how many queries
	EstimatedSize() int          // 0 if unknown
	HasEstimate() bool           // that the answers bear out
	// SetSize says how many records there are, or with 0 that this is no longer known.
	SetSize(int)
	// DistrustTotals says that the site's totals have been found wrong.
	DistrustTotals()

	// Mark enters in the ledger what has been found out about a query that was asked.
	Mark(formmodel.Query, Mark)
	// Cover says that the needed queries together match everything.
	Cover()
	// Doubt notes why records may be out of every query's reach, so that no figure can be given.
	Doubt(format string, args ...any)
	// Presume says why the needed queries may not hold everything, though so many records that other
	// queries brought were all among theirs.
	Presume(witnesses int, why string)
	// Corroborate says that other queries have shown what was presumed to be so.
	Corroborate()
}

// Purpose is why a query is asked. It decides which losses are gaps.
type Purpose uint8

// The purposes, from the least demanding.
const (
	Trial  Purpose = iota // to learn about the site
	Check                 // to find out whether records are missing, so that a failure must be tried again
	Sample                // for whatever it brings
	Needed                // for all of its matches
)

// Mark is something that is known of a query.
type Mark uint8

// The marks.
const (
	IsNeeded   Mark = iota // all of its matches are wanted
	IsSettled              // other queries have read them
	IsCapped               // the site shows only some, though it does not say so
	IsUncapped             // narrower queries found nothing that it lacked
)

// Status is how a session stands.
type Status struct {
	Requests int
	Fresh    int     // records that no other form had given
	Answered bool    // some answer was no error
	Errors   int     // since the last such answer
	Coverage float64 // at which it will stop; 0 for none
}

// Page is probe.Outcome, for one page.
type Page struct {
	LeftOut int // rows that Records lacks, as the judge dropped them or they repeat others
	Verdict response.Verdict
	Reason  string
	Field   string
	TooMany bool

	Records []response.Record
	New     int

	Total       int
	Approximate bool
	Cap         int

	More         bool
	Stuck        bool // it has a next page that cannot be asked for
	Failed       bool // the site gave no answer, which says nothing of the query
	Broken       bool // it is a later page, and failed
	Unrecognised bool // it has no records, and does not say that there are none
	Requests     int
}

// ErrImpossible is probe.ErrImpossible.
var ErrImpossible = errors.New("the form cannot send this query")

// Stop is the error by which a plan ends for a reason. Its values are those of probe.Stop.
type Stop string

func (s Stop) Error() string { return "probe: the session is over: " + string(s) }

// The reasons that a plan can give.
const (
	Complete  Stop = "complete"
	Exhausted Stop = "exhausted"
	NoValue   Stop = "no-value"
	Static    Stop = "static"
	Duplicate Stop = "duplicate"
)
