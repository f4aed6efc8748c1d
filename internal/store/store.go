// Package store is the contract between the crawl loop and whatever keeps a job's state, and the
// implementation of it that keeps state in memory.
package store

import (
	"context"
	"errors"

	"github.com/hiddenweb-go/hiddenweb/frontier"
)

// ErrBudget says that the job's requests are spent.
var ErrBudget = errors.New("the request budget is spent")

// Spec is what a store must know of a job.
type Spec struct {
	Seeds       []Lead
	MaxRequests int
}

// SeedRank puts the caller's own sites before any that are found, whose ranks are at most 1.
const SeedRank = 2

// Lead is a way into a site. Of the sites that wait, the best ranked goes first.
type Lead struct {
	Site string
	Link frontier.Link
	Rank float64
}

// Job is one job's state. It is safe for concurrent use.
type Job interface {
	// Work gives each site to one call of visit, at most workers at a time, until none is left.
	// A site is done when its visit returns nil. The first error is returned once every visit has
	// ended: ErrBudget lets the others run on, and any other cancels them.
	Work(ctx context.Context, workers int, visit Visit) error
	// Spend takes one request from the budget, or returns ErrBudget.
	Spend(ctx context.Context) error
	// Deliver passes the records that are not yet acknowledged to handle, oldest first, until it
	// fails. Nil acknowledges one. Calls must not overlap.
	Deliver(ctx context.Context, handle func(*Result) error) error
	// Progress is cheap enough to call after every step.
	Progress() Progress
	// Findings are the job's forms and problems, in the order they were found.
	Findings(ctx context.Context) ([]Form, []Problem, error)
}

// Visit works on a site.
type Visit func(context.Context, Site) error

// Site is the hold that one visit has on a site.
type Site interface {
	Name() string
	// Entries are the links that lead into the site.
	Entries() []frontier.Link
	// Known tells which of these record IDs the job has already.
	Known(ctx context.Context, ids []string) (map[string]bool, error)
	// Commit keeps all of a step or none of it.
	Commit(ctx context.Context, step Step) error
}

// Step is what came of one page.
type Step struct {
	Page     *Page
	Leads    []Lead
	Forms    []Form   // each replaces the form with its ID
	Results  []Result // those with a known ID are left out
	Problems []Problem
}

// Page is a page that was explored in search of forms.
type Page struct {
	URL    string
	Status int // 0 if there was no answer
	Depth  int
}

// Read reports whether the site served the page.
func (p *Page) Read() bool { return p.Status >= 200 && p.Status < 300 }
