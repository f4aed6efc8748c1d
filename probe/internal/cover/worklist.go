package cover

import (
	"context"
	"errors"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// worklist works off what the checker objects to. Each remedy is applied once to each region, so the work ends.
// Only two things let one be applied again: the words of a root, which go once, and a stretch of dates that brings a new record.
type worklist struct {
	*Cover
	applied map[application]bool

	// How often some remedies have failed of late. One that keeps failing is given up for the whole search.
	failedOrders, failedChecks, emptyRoots int
	retries                                int
}

// application is one remedy for one region, field or variant.
type application struct {
	remedy  string
	region  uint64
	field   *space.Field
	variant space.Bound
}

// remedy is what can be done about the objections for some reasons.
type remedy struct {
	name    string
	reasons []proof.Reason
	apply   func(*worklist, context.Context, proof.Objection) error
}

// tryOffers is the name of the remedy for a variant that has not been tried.
const tryOffers = "try what is offered"

// remedies are in the order in which they go. Those that learn about the site come before those that
// spend many requests on what they have learned.
func remedies() []remedy {
	lacksRecords := []proof.Reason{proof.Capped, proof.Stuck, proof.Short, proof.Contradicted, proof.NotAsked}
	isUnlisted := append([]proof.Reason{proof.Unlisted, proof.Sampled, proof.Refused, proof.Failed}, lacksRecords...)
	return []remedy{
		{"check the listing", []proof.Reason{proof.Unchecked, proof.NotCapped, proof.MatchesAll}, (*worklist).bearOut},
		{"learn what no match looks like", []proof.Reason{proof.NotUnderstood, proof.SilenceIsEmpty}, (*worklist).explainSilence},
		{"try a gap again", []proof.Reason{proof.Failed, proof.NotUnderstood}, (*worklist).retry},
		{"ask for everything again", []proof.Reason{proof.NoneBlank}, (*worklist).askRootAgain},
		{"cut", lacksRecords, (*worklist).cut},
		{"other settings", []proof.Reason{proof.MissingVariant}, (*worklist).addVariant},
		{tryOffers, []proof.Reason{proof.Untried, proof.AddsNothing}, (*worklist).tryVariant},
		{"places nearby", []proof.Reason{proof.Endless}, (*worklist).goFurther},
		{"words", isUnlisted, (*worklist).searchByWords},
		{"another way", []proof.Reason{proof.NoneBlank}, (*worklist).goAnotherWay},
	}
}

// Mend applies only the remedies that ask again for what a caller's own strategy has asked for.
func (c *Cover) Mend(ctx context.Context) error {
	return c.work.runOn(ctx, c.objections, remediesFor(proof.NotUnderstood))
}

// remediesFor are those that apply to any of some reasons.
func remediesFor(reasons ...proof.Reason) []remedy {
	return slices.DeleteFunc(remedies(), func(r remedy) bool {
		return !slices.ContainsFunc(reasons, func(reason proof.Reason) bool { return slices.Contains(r.reasons, reason) })
	})
}

func (c *Cover) objections() []proof.Objection {
	return proof.Check(c.site.Space, c.site.Ledger, c.tree).Objections
}

// run goes on until no objection has a remedy left, and no root hides records behind its dates.
func (w *worklist) run(ctx context.Context) error {
	for {
		if err := w.runOn(ctx, w.objections, remedies()); err != nil {
			return err
		}
		root := w.tasks[w.tree.Roots[0]]
		hidRecords, err := w.checkDates(ctx, root)
		if err != nil || !hidRecords {
			return err
		}
		w.applied = nil
		if len(root.first) > 0 {
			if err := w.recutRoots(ctx); err != nil {
				return err
			}
		}
	}
}

// recutRoots goes through every root again, once the way into the search has changed.
func (w *worklist) recutRoots(ctx context.Context) error {
	for _, n := range w.tree.Roots {
		n.Cuts = nil
		if err := w.opening.closeRoot(ctx, w.tasks[n]); err != nil {
			return err
		}
	}
	return nil
}

// runOn applies the first remedy that has work to do, and checks again, until none has.
func (w *worklist) runOn(ctx context.Context, check func() []proof.Objection, remedies []remedy) error {
	for {
		objections := check()
		worked := false
		for i := 0; i < len(remedies) && !worked; i++ {
			var err error
			if worked, err = w.apply(ctx, remedies[i], objections); err != nil {
				return err
			}
		}
		if !worked {
			return nil
		}
	}
}

// apply tries a remedy on each objection that it has not been tried on, and reports whether there was one.
func (w *worklist) apply(ctx context.Context, r remedy, objections []proof.Objection) (worked bool, err error) {
	if w.applied == nil {
		w.applied = map[application]bool{}
	}
	for _, o := range objections {
		if !slices.Contains(r.reasons, o.Reason) {
			continue
		}
		key := application{remedy: r.name, region: w.site.Space.Key(o.Region), field: o.Field, variant: o.Variant}
		if w.applied[key] {
			continue
		}
		if err := ctx.Err(); err != nil {
			return false, err
		}
		w.applied[key], worked, w.site.Tactic = true, true, r.name
		if err := r.apply(w, ctx, o); err != nil && !errors.Is(err, errSpareWay) {
			return false, err
		}
	}
	return worked, nil
}

// forget lets a remedy be applied again.
func (w *worklist) forget(remedy string) {
	for key := range w.applied {
		if key.remedy == remedy {
			delete(w.applied, key)
		}
	}
}

// taskOf returns the task of an objection's node, with the ledger's latest answer, or nil.
func (w *worklist) taskOf(o proof.Objection) *task {
	t := w.tasks[o.Node]
	if t == nil {
		return nil
	}
	if isOutdated := o.Answer != nil && t.answer.Observation != o.Answer; isOutdated || len(t.answer.Sample) == 0 {
		t.answer, _ = w.site.Known(t.region())
	}
	return t
}

// cut divides a region that has turned out to lack records since it was read, as when the cap has become known.
func (w *worklist) cut(ctx context.Context, o proof.Objection) error {
	t := w.taskOf(o)
	switch {
	case t == nil || o.Reason == proof.NotAsked && len(t.node.Cuts) > 0:
		return nil
	case o.Reason == proof.NotAsked:
		return w.close(ctx, t)
	case t.answer.Observation == nil || t.isDivided && o.Reason == proof.Capped:
		return nil
	case t.isDivided:
		// Its parts lack records that it has, so the dimensions that it was cut by would lack them again.
		for _, cut := range t.node.Cuts {
			t.avoid = append(slices.Clip(t.avoid), w.cutters[cut.By])
		}
	}
	return w.divide(ctx, t)
}
