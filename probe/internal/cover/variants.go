package cover

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/hiddenweb-go/hiddenweb/probe/internal/ledger"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/proof"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/space"
	"github.com/hiddenweb-go/hiddenweb/probe/internal/survey"
)

// addVariant goes through a variant that shows records of its own.
func (w *worklist) addVariant(ctx context.Context, o proof.Objection) error {
	const maxEmptyRoots = 60 // of a search that has never listed a record
	if w.site.Found() == 0 && !w.tree.Stated {
		if w.emptyRoots++; w.emptyRoots > maxEmptyRoots {
			return nil
		}
	}
	region := o.Region.Plain()
	if len(o.Region.Wording()) == 0 && !w.tree.Stated && len(w.opening.way) == 0 && w.isUnlisted(w.tree.Roots[0]) {
		w.addRoot(region) // no query lists the first variant, so this one is left to words as well
		return nil
	}
	return w.opening.closeRoot(ctx, w.addRoot(region))
}

// isUnlisted reports whether a root has records, though its own answer had none.
func (w *worklist) isUnlisted(root *proof.Node) bool {
	a, ok := w.site.Known(root.Region)
	return (!ok || !a.HasMatches()) && slices.ContainsFunc(w.site.Ledger.Observations(), func(o *ledger.Observation) bool {
		return o.Rows > 0 && root.Region.Contains(o.Region)
	})
}

// tryVariant asks again, in a variant, for regions that have been read without it, until the checker
// knows whether it adds records.
func (w *worklist) tryVariant(ctx context.Context, o proof.Objection) error {
	const maxTrials = 16
	if link, ok := o.Variant.(space.Link); ok && link.StandsAlone() {
		_, err := w.site.Read(ctx, ledger.Needed, space.Region{}.With(link), func(a survey.Answer) bool { return a.New == 0 })
		return err
	}
	// Until words have been through a search that no query lists, any answer at all has unseen records.
	if first := w.tree.Roots[0]; len(first.Cuts) == 0 && w.isUnlisted(first) && !w.applied[w.wordsOf(first)] {
		return nil
	}
	trials := 0
	for base, err := range w.bases(ctx, o.Variant) {
		if err != nil || trials == maxTrials || !proof.IsUndecided(w.site.Space, w.site.Ledger, o.Variant) {
			return err
		}
		w.site.Tactic, trials = tryOffers, trials+1
		a, err := w.compare(ctx, base, o.Variant)
		if root := w.tree.Roots[0].Region; err == nil && !a.HasMatches() && root.Wording().Letter() != "" {
			// The variant found nothing here, so it may select other records altogether. It is tried on the widest
			// query too, which is otherwise left out for a form that is listed by a letter.
			a, err = w.compare(ctx, trialBase{root, true, 1}, o.Variant)
		}
		// A page that is forbidden, or that is not understood, would be so for every other query too.
		if err != nil || a.End == ledger.Forbidden || a.Silent && w.site.Found() > 0 {
			return err
		}
	}
	return nil
}

// compare asks for a region in a variant. One with records of its own is read on, since it will be needed.
func (w *worklist) compare(ctx context.Context, base trialBase, variant space.Bound) (survey.Answer, error) {
	t := &task{node: &proof.Node{Region: base.region.With(variant)}}
	return w.site.Read(ctx, ledger.Needed, t.region(), func(a survey.Answer) bool {
		switch {
		case a.New > 0:
			return !base.isRoot || w.willCut(t, a)
		case a.Exact && base.isRoot && base.maxPages == 1:
			return true // the totals may decide
		}
		return a.Pages >= base.maxPages
	})
}

// trialBase is a region to try a variant on.
type trialBase struct {
	region   space.Region
	isRoot   bool
	maxPages int // that are read while they have nothing new
}

