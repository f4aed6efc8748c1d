package hiddenweb

import (
	"context"
	"errors"
	"fmt"

	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Summary is how a job went.
type Summary struct {
	Progress
	Stop     Stop
	Forms    []Form    // every distinct form, skipped ones too
	Problems []Problem // at most 20 a site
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

// Progress is how far a job has come. Its fields are:
//
//	Sites       int // known so far
//	SitesDone   int
//	Requests    int
//	Pages       int // read in search of forms
//	SearchForms int // distinct ones that suit the job
//	Queries     int
//	Records     int // acknowledged by the handler
//	Expected    int // the records that those forms are estimated to hold; at least Records
type Progress = store.Progress

// Form is a distinct form that a job found, and what became of it. Its fields are:
//
//	ID      string
//	Site    string
//	Model   *formmodel.Form // its page, action and fields
//	Class   formmodel.Class // its kind
//	Match   matcher.Match   // how it fits the job's table
//	Skipped string          // why it was not submitted; empty if it was
//	Report  probe.Report    // its queries and records, and why asking stopped
type Form = store.Form

// Problem is a page that could not be read. Its fields are:
//
//	Site  string
//	URL   string
//	Cause string
type Problem = store.Problem

// summarise tells how a job stands after a run that ended with err.
func summarise(ctx context.Context, job store.Job, err error) (Summary, error) {
	summary := Summary{Progress: job.Progress()}
	var readErr error
	if summary.Forms, summary.Problems, readErr = job.Findings(context.WithoutCancel(ctx)); err == nil {
		err = readErr
	}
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
	return summary, err
}
