package store

import (
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/matcher"
	"github.com/hiddenweb-go/hiddenweb/probe"
	"github.com/hiddenweb-go/hiddenweb/recipe"
	"github.com/hiddenweb-go/hiddenweb/response"
)

// The root package declares these types again, with their fields' documentation, and converts between the two.

// Result is a record and where it came from.
type Result struct {
	response.Record
	Site   string          `json:"site"`
	Form   string          `json:"form"`
	Query  formmodel.Query `json:"query"`
	Change Change          `json:"change,omitempty"`
	Source Source          `json:"source,omitzero"`
}

// Source is the answer in which a record was found.
type Source struct {
	URL       string    `json:"url"`
	Page      int       `json:"page"`
	FetchedAt time.Time `json:"fetched_at"`
}

// Change is what a refresh found of a record.
type Change string

// The changes.
const (
	New     Change = "new"
	Changed Change = "changed"
	Gone    Change = "gone"
	// Same is a new reading of a record that has not changed. It is stored, and not delivered.
	Same Change = "same"
)

// Form is a distinct form that a job found, and what became of it.
type Form struct {
	ID      string
	Site    string
	Model   *formmodel.Form
	Class   formmodel.Class
	Match   matcher.Match
	Skipped string
	Report  probe.Report

	// The root package's Form lacks these.
	State State
	// Source has the request and the paging of a search that is no HTML form. It holds no token.
	Source *recipe.Recipe
	// IsList says that it stands for a list with no form. Its one field, if it has any, has the addresses of its parts.
	IsList bool
	Stated int // the largest exact count that one of its answers gave
}

// How many of a site's problems a job keeps. The log has them all.
const (
	MaxProblems  = 20
	MaxDeadLinks = 5 // of those, so that they do not crowd out the rest
)

// Problem is a page that could not be read.
type Problem struct {
	Site  string
	URL   string
	Cause string
}

// Progress is how far a job has come.
type Progress struct {
	Sites       int
	SitesDone   int
	Requests    int
	Pages       int
	SearchForms int
	Queries     int
	Records     int
	Expected    int
}

// Expected is a form's part of [Progress.Expected].
func Expected(form Form) int {
	if form.Report.Stop == probe.Duplicate {
		return 0
	}
	return max(form.Report.Estimate.Total, form.Report.Records)
}
