package crawl

import (
	"context"

	"github.com/hiddenweb-go/hiddenweb/formmodel"
	"github.com/hiddenweb-go/hiddenweb/internal/crawl/replay"
	"github.com/hiddenweb-go/hiddenweb/internal/recipeinfo"
	"github.com/hiddenweb-go/hiddenweb/internal/store"
)

// A refresh holds its changes back until the site is done: see [replay.Changes].

// beginRefresh takes up the changes that earlier visits of this run have held back.
func (v *visit) beginRefresh(ctx context.Context, forms []store.Form) (err error) {
	rules := replay.Rules{Forms: map[string]*formmodel.Form{}}
	for _, form := range forms {
		rules.Forms[form.ID] = form.Model
	}
	for _, r := range recipeinfo.All(v.recipe()) {
		rules.Columns = rules.Columns || len(r.Columns) > 0 && !recipeinfo.IsLearned(r, "columns")
		rules.Keyed = rules.Keyed || len(r.Records.Key) > 0
	}
	v.changes, err = replay.OpenChanges(ctx, v.asStored(), rules)
	return err
}

// known tells which of these records the run has had.
func (v *visit) known(ctx context.Context, ids []string) (map[string]bool, error) {
	if v.refreshing {
		return v.changes.Known(ctx, ids)
	}
	return v.site.Known(ctx, ids)
}

// hasCounted reports whether a record is being read for a second time in this run.
func (v *visit) hasCounted(id string) bool { return v.refreshing && v.changes.IsDoubted(id) }

// stored returns the store's records with these IDs. The visit must have a store.
func (v *visit) stored(ctx context.Context, ids []string) (map[string]*store.Result, error) {
	if v.refreshing {
		return v.changes.Stored(ctx, ids)
	}
	return v.durable.Stored(ctx, ids)
}

// releaseChanges ends a refresh of the site. A run that fails its expectations has misread the site,
// so nothing of it is kept, and the next run finds whatever has really changed.
func (v *visit) releaseChanges(ctx context.Context) error {
	if !v.refreshing {
		return nil
	}
	isUnmet := len(v.unmet()) > 0
	v.turnTo(v.turns.place)
	if err := v.markSupersededGone(ctx); err != nil {
		return err
	}
	if err := v.Commit(ctx); err != nil {
		return err
	}
	if isUnmet || v.turns.anyUnmet {
		return v.noteUnreleased(ctx)
	}
	if err := v.spareListedElsewhere(ctx); err != nil {
		return err
	}
	return v.changes.Release(ctx, v.commit)
}
