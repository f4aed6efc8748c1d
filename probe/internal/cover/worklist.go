package cover

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
)

// worklist works off what the checker objects to. Each remedy is applied once to each region, so the work ends.
// There are two exceptions. After a root has been searched by words, which happens once, its variants are
// tried again. And after a stretch of dates has brought a new record, every remedy has another turn.
type worklist struct {
	search
	divider  *divider
	opening  *opening
	remedies []remedy
	applied  applications
}

// application is one remedy for one region, field or variant.
type application struct {
	remedy  string
	region  uint64
	field   *space.Field
	variant space.Bound
}

// applications are those that have been made.
type applications map[application]bool

// forget lets a remedy be applied again.
func (made applications) forget(remedy string) {
	maps.DeleteFunc(made, func(key application, _ bool) bool { return key.remedy == remedy })
}

// remedy is what can be done about the objections for some reasons.
type remedy struct {
	name    string
	reasons []proof.Reason
	apply   func(context.Context, proof.Objection) error
}

// tryOffers is the name of the remedy for a variant that has not been tried.
const tryOffers = "try what is offered"

// newWorklist lists the remedies in the order in which they go. Those that learn about the site come before
// those that spend many requests on what they have learned.
func newWorklist(s search, d *divider, o *opening, nearby *nearbyPlaces) *worklist {
	w := &worklist{search: s, divider: d, opening: o, applied: applications{}}
	listings := &listingChecker{search: s}
	failures := &retrier{search: s, divider: d}
	variants := &variantFinder{search: s, opening: o, applied: w.applied}
	words := wordSearch{search: s, divider: d, opening: o, applied: w.applied}
	second := secondWay{search: s, divider: d}

	lacksRecords := []proof.Reason{proof.Capped, proof.Stuck, proof.Short, proof.Contradicted, proof.NotAsked}
	isUnlisted := append([]proof.Reason{proof.Unlisted, proof.Sampled, proof.Refused, proof.Failed}, lacksRecords...)
	w.remedies = []remedy{
		{"check the listing", []proof.Reason{proof.Unchecked, proof.NotCapped, proof.MatchesAll}, listings.verify},
		{"learn what no match looks like", []proof.Reason{proof.NotUnderstood, proof.SilenceIsEmpty}, failures.explainSilence},
		{"try a gap again", []proof.Reason{proof.Failed, proof.NotUnderstood}, failures.retry},
		{"ask for everything again", []proof.Reason{proof.NoneBlank}, failures.askRootAgain},
		{"cut", lacksRecords, w.cut},
		{"other settings", []proof.Reason{proof.MissingVariant}, variants.addVariant},
		{tryOffers, []proof.Reason{proof.Untried, proof.AddsNothing}, variants.tryVariant},
		{"places nearby", []proof.Reason{proof.Endless}, nearby.goFurther},
		{"words", isUnlisted, words.searchByWords},
		{"another way", []proof.Reason{proof.NoneBlank}, second.goAnotherWay},
	}
	return w
}

// remediesFor are those that apply to any of some reasons.
func (w *worklist) remediesFor(reasons ...proof.Reason) []remedy {
	return slices.DeleteFunc(slices.Clone(w.remedies), func(r remedy) bool {
		return !slices.ContainsFunc(reasons, func(reason proof.Reason) bool { return slices.Contains(r.reasons, reason) })
	})
}

// run goes on until no objection has a remedy left, and no root hides records behind its dates.
func (w *worklist) run(ctx context.Context) error {
	for {
		if err := w.runOn(ctx, w.tree.objections, w.remedies); err != nil {
			return err
		}
		root := w.tree.tasks[w.tree.Roots[0]]
		hidRecords, err := checkDates(ctx, w.search, w.opening, root)
		if err != nil || !hidRecords {
			return err
		}
		clear(w.applied)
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
		if err := w.opening.closeRoot(ctx, w.tree.tasks[n]); err != nil {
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
		if err := r.apply(ctx, o); err != nil && !errors.Is(err, errSecondWayFails) {
			return false, err
		}
	}
	return worked, nil
}

// cut divides a region that has turned out to lack records since it was read, as when the cap has become known.
func (w *worklist) cut(ctx context.Context, o proof.Objection) error {
	t := w.tree.taskOf(o)
	switch {
	case t == nil || o.Reason == proof.NotAsked && len(t.node.Cuts) > 0:
		return nil
	case o.Reason == proof.NotAsked:
		return w.divider.close(ctx, t)
	case t.answer.Observation == nil || t.isDivided && o.Reason == proof.Capped:
		return nil
	case t.isDivided:
		// Its parts lack records that it has, so the dimensions that it was cut by would lack them again.
		for _, cut := range t.node.Cuts {
			t.avoid = append(slices.Clip(t.avoid), w.cutters.byField[cut.By])
		}
	}
	return w.divider.divide(ctx, t)
}