// bases yields the regions on which a variant shows most for least. The root goes first, since one page of
// it often decides. Then come small answers that can be read whole, since further records may come
// last. If there are none, the whole root is read again.
func (w *worklist) bases(ctx context.Context, variant space.Bound) iter.Seq2[trialBase, error] {
	return func(yield func(trialBase, error) bool) {
		isOpen := func(r space.Region) bool { return r.Bound(variant.Name()) == nil }
		root := w.tasks[w.tree.Roots[max(0, slices.IndexFunc(w.tree.Roots, func(n *proof.Node) bool { return isOpen(n.Region) }))]]
		a, isAsked := w.site.Known(root.region())
		isListed := isAsked && a.HasMatches()
		// The first page of a long answer with no total cannot show that a variant adds no records. It may still
		// happen to show a new one, so it is asked wherever a proof is possible. For a form that is listed by a
		// letter none is, and the request is saved.
		isSpared := isListed && !a.Exact && a.Pages > 1 && root.region().Wording().Letter() != ""
		if !isSpared && (isListed || w.site.Found() == 0) && !yield(trialBase{root.region(), true, 1}, nil) {
			return
		}
		for _, o := range w.smallAnswers() {
			if isOpen(o.Region) && !yield(trialBase{region: o.Region, maxPages: o.Pages + 1}, nil) {
				return
			}
		}
		for _, source := range w.narrowings(root, true) {
			if !w.newBases(ctx, source, yield) {
				return
			}
		}
		if isListed {
			yield(trialBase{root.region(), true, a.Pages + 1}, nil)
		} else if part := w.widestPart(root); part != nil && isOpen(part.Region) {
			yield(trialBase{part.Region, true, part.Pages + 1}, nil)
		}
	}
}

// newBases asks for the regions of a source while their answers are small, and yields each. It reports whether to go on.
func (w *worklist) newBases(ctx context.Context, source iter.Seq[space.Region], yield func(trialBase, error) bool) bool {
	maxPages := max(2, maxCheckRows/w.site.PageSize()/2)
	for region := range source {
		small, err := w.site.Read(ctx, ledger.Trial, region, func(a survey.Answer) bool { return a.Pages >= maxPages })
		switch {
		case err != nil:
			yield(trialBase{}, err)
			return false
		case small.Requests == 0: // it has had its turn among the small answers
		case small.Rows == 0 || !w.site.Ledger.IsWhole(small.Observation):
			return true
		case !yield(trialBase{region: region, maxPages: maxPages + 1}, nil):
			return false
		}
	}
	return true
}

// widestPart is the longest answer inside a root that the site would not list as it is, or nil.
func (w *worklist) widestPart(root *task) (widest *ledger.Observation) {
	for _, o := range w.site.Ledger.Observations() {
		if o.Rows > 0 && root.region().Contains(o.Region) && (widest == nil || o.Rows > widest.Rows) {
			widest = o
		}
	}
	return widest
}

// smallAnswers are whole ones in the first variant, those with the most records for a request first.
func (w *worklist) smallAnswers() []*ledger.Observation {
	small := slices.DeleteFunc(slices.Clone(w.site.Ledger.Observations()), func(o *ledger.Observation) bool {
		isLarge := o.Pages > 1 && o.Rows > maxCheckRows
		if isOutdated := w.site.Ledger.Of(w.site.Space.Key(o.Region)) != o; isOutdated {
			return true
		}
		// A wildcard that was searched for as a sign is no word, and a variant may find nothing by it for that reason alone.
		if wording := o.Region.Wording(); w.opening.wording.Letter() != "" && len(wording) > 0 && wording.Letter() == "" {
			return true
		}
		return o.Rows == 0 || isLarge || !w.site.Ledger.IsWhole(o) || slices.ContainsFunc(o.Region.Bounds(), space.IsVariant)
	})
	slices.SortStableFunc(small, func(a, b *ledger.Observation) int { return cmp.Compare(b.Rows*a.Pages, a.Rows*b.Pages) })
	return small
}
