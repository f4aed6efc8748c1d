package replay

import (
	"context"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/probe"
)

// A refresh of a form that was searched by words asks only the queries that were the first to find some record last
// time. The strategy runs again only if those bring something new. A form that was listed whole, or has gaps, is
// asked as it was at first, since a new record may be under a query that had none.
//
// A record that has not come is looked for with every query that had it. It is gone only if each of those was
// understood, was read whole, and lacks it.

// Refresher is what a refresh needs of the crawl.
type Refresher struct {
	Strategy probe.Strategy
	// Run runs one session of a strategy on the form.
	Run func(context.Context, probe.Strategy) (probe.Report, error)
	// Renew begins a fresh HTTP session.
	Renew   func(context.Context) error
	Changes *Changes
	// HasLapsed reports whether a query was no longer one of the job's at some time. It is nil if none ever lapses.
	HasLapsed func(formmodel.Query, time.Time) bool
}

// formRefresh is the work of refreshing one form.
type formRefresh struct {
	Refresher
	entries *entries
	keys    *keys
	kept    *keptOutcome
}

func (j *Journal) refreshBy(r Refresher) formRefresh {
	return formRefresh{Refresher: r, entries: j.entries, keys: j.keys, kept: j.keptOutcome}
}

// Refresh asks the form again, and tells the changes which records are missing, and which are gone.
func (j *Journal) Refresh(ctx context.Context, r Refresher) (probe.Report, error) {
	f := j.refreshBy(r)
	last, err := f.takeOver(ctx)
	if err != nil {
		return probe.Report{}, err
	}
	report, err := f.askAgain(ctx, last)
	if err != nil {
		return report, err
	}
	found := outcome{last, report, last.gone(report)}
	if err := f.checkLoss(ctx, &found); err != nil {
		return found.report, err
	}
	f.carryOver(found.recheck)
	missing := found.recheck.missingIDs()
	f.Changes.NoteLoss(missing, found.gone)
	if len(missing) == len(found.gone) {
		f.Changes.noteReadAgain(f.entries.form)
	}
	return found.report, nil
}

// takeOver has this run's journal take the place of the last, also if the run is never finished.
func (f formRefresh) takeOver(ctx context.Context) (*recheck, error) {
	r, err := f.lastRun(ctx)
	if err != nil {
		return nil, err
	}
	f.carryOver(r)
	f.kept.tree = r.lastTree
	f.kept.Conclude(r.last)
	return r, nil
}

// askAgain repeats the queries that found records, and runs the strategy if there may be more to find.
func (f formRefresh) askAgain(ctx context.Context, r *recheck) (probe.Report, error) {
	report, err := f.Run(ctx, r)
	wasCutShort := report.Stop != probe.Exhausted && report.Stop != probe.Complete
	if err != nil || wasCutShort {
		return report, err
	}
	if r.needsStrategy() {
		return f.Run(ctx, f.Strategy)
	}
	f.kept.tree = r.lastTree
	return r.asBefore(report), nil
}
