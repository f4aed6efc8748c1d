package lookup

import (
	"context"
	"sync/atomic"

	"github.com/hiddenweb-go/hiddenweb/internal/frontier"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// Desk stands in for a store, and forgets everything from one look-up to the next. So the same query gives the
// same records again, each look-up has a budget of its own, and memory does not grow with their number.
type Desk struct {
	store.Job // an empty one, for what a look-up does not use
	name      string
	entries   []frontier.Link
	budget    int64

	spent atomic.Int64 // a browser's requests come from its own goroutines
	Step  store.Step   // the results, forms and problems of this look-up
	known map[string]bool
}

// NewDesk returns the desk of a job, whose seeds are all on one site.
func NewDesk(spec store.Spec) *Desk {
	d := &Desk{Job: store.InMemory(spec), name: spec.Seeds[0].Site, budget: int64(spec.MaxRequests), known: map[string]bool{}}
	for _, seed := range spec.Seeds {
		d.entries = append(d.entries, seed.Link)
	}
	return d
}

// Clear begins a look-up.
func (d *Desk) Clear() {
	d.spent.Store(0)
	d.Step, d.known = store.Step{}, map[string]bool{}
}

// Requests are those since Clear.
func (d *Desk) Requests() int { return int(min(d.spent.Load(), d.budget)) }

// Spend takes a request from this look-up's budget.
func (d *Desk) Spend(context.Context) error {
	if d.spent.Add(1) > d.budget {
		return store.ErrBudget
	}
	return nil
}

// Name is the site's.
func (d *Desk) Name() string { return d.name }

// Entries are the seeds.
func (d *Desk) Entries() []frontier.Link { return d.entries }

// Known tells which of some records this look-up has had.
func (d *Desk) Known(_ context.Context, ids []string) (map[string]bool, error) {
	known := map[string]bool{}
	for _, id := range ids {
		known[id] = d.known[id]
	}
	return known, nil
}

// Commit adds to Step.
func (d *Desk) Commit(_ context.Context, step store.Step) error {
	for _, result := range step.Results {
		if !d.known[result.ID] {
			d.known[result.ID], d.Step.Results = true, append(d.Step.Results, result)
		}
	}
	for _, form := range step.Forms {
		if form.Skipped != "" {
			d.Step.Forms = append(d.Step.Forms, form)
		}
	}
	d.Step.Problems = append(d.Step.Problems, step.Problems...)
	return nil
}
