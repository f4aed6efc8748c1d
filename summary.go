package hiddenweb

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
	"github.com/hiddenweb-go/hiddenweb/internal/text/english"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Summary is how a job went.
type Summary struct {
	Progress
	Stop Stop
	// Completeness is that of the job's least complete search. One that was skipped or gave no record
	// lowers it too, unless it is known to be a copy or to be empty. It is empty after [Engine.Locate].
	Completeness probe.Completeness
	Gaps         []probe.Gap    // of those searches, and of seeds that could not be read
	Estimate     probe.Estimate // of all the job's records; zero if there is no basis for one
	Distinct     int            // the records that the job has, with those of earlier runs
	// Evidence says why the job is proven, and Assumptions what keeps it at estimated. They have the
	// sentences of its forms' reports, and one for each search that is taken to hide nothing more.
	Evidence, Assumptions []string

	Forms    []Form    // every distinct form, skipped ones too
	Problems []Problem // at most 20 a site
	// NothingToDo says that the store had finished the job already, so this run asked for nothing and
	// delivered nothing. The rest of the summary is that of earlier runs.
	NothingToDo bool
}

// ErrIncomplete is wrapped by [Summary.Err].
var ErrIncomplete = errors.New("the crawl may lack records")

// Err is nil if the job's completeness is proven or estimated. Otherwise it says what is missing. A
// crawl's own error is only about running, so a job that must have everything checks both.
func (s Summary) Err() error {
	switch {
	case s.Completeness == probe.Proven, s.Completeness == probe.Estimated:
		return nil
	case len(s.Gaps) > 1:
		return fmt.Errorf("%w: %v; and %s", ErrIncomplete, s.Gaps[0], english.Count(len(s.Gaps)-1, "more gap"))
	case len(s.Gaps) == 1:
		return fmt.Errorf("%w: %v", ErrIncomplete, s.Gaps[0])
	case s.Stop != Finished:
		return fmt.Errorf("%w: it was cut short (%s)", ErrIncomplete, s.Stop)
	}
	return fmt.Errorf("%w: nothing shows how many there are", ErrIncomplete)
}

// Stop is why a job ended.
type Stop string

// The reasons why a job ends.
const (
	Finished    Stop = "finished"    // nothing was left to do
	BudgetSpent Stop = "budget"      // Job.MaxRequests were made
	Interrupted Stop = "interrupted" // the context ended
	Failed      Stop = "failed"      // by the error that came with the summary
)

// Progress is how far a job has come.
type Progress struct {
	Sites       int // known so far
	SitesDone   int
	Requests    int
	Pages       int // read in search of forms
	SearchForms int // distinct ones that suit the job
	Queries     int
	Records     int // acknowledged by the handler
	Expected    int // the records that those forms are estimated to hold; at least Records
}

// Form is a distinct form that a job found, and what became of it.
type Form struct {
	ID      string
	Site    string
	Model   *formmodel.Form // its page, action and fields
	Class   formmodel.Class // its kind
	Match   matcher.Match   // how it fits the job's table
	Skipped string          // why it was not submitted; empty if it was
	Report  probe.Report    // its queries and records, and why asking stopped
}

func publicForm(f store.Form) Form {
	return Form{ID: f.ID, Site: f.Site, Model: f.Model, Class: f.Class, Match: f.Match, Skipped: f.Skipped, Report: f.Report}
}

// Problem is a page that could not be read.
type Problem struct {
	Site  string
	URL   string
	Cause string
}

// summarise tells how a job stands after a run that ended with err.
func summarise(ctx context.Context, job store.Job, spec store.Spec, locating bool, err error) (Summary, error) {
	summary := Summary{Progress: Progress(job.Progress())}
	forms, problems, readErr := job.Findings(context.WithoutCancel(ctx))
	for _, form := range forms {
		summary.Forms = append(summary.Forms, publicForm(form))
	}
	for _, problem := range problems {
		summary.Problems = append(summary.Problems, Problem(problem))
	}
	if readErr == nil {
		summary.Distinct, readErr = job.Distinct(context.WithoutCancel(ctx))
	}
	err = cmp.Or(err, readErr)
	switch {
	case errors.Is(err, store.ErrBudget):
		summary.Stop, err = BudgetSpent, readErr
	case err != nil && errors.Is(err, ctx.Err()):
		summary.Stop = Interrupted
	case err != nil:
		summary.Stop = Failed
	case summary.Pages == 0 && len(summary.Problems) > 0:
		summary.Stop = Failed
		err = fmt.Errorf("no seed could be fetched: %s", summary.Problems[0].Cause)
	default:
		summary.Stop = Finished
	}
	if !locating {
		var seeds []string
		for _, seed := range spec.Seeds {
			seeds = append(seeds, seed.Link.URL)
		}
		standing := store.Assess(seeds, forms, problems, summary.Distinct, summary.Stop == Finished)
		summary.Completeness, summary.Estimate, summary.Gaps = standing.Completeness, standing.Estimate, standing.Gaps
		summary.Evidence, summary.Assumptions = standing.Evidence, standing.Assumptions
		err = cmp.Or(err, unmetExpectations(summary.Gaps))
	}
	return summary, err
}
