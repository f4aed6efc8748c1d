package hiddenweb

import (
	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// Progress is how far a job has come.
type Progress struct {
	Sites     int // known so far
	SitesDone int
	Requests  int
	Pages     int // explored in search of forms
	Forms     int // distinct search forms that suit the job
	Queries   int
	Records   int
	Expected  int // the records that those forms are estimated to hold; at least Records
}

// Summary is how a job went.
type Summary struct {
	Progress
	Stop     Stop
	Found    []Form    // every distinct form, skipped ones too
	Problems []Problem // at most 20 a site
}

// Stop is why a job ended.
type Stop string

// The reasons why a job ends.
const (
	Finished    Stop = "finished"    // nothing was left to do
	BudgetSpent Stop = "budget"      // [Job.MaxRequests] were made
	Interrupted Stop = "interrupted" // the context ended
	Failed      Stop = "failed"      // by the error that Crawl returned
)

// Form is a distinct form that a job found, and what became of it.
type Form struct {
	ID      string
	Site    string
	Model   *formmodel.Form // its page, action and fields
	Class   formmodel.Class
	Match   matcher.Match
	Skipped string       // why it was not submitted; empty if it was
	Report  probe.Report // its queries and records, and why asking stopped
}

// Problem is a page that could not be read.
type Problem struct {
	Site  string
	URL   string
	Cause string
}
