package crawl

import (
	"context"
	"maps"
	"slices"
)

// A site that renames a form's fields or address has, to the store, a new form. The old one's queries can no
// longer be asked, so it is the new one that must show which of its records are gone.

// supersede takes a form that the site no longer shows out of the job.
func (r *siteRefresh) supersede(ctx context.Context, h *harvest) {
	h.form.Skipped, h.form.State = "the recipe no longer leads to it", ""
	r.superseded = append(r.superseded, h.form.ID)
	h.save(ctx)
}

// markSupersededGone calls gone what such forms had and their successors lack, if those are proven whole
// and have most of their records.
func (r *siteRefresh) markSupersededGone(ctx context.Context) error {
	v := r.visit
	if v.turns.anyUnproven || v.run.plan.Recipe == nil {
		return nil
	}
	for _, form := range r.superseded {
		had := map[string]bool{}
		for entry, err := range v.durable.LastJournal(ctx, form) {
			if err != nil {
				return err
			}
			for _, id := range entry.IDs() {
				had[id] = true
			}
		}
		ids := slices.Sorted(maps.Keys(had))
		known, err := v.known(ctx, ids)
		if err != nil {
			return err
		}
		missing := slices.DeleteFunc(ids, func(id string) bool { return known[id] })
		if 2*len(missing) < len(had) {
			r.changes.NoteLoss(missing, missing)
		} else {
			r.changes.NoteLoss(missing, nil)
		}
	}
	return nil
}
