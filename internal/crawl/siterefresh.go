package crawl

import (
	"context"
	"time"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/incremental"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// A refresh holds its changes back until the site is done: see [replay.Changes].

// siteRefresh is what a visit needs beyond a crawl's, when it looks for a site's changes.
type siteRefresh struct {
	visit      *visit
	runNumber  int             // 0 for the crawl itself, and one more for each refresh
	firstRun   int             // the one that first reached the site; later than 0 if it was down until then
	changes    *replay.Changes // nil unless it is refreshing
	visited    []string        // the pages that earlier runs have read
	revisited  revisitMark
	explored   time.Time // when a page was last read in search of forms
	superseded []string  // the IDs of stored forms that a recipe no longer leads to
}

// begin takes up the changes that earlier visits of this run have held back.
func (r *siteRefresh) begin(ctx context.Context, forms []store.Form) (err error) {
	rules := replay.Rules{Forms: map[string]*formmodel.Form{}}
	for _, form := range forms {
		rules.Forms[form.ID] = form.Model
	}
	for _, own := range recipeinfo.All(r.visit.recipe()) {
		rules.Columns = rules.Columns || len(own.Columns) > 0 && !recipeinfo.IsLearned(own, "columns")
		rules.Keyed = rules.Keyed || len(own.Records.Key) > 0
	}
	r.changes, err = replay.OpenChanges(ctx, r.visit.asStored(), rules)
	return err
}

// releaseChanges ends a refresh of the site. A run that fails its expectations has misread the site,
// so nothing of it is kept, and the next run finds whatever has really changed.
func (r *siteRefresh) releaseChanges(ctx context.Context) error {
	v := r.visit
	if !v.refreshing {
		return nil
	}
	isUnmet := len(v.turns.unmet()) > 0
	v.turns.turnTo(v.turns.place)
	if err := r.markSupersededGone(ctx); err != nil {
		return err
	}
	if err := v.Commit(ctx); err != nil {
		return err
	}
	if isUnmet || v.turns.anyUnmet {
		return r.noteUnreleased(ctx)
	}
	if err := r.spareListedElsewhere(ctx); err != nil {
		return err
	}
	return r.changes.Release(ctx, v.commit)
}

// isIncremental is false for a job's first crawl, whatever the plan says.
func (r *siteRefresh) isIncremental() bool { return r.visit.refreshing && r.visit.run.plan.Recheck > 0 }

// isOverdue reports whether something that was last read then has to be read in this run.
func (r *siteRefresh) isOverdue(read time.Time) bool {
	return !r.isIncremental() || incremental.IsOverdue(read, r.visit.run.parts.Now(), r.visit.run.plan.Recheck)
}

// spareListedElsewhere keeps the records that one form has lost, and that another still has on a page which was not read.
func (r *siteRefresh) spareListedElsewhere(ctx context.Context) error {
	v := r.visit
	if !r.isIncremental() {
		return nil
	}
	lost, err := r.changes.Losses(ctx)
	if err != nil || len(lost) == 0 {
		return err
	}
	history, err := v.durable.History(ctx)
	if err != nil {
		return err
	}
	for _, form := range history.Forms {
		ids, err := incremental.StillListed(ctx, v.durable, form.ID, lost)
		if err != nil {
			return err
		}
		v.step.Unchanged = append(v.step.Unchanged, r.changes.StoredIDs(ids)...)
	}
	return v.Commit(ctx)
}

// noteUnreleased tells the next run that the store does not have what this one has read.
func (r *siteRefresh) noteUnreleased(ctx context.Context) error {
	v := r.visit
	history, err := v.durable.History(ctx)
	if err != nil {
		return err
	}
	for _, form := range history.Forms {
		// A form with no outcome was not asked. An entry for it would put an empty journal in the place of its last.
		wasAsked, err := replay.HasOutcome(ctx, v.durable, form.ID)
		if err != nil {
			return err
		}
		if wasAsked {
			v.step.Journal = append(v.step.Journal, store.Entry{Form: form.ID, Key: incremental.UnreleasedKey})
		}
	}
	return v.Commit(ctx)
}
